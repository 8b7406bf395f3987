// Rounding and products that cannot overflow.
#pragma once

#include <cstdint>
#include <limits>

namespace wavegrid {

inline constexpr std::uint64_t max_uint64 = std::numeric_limits<std::uint64_t>::max();
inline constexpr std::uint32_t max_uint32 = std::numeric_limits<std::uint32_t>::max();

constexpr std::uint64_t saturating_multiply(std::uint64_t a, std::uint64_t b) {
  return b != 0 && a > max_uint64 / b ? max_uint64 : a * b;
}

constexpr std::uint64_t saturating_add(std::uint64_t a, std::uint64_t b) {
  return a > max_uint64 - b ? max_uint64 : a + b;
}

constexpr std::uint64_t divide_up(std::uint64_t value, std::uint64_t divisor) {
  return value / divisor + (value % divisor != 0 ? 1 : 0);
}

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t multiple) {
  return saturating_multiply(divide_up(value, multiple), multiple);
}

}  // namespace wavegrid
