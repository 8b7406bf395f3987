// A sum in shared memory whose steps are interleaved, which makes banks conflict.
StructuredBuffer<float> values;
RWStructuredBuffer<float> sums;
groupshared float partial[256];

[numthreads(256, 1, 1)]
void main(uint i : SV_DispatchThreadID, uint t : SV_GroupIndex, uint group : SV_GroupID)
{
    partial[t] = values[i];
    GroupMemoryBarrierWithGroupSync();
    for (uint step = 1; step < 256; step *= 2)
    {
        const uint at = 2 * step * t;
        if (at < 256)
            partial[at] += partial[at + step];
        GroupMemoryBarrierWithGroupSync();
    }
    if (t == 0)
        sums[group] = partial[0];
}
