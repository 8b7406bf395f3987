#include "support/half.hpp"

#include <cmath>
#include <limits>

namespace wavegrid {

double from_half(unsigned bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const unsigned fraction = bits & 1023;
  double size = std::ldexp(exponent == 0 ? 2 * fraction : fraction + 1024, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? std::numeric_limits<double>::infinity() : std::nan("");
  return (bits & 0x8000) != 0 ? -size : size;
}

std::uint16_t to_half(double value) {
  const double size = std::abs(value);
  unsigned bits = half_infinity;
  if (std::isnan(value)) {
    bits |= 0x200;
  } else if (size < 65520) {
    const int exponent = size < 0x1p-14 ? -14 : std::ilogb(size);
    // A fraction that rounds up to the next power of two carries into the exponent.
    bits = static_cast<unsigned>((exponent + 14) * 1024L +
                                 std::lrint(std::ldexp(size, 10 - exponent)));
  }
  return static_cast<std::uint16_t>(bits | (std::signbit(value) ? 0x8000U : 0U));
}

}  // namespace wavegrid
