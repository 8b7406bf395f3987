// Atomics that a wave gathers, so that memory sees few. Any lanes may call them, all with the same
// buffers. Those that return a value need the lanes to be together again after one of them has done
// the atomic; wavegrid asks for that where a device can promise it.
implementing wavegrid;

namespace wg {

/// Takes one slot from `counter[0]` for each lane that has `keep`, with one atomic a wave. Returns
/// the lane's slot, or `none_found`. A wave's slots are adjacent and in lane order.
public uint reserve(RWStructuredBuffer<uint> counter, bool keep = true) {
  let keeping = ballot(keep);
  uint first = 0;
  if (elect() & !keeping.empty()) InterlockedAdd(counter[0], keeping.count(), first);
  return select(keep, WaveReadLaneFirst(first) + keeping.rank(), none_found);
}

/// Reserves a slot and stores `value` there. Values past the end of `list` are only counted.
public uint append<T>(RWStructuredBuffer<T> list, RWStructuredBuffer<uint> counter, T value,
                      bool keep = true) {
  let slot = reserve(counter, keep);
  uint capacity, stride;
  list.GetDimensions(capacity, stride);
  if (slot < capacity) list[slot] = value;
  return slot;
}

/// The sum of `value` over the calling lane and its `peers` below it. Each step doubles the run of
/// peers that a lane has summed, and every lane takes every step.
internal T sum_over_peers<T : __BuiltinIntegerType>(LaneMask peers, T value) {
  var next = peers.below().highest();
  while (any(next != none_found)) {
    let more = next != none_found;
    let source = select(more, next, lane());
    value += select(more, WaveReadLaneAt(value, source), T(0));
    next = WaveReadLaneAt(next, source);
  }
  return value;
}

/// Adds `value` to `buffer[index]`, with one atomic for each distinct index in the wave. Returns
/// the old value that the lane would have got had the lanes added one by one, in lane order.
public T atomic_add<T>(RWStructuredBuffer<T> buffer, uint index, T value)
    where T : __BuiltinIntegerType
    where T : IArithmeticAtomicable {
  let peers = match(index);
  let sum = sum_over_peers(peers, value);
  let last = peers.highest();
  var old = T(0);
  if (lane() == last) InterlockedAdd(buffer[index], sum, old);
  return WaveReadLaneAt(old, last) + sum - value;
}

/// Adds 1 to `buffer[index]` for each lane that has `counts`, with one atomic for each distinct
/// index. It is cheaper than `atomic_add`, since no value comes back.
public void tally(RWStructuredBuffer<uint> buffer, uint index, bool counts = true) {
  let peers = match(index).and(ballot(counts));
  if (counts & peers.below().empty()) InterlockedAdd(buffer[index], peers.count());
}

}  // namespace wg
