// One step of the heat equation. Cells on the array's rim see themselves beyond it.
StructuredBuffer<float> before;
RWStructuredBuffer<float> after;

[numthreads(32, 8, 1)]
void main(uint2 id: SV_DispatchThreadID, uniform uint width, uniform uint height) {
  uint i = id.y * width + id.x;
  float left = before[id.x > 0 ? i - 1 : i];
  float right = before[id.x + 1 < width ? i + 1 : i];
  float up = before[id.y > 0 ? i - width : i];
  float down = before[id.y + 1 < height ? i + width : i];
  after[i] = 0.5 * before[i] + 0.125 * (left + right + up + down);
}
