#pragma once

#include <cstdint>

namespace wavegrid::engine {

/// An order of a grid's groups that starts with some from all over it. The grid is cut into equal
/// runs, and one group is drawn from each, so that the sample cannot fall in step with its rows.
struct Sample {
  std::uint64_t groups;
  std::uint64_t taken;  ///< From 1 to `groups`, and below 2^32.

  /// The groups that are taken come first, and then the rest. Both rise.
  std::uint64_t group_at(std::uint64_t place) const;
};

}  // namespace wavegrid::engine
