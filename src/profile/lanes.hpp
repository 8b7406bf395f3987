// Counts active lanes, and the ways that waves go at branches.
#pragma once

#include <array>
#include <cstdint>

#include "engine/code/lanes.hpp"

namespace wavegrid::profiler {

/// Of one block, over all the times that it ran.
struct LaneCounts {
  std::uint64_t waves = 0;
  std::uint64_t lanes = 0;
  /// The waves that had a lane whose condition was true, and false.
  std::array<std::uint64_t, 2> takers{};

  std::uint64_t divergent() const { return takers[0] + takers[1] - waves; }
  LaneCounts& operator+=(const LaneCounts& other);
};

class LaneCounter {
 public:
  explicit LaneCounter(std::uint32_t width);

  /// A block with no branch has a condition with no data.
  void count(const engine::Lanes& lanes, engine::Column condition, LaneCounts& counts) const;

 private:
  std::uint64_t waves_in(std::uint64_t lanes) const;

  std::uint32_t width_;
  std::uint64_t last_lanes_ = 0;  // of the waves in a word
};

}  // namespace wavegrid::profiler
