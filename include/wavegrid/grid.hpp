#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>

#include <wavegrid/export.hpp>

namespace wavegrid {

namespace detail {
WAVEGRID_API std::uint32_t checked_axis(std::int64_t value);
WAVEGRID_API std::uint32_t checked_axis(std::uint64_t value);

template <std::integral T>
std::uint32_t axis(T value) {
  using Wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
  return checked_axis(static_cast<Wide>(value));
}
}  // namespace detail

/// A size in one to three dimensions. It takes any integer type, and throws unless every axis is
/// between 0 and 2^32 - 1.
struct Extent {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;

  Extent() = default;
  template <std::integral X, std::integral Y = int, std::integral Z = int>
  Extent(X size_x, Y size_y = 1, Z size_z = 1)
      : x(detail::axis(size_x)), y(detail::axis(size_y)), z(detail::axis(size_z)) {}

  std::uint32_t& operator[](std::size_t axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  std::uint32_t operator[](std::size_t axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

  /// x * y * z, or 2^64 - 1 where that does not fit.
  WAVEGRID_API std::uint64_t volume() const;

  bool operator==(const Extent&) const = default;
};

/// Such as "16x16x1".
WAVEGRID_API std::string to_string(const Extent& extent);

/// Launches whole groups, as vkCmdDispatch, CUDA and Metal's dispatchThreadgroups do.
struct Groups {
  Extent count;
  /// How many counts were given. It shapes a group size that the kernel leaves open, which must not
  /// change with the counts themselves, since the caller has divided by it.
  std::uint32_t rank = 3;

  explicit Groups(Extent extent) : count(extent) {}
  template <std::integral... Counts>
    requires(sizeof...(Counts) >= 1 && sizeof...(Counts) <= 3)
  explicit Groups(Counts... counts) : count(counts...), rank(sizeof...(Counts)) {}
};

/// Launches exactly these threads, as Metal's dispatchThreads does: edge groups are smaller.
struct Threads {
  Extent count;

  explicit Threads(Extent extent) : count(extent) {}
  template <std::integral X, std::integral Y = int, std::integral Z = int>
  explicit Threads(X x, Y y = 1, Z z = 1) : count(x, y, z) {}
};

/// Either kind of grid. It cannot be made from bare numbers: a grid always says its unit.
struct Grid {
  enum class Unit { groups, threads };

  Unit unit;
  Extent count;
  std::uint32_t rank = 3;  ///< See Groups.

  Grid(Groups groups) : unit(Unit::groups), count(groups.count), rank(groups.rank) {}
  Grid(Threads threads) : unit(Unit::threads), count(threads.count) {}

  bool empty() const { return count.x == 0 || count.y == 0 || count.z == 0; }
};

/// The threads in one group, or nothing to leave the choice to the kernel or to wavegrid.
struct GroupSize : std::optional<Extent> {
  GroupSize() = default;
  GroupSize(Extent extent) : std::optional<Extent>(extent) {}
  template <std::integral X, std::integral Y = int, std::integral Z = int>
  GroupSize(X x, Y y = 1, Z z = 1) : std::optional<Extent>(Extent(x, y, z)) {}
};

}  // namespace wavegrid
