// How well a grid fills groups and waves, and the group sizes that might fill them better.
#pragma once

#include <cstdint>
#include <vector>

#include <wavegrid/plan.hpp>

#include "geometry/group_size.hpp"

namespace wavegrid::geometry {

/// It takes any grid, even one that cannot be launched. The group must have a thread.
GridFill fill_grid(Grid grid, Extent group_size, std::uint32_t width);

/// Sizes of whole waves that `shape` and the limits allow, with one shape for each doubling of the
/// threads. Those that waste few lanes and are near to `current` come first.
std::vector<Extent> whole_wave_sizes(Grid grid, Extent current, const GroupShape& shape,
                                     std::uint32_t width, const Limits& limits);

}  // namespace wavegrid::geometry
