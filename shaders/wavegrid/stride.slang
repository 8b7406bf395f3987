// A loop that deals out items among the threads of a grid of any size and shape:
// `for (uint i = wg::stride_start(); i < count; i = wg::stride_next(i))`.
// Sums and products stop at 2^32 - 1, which is below no count.
implementing wavegrid;

namespace wg {

internal uint capped_sum(uint a, uint b) {
  return a + min(b, ~a);
}

/// `b` must not be 0.
internal uint capped_product(uint a, uint b) {
  return select(a > ~0u / b, ~0u, a * b);
}

/// This thread's first item: its place in the grid, with x fastest.
public uint stride_start() {
  let id = thread_id();
  let size = grid_size();
  let row = capped_sum(capped_product(id.z, size.y), id.y);
  return capped_sum(capped_product(row, size.x), id.x);
}

/// This thread's next item after `item`.
public uint stride_next(uint item) {
  let size = grid_size();
  return capped_sum(item, capped_product(capped_product(size.z, size.y), size.x));
}

}  // namespace wg
