// Lanes that name one address must take turns at it.
#include "profile/cost.hpp"

namespace wavegrid::profiler {

Cost count_atomics(std::span<const Touch> touches, std::uint32_t /*bytes*/, KeySet& set) {
  Cost cost{.requests = 1, .turns = touches.size()};
  set.clear();
  for (const Touch& touch : touches) {
    const std::uint64_t lanes = ++set[touch.address];
    cost.least += lanes == 1 ? 1 : 0;
    cost.most_on_one_address = std::max(cost.most_on_one_address, lanes);
  }
  cost.fair = cost.least;
  return cost;
}

}  // namespace wavegrid::profiler
