#include "algorithm/key_range.hpp"

#include <cmath>
#include <limits>

#include "support/arithmetic.hpp"
#include "support/fail.hpp"

namespace wavegrid::algorithm {

KeyRange key_range(const Comparison& comparison, ScalarType type) {
  const std::uint64_t all = max_uint64 >> (64 - 8 * size_of(type));
  const std::uint64_t sign = all / 2 + 1;
  // Adding this to a key gives its place in the order, counting from 0.
  const std::uint64_t bias = is_float(type) || is_signed_integer(type) ? sign : 0;
  const auto place_of = [&](Number number) {
    std::uint64_t bits = 0;
    if (!number.store(type, reinterpret_cast<std::byte*>(&bits))) {
      fail("the value to compare with: {}", describe_misfit(number, type));
    }
    if (is_float(type) && (bits & sign) != 0) bits ^= sign - 1;
    return (bits + bias) & all;
  };
  const auto between = [&](std::uint64_t first, std::uint64_t last) {
    return KeyRange{.least = (first - bias) & all, .span = last - first};
  };
  const KeyRange nothing{.span = all, .outside = true};

  std::uint64_t lowest = 0;
  std::uint64_t highest = all;
  // The places of the keys that equal the value: two for zero, else one.
  std::uint64_t first = place_of(comparison.value);
  std::uint64_t last = first;
  using enum Comparison::Op;
  if (is_float(type)) {
    if (std::isnan(comparison.value.to_double()))
      return comparison.op == not_equal ? between(0, all) : nothing;
    lowest = place_of(-std::numeric_limits<double>::infinity());
    highest = place_of(std::numeric_limits<double>::infinity());
    if (first == place_of(-0.0) || first == place_of(0.0)) {
      first = place_of(-0.0);
      last = place_of(0.0);
    }
  }
  switch (comparison.op) {
    case less: return first == lowest ? nothing : between(lowest, first - 1);
    case less_equal: return between(lowest, last);
    case greater: return last == highest ? nothing : between(last + 1, highest);
    case greater_equal: return between(first, highest);
    case equal: return between(first, last);
    case not_equal:
      return {.least = between(first, last).least, .span = last - first, .outside = true};
  }
  fail("the comparison has no valid operator");
}

}  // namespace wavegrid::algorithm
