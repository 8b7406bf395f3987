#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <wavegrid/device.hpp>

namespace wavegrid::algorithm {

/// What has rows of its own in the table.
enum class Task {
  compact,
  compact_by_flags,
  compact_by_bytes,  ///< Its items are always 32.
  partition,
  unique,
  run_lengths,
  reduce_by_key,
  reduce,
  scan,
  histogram,
  scatter,
  sort_count,
  sort_keys,
  sort_pairs,
};

struct Tuning {
  std::uint32_t threads = 128;
  std::uint32_t items = 8;  ///< A thread's loads for a tile, up to 32, or for pairs in runs 8. Wide
                            ///< elements get fewer.

  /// For CUDA's compiler, whose own choice can cost occupancy. With 0 it chooses.
  std::uint32_t max_registers = 0;

  // Of a look-back.
  bool tickets = true;  ///< Off only where groups are known to start in order.
  std::uint32_t max_spins = 64;
  std::uint32_t reach = 2;  ///< The tiles that a sort's thread asks about at once.

  bool guesses = false;  ///< A sort expects the lanes of an atomic to be served in order.
  std::uint32_t stage_bytes = 4096;  ///< The shared memory that lists runs, or bytes that are set.
  std::uint32_t max_groups = 2048;   ///< Where groups share out the tiles.
  std::uint32_t cache_slots = 0;     ///< Of `scatter_add`.
  bool gathers = false;              ///< It sums a wave that names one index, even of integers.

  // Of a histogram.
  std::uint32_t max_copies = 4;
  std::uint32_t max_windows = 4;   ///< With more bins than these hold, keys go to the result.
  std::uint32_t keys_per_bin = 8;  ///< The least that a group counts for each word that it clears.

  std::uint32_t tile_size() const { return threads * items; }
};

Tuning tuning_for(Task task, const Device& device, std::size_t size);

/// For sweeps and tests: the device takes this in place of the table's, or with nothing no longer.
void set_tuning(Task task, const Device& device, const std::optional<Tuning>& tuning);

}  // namespace wavegrid::algorithm
