// Whole vectors, one field of a struct, and vectors and halves of words in shared memory.
struct Body
{
    float4 position;
    float2 spin;
    float mass;
    float charge;
};
StructuredBuffer<Body> bodies;
RWStructuredBuffer<float4> result;
groupshared float4 positions[256];
groupshared uint16_t tags[1024];

[numthreads(256, 1, 1)]
void main(uint i : SV_DispatchThreadID, uint t : SV_GroupIndex)
{
    positions[t] = bodies[i].position;
    tags[t * 4] = uint16_t(i);
    GroupMemoryBarrierWithGroupSync();
    const float4 other = positions[t * 2 % 256];
    result[i] = other * bodies[i].mass + float(tags[(255 - t) * 4]);
}
