// The arithmetic that is done a lane at a time, and logic on bits, 64 lanes at a time.
#include <algorithm>
#include <cmath>
#include <functional>

#include "engine/ops/frame.hpp"
#include "engine/ops/handlers.hpp"
#include "support/half.hpp"

namespace wavegrid::engine {
namespace {

using std::size_t;
using std::uint32_t;
using std::uint64_t;

template <class T, class Function>
void map(const Step& step, Frame& frame, const Function& function) {
  const Column a = frame.operand(step, 0);
  frame.each_lane(step, a.varying, [&](size_t lane) { return function(a.get<T>(lane)); });
}

template <class T>
using MathFunction = T (*)(T, T);

template <class T>
MathFunction<T> function_for(Math name) {
#define WAVEGRID_UNARY(name) \
  case Math::name: return [](T x, T) { return std::name(x); }
  switch (name) {
    WAVEGRID_UNARY(sin);
    WAVEGRID_UNARY(cos);
    WAVEGRID_UNARY(tan);
    WAVEGRID_UNARY(asin);
    WAVEGRID_UNARY(acos);
    WAVEGRID_UNARY(atan);
    WAVEGRID_UNARY(sinh);
    WAVEGRID_UNARY(cosh);
    WAVEGRID_UNARY(tanh);
    WAVEGRID_UNARY(asinh);
    WAVEGRID_UNARY(acosh);
    WAVEGRID_UNARY(atanh);
    WAVEGRID_UNARY(exp);
    WAVEGRID_UNARY(log);
    WAVEGRID_UNARY(exp2);
    WAVEGRID_UNARY(log2);
    case Math::atan2: return [](T y, T x) { return std::atan2(y, x); };
    case Math::pow: break;
  }
#undef WAVEGRID_UNARY
  return [](T x, T y) { return std::pow(x, y); };
}

template <class T>
void math(const Step& step, Frame& frame) {
  const MathFunction<T> function = function_for<T>(step.immediate.as<Math>());
  const Column a = frame.operand(step, 0);
  const Column b = frame.operand(step, 1);
  frame.each_lane(step, a.varying | b.varying,
                  [&](size_t lane) { return function(a.get<T>(lane), b.get<T>(lane)); });
}

template <class T>
void ldexp(const Step& step, Frame& frame) {
  const Column a = frame.operand(step, 0);
  const Column b = frame.operand(step, 1);
  frame.each_lane(step, a.varying | b.varying, [&](size_t lane) {
    return std::ldexp(a.get<T>(lane), b.get<std::int32_t>(lane));
  });
}

template <class T>
void mantissa(const Step& step, Frame& frame) {
  map<T>(step, frame, [](T x) {
    int unused = 0;
    return std::frexp(x, &unused);
  });
}

template <class T>
void exponent(const Step& step, Frame& frame) {
  map<T>(step, frame, [](T x) { return std::isfinite(x) && x != 0 ? std::ilogb(x) + 1 : 0; });
}

template <class From, class To>
void convert(const Step& step, Frame& frame) {
  map<From>(step, frame, [](From x) { return static_cast<To>(x); });
}

uint32_t round_to_half(double value, Rounding rounding) {
  const uint32_t nearest = to_half(value);
  const double got = from_half(nearest);
  if (rounding == Rounding::nearest_even || got == value || std::isnan(value)) return nearest;
  // Halves of one sign are in the order of their bits.
  const bool outward = rounding == (value > 0 ? Rounding::up : Rounding::down);
  const bool went_outward = std::abs(got) > std::abs(value);
  return outward == went_outward ? nearest : outward ? nearest + 1 : nearest - 1;
}

void double_to_half(const Step& step, Frame& frame) {
  map<double>(step, frame,
              [&](double x) { return round_to_half(x, step.immediate.as<Rounding>()); });
}

template <class Compute>
void each_word(const Step& step, Frame& frame, size_t varying, const Compute& compute) {
  frame.result(step).varying = varying;
  const Column result = frame.result(step);
  const size_t end = varying != 0 ? frame.active.word_count() : 1;
  for (size_t word = 0; word < end; ++word) result.bit_word(word) = compute(word);
}

template <class Function>
void logic(const Step& step, Frame& frame) {
  const Column a = frame.operand(step, 0);
  const Column b = frame.operand(step, 1);
  each_word(step, frame, a.varying | b.varying,
            [&](size_t word) { return Function()(a.bit_word(word), b.bit_word(word)); });
}

void copy_bits(const Step& step, Frame& frame) {
  const Column a = frame.operand(step, 0);
  each_word(step, frame, a.varying, [&](size_t word) { return a.bit_word(word); });
}

void merge_bits(const Step& step, Frame& frame) {
  const Column from = frame.operand(step, 0);
  const Column old = frame.result(step);
  if ((from.varying | old.varying) == 0 && from.bit_word(0) == old.bit_word(0)) return;
  auto* const out = frame.result(step).make_varying<uint64_t>();
  // Backwards, since a uniform column is read from its first word.
  for (size_t word = (frame.lane_count + 63) / 64; word-- > 0;) {
    const uint64_t active = frame.active.words[word];
    out[word] = (from.bit_word(word) & active) | (old.bit_word(word) & ~active);
  }
}

}  // namespace

Handler scalar_arithmetic_handler(const Variant& variant) {
  const bool wide = variant.is_wide();
  switch (variant.op) {
    case Op::math: return wide ? math<double> : math<float>;
    case Op::ldexp: return wide ? ldexp<double> : ldexp<float>;
    case Op::mantissa: return wide ? mantissa<double> : mantissa<float>;
    case Op::exponent: return wide ? exponent<double> : exponent<float>;
    case Op::wide_to_float:
      return variant.immediate.as<bool>() ? convert<std::int64_t, float> : convert<uint64_t, float>;
    case Op::float_to_double: return convert<float, double>;
    case Op::double_to_float: return convert<double, float>;
    case Op::double_to_half: return double_to_half;
    case Op::both: return logic<std::bit_and<>>;
    case Op::either: return logic<std::bit_or<>>;
    case Op::differ: return logic<std::bit_xor<>>;
    case Op::copy: return copy_bits;
    case Op::merge: return merge_bits;
    default: return nullptr;
  }
}

}  // namespace wavegrid::engine
