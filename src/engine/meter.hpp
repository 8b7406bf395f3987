// The observer for counting. It hears less than an Observer does, and so can hear it on all cores.
#pragma once

#include <cstdint>
#include <span>

#include "engine/code/lanes.hpp"
#include "engine/launch.hpp"

namespace wavegrid::engine {

/// Where each active lane's part of a request lies.
struct Addresses {
  std::span<const Region> memory;  ///< Of the request's space.
  Column regions;
  Column offsets;
};

/// Hears of what one host thread runs. Each wave starts at a multiple of the width in `lanes`.
class Tally {
 public:
  virtual ~Tally() = default;

  /// `condition` is that of the block's branch, if it has one.
  virtual void ran(std::uint32_t block, const Lanes& lanes, Column condition) = 0;
  virtual void requested(std::uint32_t request, const Lanes& lanes, const Addresses& addresses) = 0;
};

/// Hears of one launch at a time.
class Meter {
 public:
  virtual ~Meter() = default;

  /// From 1 to all of them, and below 2^32 unless it is all.
  virtual std::uint64_t groups_to_count(const geometry::Tiling& tiling) const = 0;
  virtual void launch_started(const Code& code) = 0;
  /// Called by each host thread that takes part. The tally must last until the launch has ended.
  virtual Tally& add_tally() = 0;
  /// Not called if the launch fails.
  virtual void launch_ended(const Code& code, const Launch& launch) = 0;
};

}  // namespace wavegrid::engine
