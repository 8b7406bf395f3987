#include "geometry/tiling.hpp"

#include <algorithm>
#include <bit>

#include "support/arithmetic.hpp"
#include "support/fail.hpp"

namespace wavegrid::geometry {
namespace {

struct Run {
  std::uint32_t first;
  std::uint32_t count;
  std::uint32_t group_size;
};

std::vector<Run> runs(const Tiling& tiling, std::size_t axis, std::uint32_t max_count,
                      Edges edges) {
  const std::uint32_t size = tiling.group_size[axis];
  const bool own_edge = edges == Edges::smaller_groups && tiling.last_size[axis] != size;
  const std::uint32_t whole = tiling.group_count[axis] - (own_edge ? 1 : 0);
  std::vector<Run> result;
  for (std::uint32_t first = 0; first < whole; first += result.back().count) {
    result.push_back({first, std::min(max_count, whole - first), size});
  }
  if (own_edge) result.push_back({whole, 1, tiling.last_size[axis]});
  return result;
}

}  // namespace

Tiling tile(Grid grid, Extent group_size) {
  Tiling tiling{.group_size = group_size, .group_count = {}, .last_size = {}};
  std::uint64_t total = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::uint64_t size = group_size[axis];
    const std::uint64_t threads = grid.count[axis] * (grid.unit == Grid::Unit::groups ? size : 1);
    if (threads > max_uint32) {
      fail(
          "{} groups of {} threads along {} make {} threads, and the limit on one axis is {}. Did "
          "you count threads as groups? Otherwise spread the grid over two axes",
          grid.count[axis], size, "xyz"[axis], threads, max_uint32);
    }
    const bool is_counted = grid.unit == Grid::Unit::groups || size == 1;
    const std::uint64_t groups = is_counted ? grid.count[axis] : divide_up(threads, size);
    tiling.group_count[axis] = static_cast<std::uint32_t>(groups);
    tiling.last_size[axis] = static_cast<std::uint32_t>(threads - (groups - 1) * size);
    total = saturating_multiply(total, threads);
  }
  if (total > max_grid_threads) {
    fail("a grid of {} {} is over the limit of 2^44 threads in one launch", to_string(grid.count),
         grid.unit == Grid::Unit::groups ? "groups" : "threads");
  }
  return tiling;
}

std::array<std::uint64_t, 3> size_class(const Grid& grid) {
  std::array<std::uint64_t, 3> rounded{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (axis < grid.rank || grid.count[axis] != 1)
      rounded.at(axis) = std::bit_ceil<std::uint64_t>(grid.count[axis]);
  }
  return rounded;
}

std::vector<Region> regions(const Tiling& tiling, Extent max_count, Edges edges) {
  const std::vector<Run> along_x = runs(tiling, 0, max_count.x, edges);
  const std::vector<Run> along_y = runs(tiling, 1, max_count.y, edges);
  std::vector<Region> result;
  for (const Run& z : runs(tiling, 2, max_count.z, edges)) {
    for (const Run& y : along_y) {
      for (const Run& x : along_x) {
        result.push_back({{x.first, y.first, z.first},
                          {x.count, y.count, z.count},
                          {x.group_size, y.group_size, z.group_size}});
      }
    }
  }
  return result;
}

}  // namespace wavegrid::geometry
