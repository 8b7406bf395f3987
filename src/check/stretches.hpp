// Which regions share memory. A Vulkan program may bind several buffers to the same bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/launch.hpp"

namespace wavegrid::checker {

/// A run of the host's memory that overlapping regions cover.
struct Stretch {
  const std::byte* data = nullptr;
  std::uint64_t size = 0;
  std::vector<std::size_t> regions = {};  ///< Their numbers, rising.

  std::uint64_t offset_of(engine::Region region) const {
    return reinterpret_cast<std::uintptr_t>(region.data) - reinterpret_cast<std::uintptr_t>(data);
  }
};

/// In the order of their first regions, which repeats from run to run. Empty regions are in none.
std::vector<Stretch> stretches_of(std::span<const engine::Region> regions);

}  // namespace wavegrid::checker
