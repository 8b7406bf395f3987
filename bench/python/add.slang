StructuredBuffer<float> a;
StructuredBuffer<float> b;
RWStructuredBuffer<float> sum;

[numthreads(64, 1, 1)]
void main(uint i : SV_DispatchThreadID, uniform float scale) {
  sum[i] = a[i] + scale * b[i];
}
