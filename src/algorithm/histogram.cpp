#include <wavegrid/algorithm/histogram.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "algorithm/checks.hpp"
#include "algorithm/launch.hpp"
#include "support/arithmetic.hpp"
#include "support/fail.hpp"

namespace wavegrid {
namespace algorithm {
namespace {

using std::uint64_t;

void check_keys(const AnyBuffer& keys, const HistogramOptions& options) {
  const ElementType& type = keys.element_type();
  if (!type.scalar || type.size == 2) {
    fail(
        "keys must be integers of 8, 32 or 64 bits, or floats of 32 or 64, and these are {}; "
        "convert them first",
        type.scalar ? name_of(*type.scalar) : "no numbers");
  }
  if (is_float(*type.scalar) != options.range.has_value()) {
    fail("floats need a range and integers take none, and these keys are {}",
         name_of(*type.scalar));
  }
  const Device device = keys.device();
  if (type.scalar == ScalarType::float64 && !device.info().has("shaderFloat64")) {
    fail("{} cannot bin float64, since it lacks shaderFloat64", device.info().name);
  }
}

/// The range's two ends and the bins in a unit, as keys.slang holds numbers.
template <class Real>
std::array<uint64_t, 3> bits_of(BinRange range, uint64_t bins) {
  const auto fits = [](long double number) {
    return std::abs(number) <= std::numeric_limits<Real>::max();
  };
  const auto low = static_cast<Real>(fits(range.low) ? range.low : 0);
  const auto high = static_cast<Real>(fits(range.high) ? range.high : 0);
  const long double span = static_cast<long double>(high) - low;
  if (!fits(range.low) || !fits(range.high) || span <= 0 || !fits(span) || !fits(2 * bins / span)) {
    fail(
        "the range from {} to {} must rise, and its ends, its width and the bins in a unit must "
        "fit the keys' type",
        range.low, range.high);
  }
  // Rounded up, so that a key on an edge lands above it.
  auto scale = static_cast<Real>(bins / span);
  if (scale * span < bins) scale = std::nextafter(scale, std::numeric_limits<Real>::max());
  const auto high_aligned = [](Real number) {
    using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, uint64_t>;
    return uint64_t{std::bit_cast<Bits>(number)} << (64 - 8 * sizeof(Real));
  };
  return {high_aligned(low), high_aligned(high), high_aligned(scale)};
}

void run(const AnyBuffer& keys, const Buffer<std::uint32_t>& counts,
         const HistogramOptions& options) {
  const Device device = keys.device();
  const ElementType& type = keys.element_type();
  const Tuning tuning = tuning_for(Task::histogram, device, keys.size());
  const uint64_t bins = counts.size();
  // Windows come in few sizes, so that few pipelines serve every bin count.
  const uint64_t capacity = (device.info().limits.max_shared_bytes / 4 - 1) & ~255U;
  const uint64_t reached = type.size == 1 ? 256 : bins;
  uint64_t windows = divide_up(reached, capacity);
  uint64_t window = std::min(std::bit_ceil(std::max<uint64_t>(reached, 256)), capacity);
  if (windows > tuning.max_windows) {
    windows = 1;
    window = 0;
  }
  const uint64_t copies =
      window == 0 ? 1 : std::min<uint64_t>(tuning.max_copies, std::bit_floor(capacity / window));
  const uint64_t group_keys = std::max<uint64_t>(16 / type.size * tuning.tile_size(),
                                                 window * copies * tuning.keys_per_bin);
  const uint64_t groups =
      std::min(divide_up(keys.size(), group_keys), divide_up(tuning.max_groups, windows));

  Program program{"histogram"};
  if (type.scalar == ScalarType::float64) program.defines.push_back({"DOUBLES", ""});
  Launch launch(device, std::move(program), tuning);
  if (options.range) {
    const auto [low, high, scale] = type.size == 4 ? bits_of<float>(*options.range, bins)
                                                   : bits_of<double>(*options.range, bins);
    launch.pass_wide("low", low);
    launch.pass_wide("high", high);
    launch.pass_wide("scale", scale);
  }
  launch.use_length(options.length);
  counts.fill(0);
  if (keys.empty()) return;
  launch.set_key_type(type);
  launch.set("window", window);
  launch.set("copies", copies);
  launch.read("keys", keys, type.size);
  launch.write("counts", counts);
  launch.pass({"size", keys.size()});
  launch.pass({"bins", bins});
  launch.run(Groups{windows, groups});
}

}  // namespace
}  // namespace algorithm

void histogram_into(const AnyBuffer& keys, const Buffer<std::uint32_t>& counts,
                    const HistogramOptions& options) {
  with_context("histogram", [&] {
    algorithm::check_keys(keys, options);
    if (counts.empty()) fail("there are no bins; give 1 or more");
    algorithm::check_buffers({{"the keys", keys}}, {{"the counts", counts}}, options.length);
    algorithm::run(keys, counts, options);
  });
}

Buffer<std::uint32_t> histogram(const AnyBuffer& keys, std::size_t bins,
                                const HistogramOptions& options) {
  auto counts = keys.device().allocate<std::uint32_t>(bins, {.zeroed = false});
  histogram_into(keys, counts, options);
  return counts;
}

}  // namespace wavegrid
