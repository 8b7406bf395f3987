#include "report/plan_wording.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "support/fail.hpp"

namespace wavegrid::report {

std::string size_text(Extent size) {
  if (size.z != 1) return to_string(size);
  return size.y != 1 ? text("{}x{}", size.x, size.y) : text("{}", size.x);
}

std::string percent(double share) {
  if (share > 0 && share < 0.005) return "<1%";
  return text("{}%", std::min(std::lround(100 * share), share < 1 ? 99L : 100L));
}

std::string occupancy_text(const Occupancy& occupancy) {
  return (occupancy.is_estimate ? "~" : "") + percent(occupancy.share());
}

std::string bounds_text(const Occupancy& occupancy) {
  constexpr std::array names{"waves", "groups", "registers", "shared memory"};
  std::string listed;
  for (const Occupancy::Bound& bound : occupancy.bound_by) {
    if (!listed.empty()) listed += &bound == &occupancy.bound_by.back() ? " and " : ", ";
    listed += names.at(static_cast<std::size_t>(bound));
  }
  return listed;
}

}  // namespace wavegrid::report
