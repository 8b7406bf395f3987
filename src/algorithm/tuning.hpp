#pragma once

#include <cstddef>
#include <cstdint>

#include <wavegrid/algorithm.hpp>
#include <wavegrid/device_info.hpp>

namespace wavegrid::algorithm {

struct CompactTuning {
  std::uint32_t threads;
  std::uint32_t items;  ///< A thread, up to 32.
  bool tickets;         ///< Off only where groups are known to start in order.
  std::uint32_t max_spins;

  std::uint32_t tile_size() const { return threads * items; }
};

struct HistogramTuning {
  std::uint32_t threads;
  std::uint32_t quads;
  std::uint32_t max_copies;
  std::uint32_t max_windows;  ///< With more bins than these hold, keys go straight to the result.
  std::uint32_t
      keys_per_bin;  ///< The least that a group counts for each shared word that it clears.
  std::uint32_t max_groups;
};

CompactTuning compact_tuning(const DeviceInfo& device, std::size_t size);
HistogramTuning histogram_tuning(const DeviceInfo& device);

// The algorithms with a given tuning, after their arguments have been checked.

struct CompactJob {
  const AnyBuffer& input;
  const Selector& keep;
  const AnyBuffer& output;
  const Buffer<std::uint32_t>& count;
  bool indices;
  bool ordered;
};

void run_compact(const CompactJob& job, const CompactTuning& tuning);
void run_histogram(const AnyBuffer& keys, const Buffer<std::uint32_t>& counts,
                   const HistogramTuning& tuning);

}  // namespace wavegrid::algorithm
