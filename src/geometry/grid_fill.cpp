#include "geometry/grid_fill.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "support/arithmetic.hpp"

namespace wavegrid::geometry {
namespace {

/// Keeps the search small for a profile file with any limits.
constexpr std::uint32_t most_suggested_threads = 2048;
/// A multiple of this is whole waves on nearly every GPU.
constexpr std::uint32_t portable_threads = 64;

/// Adds up the boxes of groups that are last along some axes. No term is negative, so a sum that
/// saturates stays there.
void count_edges(GridFill& fill) {
  const std::uint64_t whole = fill.group_size.volume();
  for (unsigned last_along = 1; last_along < 8; ++last_along) {
    Extent count;
    Extent size = fill.group_size;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::uint32_t short_ones = fill.last_group_size[axis] != size[axis] ? 1 : 0;
      const bool is_last = (last_along >> axis & 1U) != 0;
      count[axis] = is_last ? short_ones : fill.group_count[axis] - short_ones;
      if (is_last) size[axis] = fill.last_group_size[axis];
    }
    const std::uint64_t lacking = whole == max_uint64 ? whole : whole - size.volume();
    fill.edge_groups = saturating_add(fill.edge_groups, count.volume());
    fill.idle_threads =
        saturating_add(fill.idle_threads, saturating_multiply(count.volume(), lacking));
  }
}

std::set<std::uint32_t> lengths_along(std::size_t axis, Grid grid, Extent current,
                                      const GroupShape& shape, const Limits& limits) {
  std::set<std::uint32_t> lengths{current[axis]};
  if (shape.is_open(axis)) {
    const std::uint32_t threads = grid.unit == Grid::Unit::threads ? grid.count[axis] : 1;
    const bool must_grow = current.volume() == 1 && shape.source.at(axis) == 0;
    if (threads > 1) lengths.insert(threads);
    if (threads > 1 || current[axis] > 1 || must_grow) {
      for (std::uint32_t length = 1; length <= most_suggested_threads; length *= 2)
        lengths.insert(length);
    }
  }
  std::erase_if(lengths,
                [&](std::uint32_t length) { return length > limits.max_group_size[axis]; });
  return lengths;
}

bool keeps_ties(Extent size, const GroupShape& shape) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (shape.is_open(axis) && size[axis] != size[static_cast<std::size_t>(shape.source.at(axis))])
      return false;
  }
  return true;
}

double doublings_between(std::uint64_t a, std::uint64_t b) {
  return std::abs(std::log2(static_cast<double>(a)) - std::log2(static_cast<double>(b)));
}

/// Lower is better. The weights make 3% of idle lanes cost as much as a doubling of the threads.
double cost_of(Extent size, Grid grid, Extent current, std::uint32_t width) {
  const std::uint64_t threads = size.volume();
  double cost =
      -10 * std::log(fill_grid(grid, size, width).grid_lane_use) +
      0.3 * doublings_between(threads, std::max<std::uint64_t>(current.volume(), portable_threads));
  for (std::size_t axis = 0; axis < 3; ++axis)
    cost += 0.1 * doublings_between(size[axis], current[axis]);
  // Many kernels halve their group step by step.
  if (!std::has_single_bit(threads)) cost += 0.8;
  if (threads % portable_threads != 0) cost += 0.5;
  // Rows are what lie side by side in memory, so they break a tie.
  return cost - 0.01 * std::log2(size.x) - 0.001 * std::log2(size.y);
}

}  // namespace

GridFill fill_grid(Grid grid, Extent group_size, std::uint32_t width) {
  GridFill fill{.group_size = group_size, .group_count = grid.count, .last_group_size = group_size};
  double in_grid = 1;
  for (std::size_t axis = 0; axis < 3 && grid.unit == Grid::Unit::threads; ++axis) {
    const std::uint32_t threads = grid.count[axis];
    const std::uint32_t size = group_size[axis];
    fill.group_count[axis] = static_cast<std::uint32_t>(divide_up(threads, size));
    if (grid.empty()) continue;
    if (threads % size != 0) fill.last_group_size[axis] = threads % size;
    in_grid *= threads / static_cast<double>(round_up(threads, size));
  }
  const std::uint64_t group_threads = group_size.volume();
  fill.groups = fill.group_count.volume();
  fill.threads = grid.unit == Grid::Unit::threads ? grid.count.volume()
                                                  : saturating_multiply(fill.groups, group_threads);
  count_edges(fill);
  fill.waves_per_group = group_threads == max_uint64 ? max_uint64 : divide_up(group_threads, width);
  fill.lane_use =
      static_cast<double>(group_threads) / static_cast<double>(round_up(group_threads, width));
  fill.grid_lane_use = fill.lane_use * in_grid;
  return fill;
}

std::vector<Extent> whole_wave_sizes(Grid grid, Extent current, const GroupShape& shape,
                                     std::uint32_t width, const Limits& limits) {
  const auto most = std::min<std::uint64_t>({limits.max_group_threads, most_suggested_threads,
                                             std::uint64_t{width} * limits.max_group_waves});
  const auto along = [&](std::size_t axis) {
    return lengths_along(axis, grid, current, shape, limits);
  };
  const std::array lengths{along(0), along(1), along(2)};
  std::vector<std::pair<double, Extent>> ranked;
  for (const std::uint32_t x : lengths[0]) {
    for (const std::uint32_t y : lengths[1]) {
      for (const std::uint32_t z : lengths[2]) {
        const Extent size(x, y, z);
        if (size.volume() <= most && size.volume() % width == 0 && keeps_ties(size, shape))
          ranked.emplace_back(cost_of(size, grid, current, width), size);
      }
    }
  }
  std::ranges::stable_sort(ranked, {}, &std::pair<double, Extent>::first);
  std::vector<Extent> sizes;
  std::set<std::uint64_t> doublings;
  for (const auto& [cost, size] : ranked) {
    if (doublings.insert(std::bit_floor(size.volume())).second) sizes.push_back(size);
  }
  return sizes;
}

}  // namespace wavegrid::geometry
