// Transposes 256 x 256 floats through a tile, whose rows have PADDING more elements.
StructuredBuffer<float> source;
RWStructuredBuffer<float> result;
groupshared float tile[32][32 + PADDING];

[numthreads(32, 8, 1)]
void main(uint2 group : SV_GroupID, uint2 t : SV_GroupThreadID)
{
    for (uint row = 0; row < 32; row += 8)
        tile[t.y + row][t.x] = source[(group.y * 32 + t.y + row) * 256 + group.x * 32 + t.x];
    GroupMemoryBarrierWithGroupSync();
    for (uint row = 0; row < 32; row += 8)
        result[(group.x * 32 + t.y + row) * 256 + group.y * 32 + t.x] = tile[t.x][t.y + row];
}
