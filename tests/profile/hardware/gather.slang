// One load in order, one with a stride and one at random; then a store with a stride.
StructuredBuffer<uint> places;
StructuredBuffer<float> table;
RWStructuredBuffer<float> result;

[numthreads(256, 1, 1)]
void main(uint i : SV_DispatchThreadID)
{
    const uint place = places[i] % 1024;
    const float strided = table[i * 3];
    const float gathered = table[place];
    result[i * 2] = strided + gathered;
}
