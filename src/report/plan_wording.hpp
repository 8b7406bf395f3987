// The pieces that a plan's table and its advice share.
#pragma once

#include <string>

#include <wavegrid/plan.hpp>

namespace wavegrid::report {

/// Such as "10x10": axes of 1 at the end are left out.
std::string size_text(Extent size);

/// It is "0%" or "100%" only if `share` is exactly that.
std::string percent(double share);

/// Such as "50%", or "~50%" for an estimate.
std::string occupancy_text(const Occupancy& occupancy);

/// Such as "waves and registers".
std::string bounds_text(const Occupancy& occupancy);

}  // namespace wavegrid::report
