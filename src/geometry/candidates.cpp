#include "geometry/candidates.hpp"

#include <algorithm>
#include <bit>

namespace wavegrid::geometry {

std::vector<Extent> candidate_sizes(const GroupShape& shape, Extent threads,
                                    std::uint32_t most_threads, const Limits& limits, bool every) {
  Extent least = shape.size;
  std::array<std::uint64_t, 3> longest{};  // by the axis that gives others its size
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!shape.is_open(axis)) continue;
    least[axis] = 1;
    std::uint64_t& reach = longest.at(static_cast<std::size_t>(shape.source.at(axis)));
    reach = std::max<std::uint64_t>(reach, threads[axis]);
  }
  const bool is_alone = std::ranges::count_if(longest, [](auto reach) { return reach > 1; }) == 1;
  const auto is_round = [&](std::uint32_t length) {
    const bool is_triple = length % 3 == 0 && std::has_single_bit(length / 3);
    return std::has_single_bit(length) || (is_triple && (is_alone || every)) || (is_alone && every);
  };
  std::vector<Extent> sizes{least};
  for (std::size_t source = 0; source < 3; ++source) {
    for (const Extent& narrow : std::vector(sizes)) {
      for (std::uint32_t length = 2; length < 2 * longest.at(source); ++length) {
        Extent size = narrow;
        bool fits = true;
        for (std::size_t axis = 0; axis < 3; ++axis) {
          if (shape.source.at(axis) == static_cast<int>(source)) size[axis] = length;
          fits &= size[axis] <= limits.max_group_size[axis];
        }
        if (!fits || size.volume() > std::min(most_threads, limits.max_group_threads)) break;
        if (is_round(length)) sizes.push_back(size);
      }
    }
  }
  std::erase_if(sizes, [&](const Extent& size) { return size.volume() % limits.min_width != 0; });
  return sizes;
}

}  // namespace wavegrid::geometry
