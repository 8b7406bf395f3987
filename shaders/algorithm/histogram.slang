// Groups along y share out the keys. With `window` bins, each counts in shared memory first, and
// groups along x take one window of the bins each: they run side by side, so the keys that they all
// read mostly come from the cache. With no window, keys are counted straight into the result.
import wavegrid;

[vk::constant_id(0)] const uint group_threads = 128;
[vk::constant_id(1)] const uint quads = 2;  // of keys, that a thread loads at once
[vk::constant_id(2)] const uint window = 256;
/// Neighbouring threads count in different copies of a bin, so hot bins cost no more than others.
[vk::constant_id(3)] const uint copies = 1;

struct Parameters {
  uint first;
  uint end;
  uint bins;
}
[vk::push_constant] ConstantBuffer<Parameters> parameters;

StructuredBuffer<uint> keys;
StructuredBuffer<uint4> key_quads;  // the same memory
RWStructuredBuffer<uint> counts;    // starts as zeros

groupshared uint shared_counts[window * copies + 1];

/// Match pays only where lanes hit the same bins, so one key decides for all those loaded with it.
bool is_hot(uint key) {
  let repeats = wg::ballot(!wg::match(key).below().empty() & (key < parameters.bins));
  return 8 * repeats.count() >= wg::active().count();
}

void count(uint key, uint thread, bool hot) {
  if (window != 0) {
    let bin = key - wg::group_id().x * window;
    if (bin < window) InterlockedAdd(shared_counts[bin * copies + thread % copies], 1);
  } else if (hot) {
    wg::tally(counts, key, key < parameters.bins);
  } else if (key < parameters.bins) {
    InterlockedAdd(counts[key], 1);
  }
}

[numthreads(group_threads, 1, 1)]
void main(uint thread: SV_GroupIndex) {
  for (uint i = thread; i < window * copies; i += group_threads) shared_counts[i] = 0;
  GroupMemoryBarrierWithGroupSync();

  let tile_quads = group_threads * quads;
  let first_quad = (parameters.first + 3) / 4;
  let full_tiles = (max(parameters.end / 4, first_quad) - first_quad) / tile_quads;
  var tile = wg::group_id().y;
  for (; tile < full_tiles; tile += wg::group_count().y) {
    uint4 loaded[quads];
    [unroll] for (uint i = 0; i < quads; ++i) {
      loaded[i] = key_quads[first_quad + tile * tile_quads + i * group_threads + thread];
    }
    var hot = false;
    if (window == 0) hot = is_hot(loaded[0].x);
    [unroll] for (uint i = 0; i < quads; ++i) {
      [ForceUnroll] for (uint part = 0; part < 4; ++part) count(loaded[i][part], thread, hot);
    }
  }
  if (tile == full_tiles) {  // one group takes the keys before and after the full tiles
    let head = parameters.first + thread;
    if (head < min(4 * first_quad, parameters.end)) count(keys[head], thread, false);
    let tail = 4 * (first_quad + tile * tile_quads);
    for (uint i = tail + thread; i < parameters.end; i += group_threads) {
      count(keys[i], thread, false);
    }
  }
  GroupMemoryBarrierWithGroupSync();

  for (uint bin = thread; bin < window; bin += group_threads) {
    uint total = 0;
    // Threads start at different copies, which lie in different banks.
    for (uint i = 0; i < copies; ++i) total += shared_counts[bin * copies + (thread + i) % copies];
    let key = wg::group_id().x * window + bin;
    if ((total != 0) & (key < parameters.bins)) InterlockedAdd(counts[key], total);
  }
}
