// What atomics and wave reductions do to two values, given as their bits.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "engine/code/op.hpp"

namespace wavegrid::engine {

/// For the ones that are not just for atomics. T is uint32 or uint64.
template <class T>
T combine(Combine how, T a, T b) {
  using Signed = std::make_signed_t<T>;
  using Float = std::conditional_t<sizeof(T) == 4, float, double>;
  const auto x = std::bit_cast<Float>(a);
  const auto y = std::bit_cast<Float>(b);
  switch (how) {
    case Combine::add: return a + b;
    case Combine::mul: return a * b;
    case Combine::umin: return std::min(a, b);
    case Combine::umax: return std::max(a, b);
    case Combine::smin: return static_cast<Signed>(a) < static_cast<Signed>(b) ? a : b;
    case Combine::smax: return static_cast<Signed>(a) > static_cast<Signed>(b) ? a : b;
    case Combine::bit_and: return a & b;
    case Combine::bit_or: return a | b;
    case Combine::bit_xor: return a ^ b;
    case Combine::fadd: return std::bit_cast<T>(x + y);
    case Combine::fmul: return std::bit_cast<T>(x * y);
    case Combine::fmin: return y < x || std::isnan(x) ? b : a;
    case Combine::fmax: return y > x || std::isnan(x) ? b : a;
    default: return b;
  }
}

}  // namespace wavegrid::engine
