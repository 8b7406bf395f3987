#include "check/stretches.hpp"

#include <algorithm>

namespace wavegrid::checker {

std::vector<Stretch> stretches_of(std::span<const engine::Region> regions) {
  std::vector<std::size_t> order;
  for (std::size_t at = 0; at < regions.size(); ++at) {
    if (regions[at].size != 0) order.push_back(at);
  }
  std::ranges::sort(order, {}, [&](std::size_t at) { return regions[at].data; });
  std::vector<Stretch> all;
  for (const std::size_t at : order) {
    const engine::Region region = regions[at];
    if (all.empty() || all.back().offset_of(region) >= all.back().size)
      all.push_back({region.data});
    Stretch& last = all.back();
    last.size = std::max(last.size, last.offset_of(region) + region.size);
    last.regions.push_back(at);
  }
  for (Stretch& stretch : all) std::ranges::sort(stretch.regions);
  std::ranges::sort(all, {}, [](const Stretch& stretch) { return stretch.regions.front(); });
  return all;
}

}  // namespace wavegrid::checker
