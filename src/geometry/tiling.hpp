// How a grid falls into groups, and groups into native dispatches.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <wavegrid/grid.hpp>

namespace wavegrid::geometry {

/// More threads than this would keep any GPU busy for longer than its watchdog allows.
inline constexpr std::uint64_t max_grid_threads = std::uint64_t{1} << 44;

/// A grid that is not empty, cut into groups.
struct Tiling {
  Extent group_size;
  Extent group_count;
  Extent last_size;  ///< Of the last group along each axis.

  bool ragged() const { return last_size != group_size; }
};

/// Throws if a thread's id would not fit 32 bits, or the grid has over `max_grid_threads`.
Tiling tile(Grid grid, Extent group_size);

/// Each axis rounded up to a power of two. Those past the rank of a grid of groups are 0, since the
/// rank shapes its groups.
std::array<std::uint64_t, 3> size_class(const Grid& grid);

/// A box of groups of one size that one native dispatch can launch.
struct Region {
  Extent first;
  Extent count;
  Extent group_size;
};

enum class Edges {
  smaller_groups,  ///< Edge groups get regions of their own, with their real size.
  full_groups,     ///< Edge groups are launched whole, and the kernel is guarded.
};

/// Regions that cover every group once, with at most `max_count` groups along each axis.
std::vector<Region> regions(const Tiling& tiling, Extent max_count, Edges edges);

}  // namespace wavegrid::geometry
