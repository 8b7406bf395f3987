// The Slang modules' masks, grid, atomics and Metal's names, and the trials of the collectives.
#include "module/trials.hpp"
#include "shipped/parts.hpp"

namespace wavegrid::test::shipped {
namespace {

constexpr const char* module_kernels = R"(
import wavegrid;
StructuredBuffer<uint> src;
RWStructuredBuffer<uint> dst, counter;

// Each result is one that no width changes.
[numthreads(50, 1, 1)] void masks(uint i : SV_DispatchThreadID) {
  if (src[i] % 7 == 0) return;
  let odd = wg::ballot(src[i] % 2 == 1);
  let peers = wg::match(uint2(src[i] % 2, 1));
  var others = wg::active().without(odd).or(odd.and(wg::active()));
  uint sum = 0;
  while (!others.empty()) sum += WaveReadLaneAt(1, others.pop());
  dst[i] = uint(odd.has(wg::lane())) + 2 * uint(peers.lowest() <= peers.highest()) +
           4 * uint(peers.rank() < peers.count()) + 8 * uint(wg::lane() < wg::width()) +
           16 * uint(wg::any(wg::elect()) && wg::all(peers.has(wg::lane()))) + 32 * min(sum, 1);
}

[numthreads(8, 4, 2)] void grid(uint3 id : SV_DispatchThreadID) {
  let size = wg::grid_size();
  let mix = wg::group_size() + wg::group_id() * wg::full_group_size() * wg::group_count();
  dst[(id.z * size.y + id.y) * size.x + id.x] = mix.x + mix.y + mix.z;
}

[numthreads(50, 1, 1)] void append(uint i : SV_DispatchThreadID) {
  if (src[i] % 7 != 0) wg::append(dst, counter, src[i], src[i] % 2 == 1);
}

[numthreads(50, 1, 1)] void add(uint i : SV_DispatchThreadID) {
  if (src[i] % 7 == 0) return;
  let key = src[i] % 3;
  let first = wg::atomic_add(counter, key, 2u);
  dst[3 * (first / 2) + key] = first;
}

[numthreads(50, 1, 1)] void tally(uint i : SV_DispatchThreadID) {
  if (src[i] % 7 != 0) wg::tally(counter, src[i] % 5, src[i] % 5 < 3);
})";

// Shuffles read from absent lanes in the partial waves, and those values are dropped.
constexpr const char* metal_kernel = R"(
import metal;
StructuredBuffer<uint> src;
RWStructuredBuffer<uint> dst;
groupshared uint by_wave[50], own[50];

[numthreads(50, 1, 1)] void main() {
  let lane = thread_index_in_simdgroup;
  let width = threads_per_simdgroup;
  let here = simd_active_threads_mask().lanes;
  let x = src[thread_position_in_grid.x];
  let next = simd_shuffle_down(lane, 1);
  let filled = simd_shuffle_and_fill_down(lane, 0u, 1);
  var right = simd_shuffle_up(lane, 1) == max(lane, 1) - 1;
  if (lane + 1 == width || here.has(lane + 1))
    right &= (next == min(lane + 1, width - 1)) & (filled == (lane + 1) % width);

  own[thread_index_in_threadgroup] = x;
  simdgroup_barrier(mem_flags::mem_threadgroup);
  right &= own[simd_broadcast_first(thread_index_in_threadgroup)] == simd_broadcast_first(x);

  let sum = simd_sum(x);
  if (simd_is_first()) by_wave[simdgroup_index_in_threadgroup] = sum;
  threadgroup_barrier(mem_flags::mem_threadgroup);
  uint total = 0;
  for (uint wave = 0; wave < simdgroups_per_threadgroup; ++wave) total += by_wave[wave];
  for (uint i = wg::stride_start(); i < 500; i = wg::stride_next(i))
    dst[i] = 2 * total + uint(right);
})";

void run_metal(const Device& device, const Path& root) {
  const auto dst = device.allocate<uint32_t>(500);
  device.load(Source::slang(metal_kernel), {.include_paths = {root / "shaders"}})(
      Threads{231}, {{"src", below(device, 1000, 231)}, {"dst", dst}});
  dst.download();
}

}  // namespace

void add_module(Workloads& all) {
  const auto add = [&](const char* name, const char* entry, Grid grid, std::size_t dst_size) {
    const auto run = [=](const Device& device, const Path& root) {
      const auto dst = device.allocate<uint32_t>(dst_size);
      const auto counter = device.allocate<uint32_t>(3);
      device.load(Source::slang(module_kernels),
                  {.entry = entry, .include_paths = {root / "shaders"}})(
          grid, {{"src", below(device, 1000, 231)}, {"dst", dst}, {"counter", counter}});
      counter.download();
      // Which values a list that is too short holds is up to the schedule.
      if (dst_size >= grid.count.volume()) dst.download();
    };
    all.push_back({name, "", {"atomics.slang"}, run});
  };
  add("module_append_to_a_short_list", "append", Threads{231}, 10);
  add("module_append", "append", Threads{231}, 231);
  add("module_atomic_add", "add", Threads{231}, 693);
  add("module_tally", "tally", Threads{231}, 231);
  add("module_masks", "masks", Threads{231}, 231);
  add("module_grid", "grid", Threads{11, 7, 3}, 231);
  all.push_back({"module_metal", "", {}, run_metal});

  // Other tests judge what a trial returns.
  for (const ModuleTrial& trial : module_trials()) {
    const auto run = [=](const Device& device, const Path& root) {
      trial.run({device, {root / "shaders"}});
    };
    all.push_back({"module_" + trial.name, "", trial.sources, run, trial.varying, trial.needs});
  }
}

}  // namespace wavegrid::test::shipped
