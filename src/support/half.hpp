// 16-bit floats, as their bits.
#pragma once

#include <cstdint>

namespace wavegrid {

inline constexpr unsigned half_infinity = 0x7c00;

double from_half(unsigned bits);
/// Rounds to nearest, ties to even.
std::uint16_t to_half(double value);

}  // namespace wavegrid
