// Choosing and checking the size of a group and the width of its waves.
#pragma once

#include <array>
#include <cstdint>

#include <wavegrid/device_info.hpp>
#include <wavegrid/grid.hpp>

namespace wavegrid::geometry {

/// What a kernel says of its group size.
struct GroupShape {
  static constexpr int fixed = -1;

  Extent size;  ///< Counts only along fixed axes.
  /// `fixed`, or the first axis that takes its size from the same constant.
  std::array<int, 3> source = {fixed, fixed, fixed};

  bool is_open(std::size_t axis) const { return source.at(axis) != fixed; }
  bool is_open() const { return is_open(0) || is_open(1) || is_open(2); }
};

/// Spreads up to `threads` over the open axes along which `grid` extends: 256 become 256, 16x16 or
/// 8x8x4. Open axes get powers of two, so the group is a whole number of waves where it can be.
Extent choose_group_size(const GroupShape& shape, Extent grid, std::uint32_t threads,
                         Extent max_size);

/// Throws unless the kernel can take `size`.
void check_against_shape(Extent size, const GroupShape& shape);

/// The most threads that a pipeline for groups of `size` is built for: `promise` unless that is 0.
/// Throws if the group has more.
std::uint32_t keep_promise(Extent size, std::uint32_t promise);

/// Throws unless the device can run groups of `size`.
void check_against_limits(Extent size, const Limits& limits);

/// The width that groups of `threads` run at: `pinned` unless that is 0. Throws if the device
/// cannot give it.
std::uint32_t choose_width(std::uint32_t pinned, std::uint64_t threads, const Limits& limits);

}  // namespace wavegrid::geometry
