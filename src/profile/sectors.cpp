// A wave's request fetches each sector that any of its lanes touches, once.
#include "profile/cost.hpp"
#include "support/arithmetic.hpp"

namespace wavegrid::profiler {

Cost count_sectors(std::span<const Touch> touches, std::uint32_t bytes, KeySet& set) {
  Cost cost{.requests = 1};
  std::uint64_t distinct = 0;
  set.clear();
  for (const Touch& touch : touches) {
    std::uint32_t& starts = set[touch.address / sector_bytes];
    const std::uint32_t start = 1U << touch.address % sector_bytes;
    cost.turns += starts == 0 ? 1 : 0;
    distinct += (starts & start) == 0 ? 1 : 0;
    starts |= start;
  }
  const std::uint64_t span = touches.back().lane - touches.front().lane + 1;
  cost.least = std::min(cost.turns, divide_up(distinct * bytes, sector_bytes));
  cost.fair = std::min(cost.turns, divide_up(span * bytes, sector_bytes));
  return cost;
}

}  // namespace wavegrid::profiler
