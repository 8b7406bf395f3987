// Each name of the `metal` module. The device tests judge these kernels, and the export's run them.
import metal;

StructuredBuffer<uint> src;
RWStructuredBuffer<uint> dst;
static uint at;

void put(uint word) { dst[at++] = word; }
void put<let n : int>(vector<uint, n> words) {
  for (int i = 0; i < n; ++i) put(words[i]);
}

uint flat(uint3 position, uint3 size) {
  return (position.z * size.y + position.y) * size.x + position.x;
}

groupshared uint tile[64];

[numthreads(8, 4, 2)]
void attributes(uint thread : SV_GroupIndex) {
  let self = flat(thread_position_in_grid, threads_per_grid);
  at = 28 * self;
  put(thread_position_in_grid);
  put(thread_position_in_threadgroup);
  put(threadgroup_position_in_grid);
  put(threads_per_grid);
  put(threadgroups_per_grid);
  put(threads_per_threadgroup);
  put(dispatch_threads_per_threadgroup);
  put(uint2(thread_index_in_threadgroup, thread));

  let size = threads_per_threadgroup;
  tile[thread_index_in_threadgroup] = self;
  threadgroup_barrier(mem_flags::mem_threadgroup | mem_flags::mem_device);
  put(tile[size.x * size.y * size.z - 1 - thread_index_in_threadgroup]);

  put(uint2(threads_per_simdgroup, simdgroups_per_threadgroup));
  put(uint2(simdgroup_index_in_threadgroup, thread_index_in_simdgroup));
}

// A thread whose word is a multiple of `gaps` leaves.
[numthreads(128, 1, 1)]
void simd(uniform uint gaps) {
  let x = src[thread_position_in_grid.x];
  if (x % gaps == 0) return;
  let lane = thread_index_in_simdgroup;
  at = 42 * thread_position_in_grid.x;
  put(uint3(threads_per_simdgroup, simdgroup_index_in_threadgroup, lane));

  put(simd_shuffle(x, x % threads_per_simdgroup));
  put(simd_broadcast(x, 2));
  put(simd_shuffle_xor(x, 3));
  put(simd_shuffle_up(uint2(x, ~x), 3));
  put(uint(simd_shuffle_down(float(x), 2)));
  put(simd_shuffle_down(x, 40));
  put(simd_shuffle_rotate_up(x, 1));
  put(simd_shuffle_rotate_down(x, 3));
  put(simd_shuffle_and_fill_up(x, ~x, 3));
  put(simd_shuffle_and_fill_down(uint2(x), uint2(~x), 1).y);
  put(simd_shuffle_and_fill_up(uint2(x), uint2(~x), 1, 2).y);
  put(simd_shuffle_and_fill_down(x, ~x, 3, 8));

  put(simd_broadcast_first(x));
  put(simd_sum(uint2(x, 1)));
  put(uint(simd_sum(float(x))));
  put(simd_product(x | 1));
  put(uint(simd_min(int(x) - 500)));
  put(uint(simd_max(float2(1, x)).y));
  put(uint3(simd_and(x | 0xf0), simd_or(uint2(x)).y, simd_xor(x)));
  put(uint2(simd_prefix_exclusive_sum(x), uint(simd_prefix_inclusive_sum(float(x)))));
  put(uint2(simd_prefix_exclusive_product(x | 1), simd_prefix_inclusive_product(uint2(x | 1)).y));

  let vote = simd_ballot(x % 2 == 1);
  put(vote.lanes.bits);
  put(uint4(simd_all(x > 20), simd_any(x < 20), simd_is_first(), simd_ballot(x < 20).any()));
  put(uint2(simd_active_threads_mask().all(), simd_active_threads_mask().lanes.count()));

  let own = at++;
  dst[own] = x;
  simdgroup_barrier(mem_flags::mem_device);
  put(dst[simd_broadcast_first(own)]);
}

[numthreads(64, 1, 1)]
void vote_bits() {
  let bits = (simd_vote::vote_t)simd_ballot(thread_index_in_simdgroup % 3 == 0);
  at = 4 * thread_position_in_grid.x;
  put(uint4(threads_per_simdgroup, uint(bits), uint(bits >> 32), simd_vote(~0ull << 16).any()));
}

// Counts the visits to each item from `first` on, starting as if those before it were done.
[numthreads(8, 4, 1)]
void stride(uniform uint first, uniform uint count) {
  let start = first + min(wg::stride_start(), ~first);
  for (uint i = start; i < count; i = wg::stride_next(i)) InterlockedAdd(dst[i - first], 1);
}
