#include <wavegrid/grid.hpp>

#include "support/arithmetic.hpp"
#include "support/fail.hpp"

namespace wavegrid {

std::uint32_t detail::checked_axis(std::uint64_t value) {
  if (value > max_uint32) {
    fail("a size of {} is over the limit of {} on one axis; spread it over two", value, max_uint32);
  }
  return static_cast<std::uint32_t>(value);
}

std::uint32_t detail::checked_axis(std::int64_t value) {
  if (value < 0) fail("a size cannot be negative, and {} was given", value);
  return checked_axis(static_cast<std::uint64_t>(value));
}

std::uint64_t Extent::volume() const {
  return saturating_multiply(std::uint64_t{x} * y, z);
}

std::string to_string(const Extent& extent) {
  return text("{}x{}x{}", extent.x, extent.y, extent.z);
}

}  // namespace wavegrid
