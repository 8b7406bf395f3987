// Adds values of the type NUMBER at their indices. Atomics on one address take turns, so each group
// keeps the sums of the first indices that it meets in shared memory: hot ones will be among them.
#include "job.slang"

[vk::constant_id(30)] const uint cache_slots = 0;  // a power of two, or 0 for no cache
[vk::constant_id(31)] const bool gathers = false;

struct Parameters {
  uint size;
  uint first_indices;
  uint first_values;
  uint first_target;
  uint room_in_target;
}
[vk::push_constant] ConstantBuffer<Parameters> parameters;

#ifdef BY_SWAPS  // for floats, where the device cannot add them atomically
typealias Cell = Atomic<uint>;
#define LOAD(cell) asfloat(cell.load())
#define ADD(cell, value)                                               \
  for (uint old = cell.load(), guess = ~old; old != guess;) {          \
    guess = old;                                                       \
    old = cell.compareExchange(guess, asuint(asfloat(guess) + value)); \
  }
#else
typealias Cell = Atomic<NUMBER>;
#define LOAD(cell) cell.load()
#define ADD(cell, value) cell.add(value)
#endif

[vk::binding(1)] StructuredBuffer<uint> indices;
[vk::binding(2)] StructuredBuffer<NUMBER> values;
[vk::binding(3)] RWStructuredBuffer<Cell> target;

static const uint vacant = 0xffffffff;
groupshared Atomic<uint> owners[cache_slots + 1];
groupshared Cell sums[cache_slots + 1];

void add_to_target(uint index, NUMBER value) {
  ADD(target[parameters.first_target + index], value);
}

void add(uint index, NUMBER value) {
  if (index >= parameters.room_in_target) return;
  [ForceUnroll] for (uint probe = 0; probe < 4; ++probe) {
    // A hot index that misses the cache costs the more, the longer the input.
    if (probe >= 2 + 2 * uint(cache_slots > 1024) || cache_slots == 0) break;
    let slot = (index * 0x9e3779b1 >> 16 ^ probe) & (cache_slots - 1);
    var owner = owners[slot].load();
    if (owner == vacant) owner = owners[slot].compareExchange(vacant, index);
    if (owner == vacant || owner == index) {
      ADD(sums[slot], value);
      return;
    }
  }
  add_to_target(index, value);
}

/// Where a whole wave names one index, one lane takes the sum, and the others drop out.
void gather<T : __BuiltinArithmeticType>(inout uint index, inout T value) {
  if (sizeof(T) != 4 || !gathers || !WaveActiveAllEqual(index)) return;
  value = WaveActiveSum(value);
  index = select(WaveIsFirstLane(), index, vacant);
}

[numthreads(group_threads, 1, 1)]
void main(uint thread: SV_GroupIndex) {
  for (uint slot = thread; slot < cache_slots; slot += group_threads) {
    owners[slot].store(vacant);
    sums[slot].store(0);
  }
  if (cache_slots != 0) GroupMemoryBarrierWithGroupSync();

  let size = length_of(parameters.size);
  let tile_size = group_threads * items;
  let tiles = (size + tile_size - 1) / tile_size;
  for (uint tile = wg::group_id().x; tile < tiles; tile += wg::group_count().x) {
    uint own_indices[items];
    NUMBER own_values[items];
    [unroll] for (uint item = 0; item < items; ++item) {
      let at = tile * tile_size + item * group_threads + thread;
      let within = min(at, size - 1);
      own_indices[item] = select(at < size, indices[parameters.first_indices + within], vacant);
      own_values[item] = values[parameters.first_values + within];
    }
    [unroll] for (uint item = 0; item < items; ++item) gather(own_indices[item], own_values[item]);
    [unroll] for (uint item = 0; item < items; ++item) add(own_indices[item], own_values[item]);
  }

  if (cache_slots != 0) GroupMemoryBarrierWithGroupSync();
  for (uint slot = thread; slot < cache_slots; slot += group_threads) {
    let owner = owners[slot].load();
    if (owner != vacant) add_to_target(owner, LOAD(sums[slot]));
  }
}
