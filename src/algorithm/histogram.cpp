#include <wavegrid/algorithm.hpp>

#include <algorithm>
#include <bit>

#include "algorithm/library.hpp"
#include "algorithm/tuning.hpp"
#include "support/arithmetic.hpp"
#include "support/fail.hpp"

namespace wavegrid {

void algorithm::run_histogram(const AnyBuffer& keys, const Buffer<std::uint32_t>& counts,
                              const HistogramTuning& tuning) {
  counts.fill(0);
  if (keys.empty()) return;
  const Device device = keys.device();
  const std::uint64_t bins = counts.size();
  // Windows come in few sizes, so that few pipelines serve every bin count.
  const std::uint64_t capacity = (device.info().limits.max_shared_bytes / 4 - 1) & ~255U;
  std::uint64_t windows = divide_up(bins, capacity);
  std::uint64_t window = std::min(std::bit_ceil(std::max<std::uint64_t>(bins, 256)), capacity);
  if (windows > tuning.max_windows) {
    windows = 1;
    window = 0;
  }
  const std::uint64_t copies =
      window == 0 ? 1
                  : std::min<std::uint64_t>(tuning.max_copies, std::bit_floor(capacity / window));
  const std::uint64_t group_keys = std::max<std::uint64_t>(4ULL * tuning.threads * tuning.quads,
                                                           window * copies * tuning.keys_per_bin);
  const std::uint64_t groups =
      std::min(divide_up(keys.size(), group_keys), divide_up(tuning.max_groups, windows));

  const Kernel kernel =
      library_kernel(device, "histogram.spv", tuning.threads,
                     {{"quads", tuning.quads}, {"window", window}, {"copies", copies}});
  const auto [raw, first] = extend_to_alignment(keys, 4);
  kernel(Groups{windows, groups}, {{"keys", raw},
                                   {"key_quads", raw},
                                   {"counts", counts},
                                   {"first", first},
                                   {"end", first + keys.size()},
                                   {"bins", bins}});
}

void histogram_into(const AnyBuffer& keys, const Buffer<std::uint32_t>& counts) {
  with_context("histogram", [&] {
    const auto scalar = keys.element_type().scalar;
    if (scalar != ScalarType::uint32 && scalar != ScalarType::int32) {
      fail("keys must be uint32 or int32, and these are {}; convert them first",
           scalar ? name_of(*scalar) : "no numbers");
    }
    if (counts.empty()) fail("there are no bins; give 1 or more");
    const Device device = keys.device();
    algorithm::check_bindable("buffer of keys", keys, device);
    algorithm::check_bindable("buffer of counts", counts, device);
    algorithm::check_apart("the keys and the counts", keys, counts);
    algorithm::run_histogram(keys, counts, algorithm::histogram_tuning(device.info()));
  });
}

Buffer<std::uint32_t> histogram(const AnyBuffer& keys, std::size_t bins) {
  const auto counts = keys.device().allocate<std::uint32_t>(bins, {.zeroed = false});
  histogram_into(keys, counts);
  return counts;
}

}  // namespace wavegrid
