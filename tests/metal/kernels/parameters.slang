// Constants of each kind, and types that Slang alone would lay out otherwise for Metal.
import wavegrid;

[vk::constant_id(0)] const uint across = 1;
[[vk::constant_id(1)]] const int bias = 0;
[SpecializationConstant] const float gain = 1;
[vk::constant_id(7)] const bool reverses = false;
[vk::constant_id(8)] const uint lanes = 1;
extern static const uint down;

struct Particle {
  uint id;
  float3 position;
  float mass;
  float2 spin;
}

struct Ids {
  uint3 thread : SV_DispatchThreadID;
  uint index : sv_groupindex;
}

uniform uint first;
RWStructuredBuffer<Particle> particles;
StructuredBuffer<int3> offsets;
RWByteAddressBuffer raw;
RWStructuredBuffer<Atomic<uint>> visits, spare;
groupshared uint tile[across * 8];

[numthreads(across, down, 1)]
void main(Ids ids, uniform uint step, uniform uint2 pair) {
  uint count, stride, bytes;
  particles.GetDimensions(count, stride);
  raw.GetDimensions(bytes);
  let at = ids.thread.y * wg::grid_size().x + ids.thread.x;
  let size = wg::group_size();
  tile[ids.index] = at;
  GroupMemoryBarrierWithGroupSync();
  let other = tile[reverses ? size.x * size.y - 1 - ids.index : ids.index];
  particles[at].id = first + step * other + pair.y;
  particles[at].position = float3(offsets[at]) * gain;
  particles[at].mass = float(bias + int(lanes));
  particles[at].spin = float2(float(count), float(stride));
  raw.Store(4 * at, bytes);
  visits[0].add(1);
  if (!reverses) spare[0].add(1);
}
