// Slang's own forms: wrapped arrays and matrices, loose uniforms, and copies of whole structs.
struct Item {
  float2x2 m;
  uint list[2];
};
RWStructuredBuffer<Item> items;
uniform Item first;
// The id by which the `wavegrid` module learns of threads missing at the grid's edge.
[vk::constant_id(0x57470000)] const uint missing = 0;

[numthreads(4, 1, 1)]
void main(uint3 id : SV_DispatchThreadID, uniform uint* counter) {
  Item item = id.x > missing ? first : items[0];
  item.list[id.y] = WaveMatch(id.x).x;
  InterlockedAdd(*counter, 1);
  items[id.x] = item;
}
