// Functions that Slang's Metal target lacks, or writes with another meaning.
StructuredBuffer<uint> src;
RWByteAddressBuffer dst;

float around(float x) { return x + 1; }

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
  let x = int(src[id] % 21) - 10;
  let at = 32 * id;
  dst.Store<float>(at, round(around(0.5 * x)));
  dst.Store<int>(at + 4, sign(x) + 4 * sign(0.5 * x) + 16 * sign(int2(1, -x)).y);
  dst.Store<uint64_t>(at + 8, uint64_t(dst.Load(at)) << 20);
  let zero = asfloat(id % 2 << 31);
  dst.Store(at + 16, uint(WaveActiveAllEqual(id / 48)) + 2 * uint(WaveActiveAllEqual(id < 40)));
  dst.Store(at + 20, uint(WaveActiveAllEqual(uint64_t(id / 48) << 40)));
  dst.Store(at + 24, uint(WaveActiveAllEqual(float2(zero, id / 48))));
  if (x < 0) dst.Store(at + 28, 1 + uint(WaveActiveAllEqual(sign(x))));
}
