#pragma once

#include <vector>

#include "geometry/group_size.hpp"

namespace wavegrid::geometry {

/// The sizes worth timing for a grid of `threads`: those that the shape, `most_threads` and the
/// limits allow, of whole waves at the narrowest width, and not twice as long as the grid. An axis
/// is a power of two, or three times one where it alone is open. With `every`, an axis that is
/// alone takes any value, and the others both of those kinds.
std::vector<Extent> candidate_sizes(const GroupShape& shape, Extent threads,
                                    std::uint32_t most_threads, const Limits& limits, bool every);

}  // namespace wavegrid::geometry
