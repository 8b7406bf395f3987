// Lanes part at two branches, and leave a loop after different numbers of turns.
StructuredBuffer<uint> seeds;
RWStructuredBuffer<uint> result;

[numthreads(256, 1, 1)]
void main(uint i : SV_DispatchThreadID)
{
    const uint seed = seeds[i];
    uint x = seed;
    if ((seed & 3) == 0)
    {
        for (uint turn = 0; turn < (seed >> 26); ++turn)
            x = (x ^ (x >> 15)) * 0x2c1b3c6d + turn;
    }
    else if ((seed & 4) != 0)
    {
        for (uint turn = 0; turn < (seed >> 27); ++turn)
            x = (x ^ (x >> 13)) * 0x297a2d39 + seed;
    }
    result[i] = x;
}
