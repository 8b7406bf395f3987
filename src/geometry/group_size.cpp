#include "geometry/group_size.hpp"

#include <algorithm>
#include <bit>

#include "support/arithmetic.hpp"
#include "support/fail.hpp"

namespace wavegrid::geometry {
namespace {

bool within(Extent size, Extent max_size) {
  return size.x <= max_size.x && size.y <= max_size.y && size.z <= max_size.z;
}

}  // namespace

Extent choose_group_size(const GroupShape& shape, Extent grid, std::uint32_t threads,
                         Extent max_size) {
  Extent size = shape.size;
  std::array<bool, 3> grows{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!shape.is_open(axis)) continue;
    size[axis] = 1;
    if (grid[axis] > 1) grows.at(static_cast<std::size_t>(shape.source[axis])) = true;
  }
  for (std::size_t axis = 0; axis < 3 && grows == std::array<bool, 3>{}; ++axis) {
    grows[axis] = shape.is_open(axis);
  }
  for (bool grew = true; grew;) {
    grew = false;
    for (std::size_t source = 0; source < 3; ++source) {
      if (!grows[source]) continue;
      Extent doubled = size;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        if (shape.source[axis] == static_cast<int>(source)) doubled[axis] *= 2;
      }
      if (doubled.volume() > threads || !within(doubled, max_size)) continue;
      size = doubled;
      grew = true;
    }
  }
  return size;
}

void check_against_shape(Extent size, const GroupShape& shape) {
  if (size.volume() == 0) fail("a group of {} has no threads; give 1 or more", to_string(size));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!shape.is_open(axis)) {
      if (size[axis] == shape.size[axis]) continue;
      fail(
          "a group of {} was asked for, but the kernel fixes its size along {} at {}. To leave it "
          "open, size it by an `extern static const uint` in Slang or `local_size_{}_id` in GLSL",
          to_string(size), "xyz"[axis], shape.size[axis], "xyz"[axis]);
    }
    const auto source = static_cast<std::size_t>(shape.source[axis]);
    if (size[axis] != size[source]) {
      fail("a group of {} was asked for, but one constant sizes both {} and {}; make them equal",
           to_string(size), "xyz"[source], "xyz"[axis]);
    }
  }
}

std::uint32_t keep_promise(Extent size, std::uint32_t promise) {
  if (promise == 0)
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(size.volume(), max_uint32));
  if (size.volume() <= promise) return promise;
  fail(
      "a group of {} has {} threads, and the kernel promises at most {}; use a smaller group, or "
      "raise max_group_threads",
      to_string(size), size.volume(), promise);
}

void check_against_limits(Extent size, const Limits& limits) {
  if (size.volume() > limits.max_group_threads) {
    fail("a group of {} has {} threads, and the device's limit is {}; use a smaller group",
         to_string(size), size.volume(), limits.max_group_threads);
  }
  if (!within(size, limits.max_group_size)) {
    fail("a group of {} is over the device's limit of {} along an axis; use another shape",
         to_string(size), to_string(limits.max_group_size));
  }
}

std::uint32_t choose_width(std::uint32_t pinned, std::uint64_t threads, const Limits& limits) {
  const auto waves = [&](std::uint32_t width) { return divide_up(threads, width); };
  if (pinned == 0) {
    std::uint32_t width = limits.width;
    while (width < limits.max_width && waves(width) > limits.max_group_waves) width *= 2;
    return width;
  }
  if (limits.min_width == limits.max_width) {
    if (pinned == limits.width) return pinned;
    fail("a wave width of {} was asked for, and the device runs only {}", pinned, limits.width);
  }
  if (!std::has_single_bit(pinned) || pinned < limits.min_width || pinned > limits.max_width) {
    fail("a wave width of {} was asked for, and the device runs powers of two from {} to {}",
         pinned, limits.min_width, limits.max_width);
  }
  if (waves(pinned) > limits.max_group_waves) {
    fail(
        "a group of {} threads has {} waves of {} lanes, and the device's limit is {} waves; use a "
        "smaller group or wider waves",
        threads, waves(pinned), pinned, limits.max_group_waves);
  }
  return pinned;
}

}  // namespace wavegrid::geometry
