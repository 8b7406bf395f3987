// The arithmetic that has vector instructions.
#include <type_traits>

#include "engine/ops/handlers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/ops/vector_arithmetic.cpp"
#include <hwy/foreach_target.h>
// The rest must follow foreach_target.h.
#include "engine/ops/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace wavegrid::engine::HWY_NAMESPACE {
namespace {

template <class T, class F>
void unary(const Step& step, Frame& frame) {
  const Column a = frame.operand(step, 0);
  produce<T>(step, frame, a.varying, [&](size_t chunk, size_t lane) HWY_ATTR {
    return F()(load(Tag<T>(), a, chunk, lane));
  });
}

template <class T, class F>
void binary(const Step& step, Frame& frame) {
  const Column a = frame.operand(step, 0);
  const Column b = frame.operand(step, 1);
  produce<T>(step, frame, a.varying | b.varying, [&](size_t chunk, size_t lane) HWY_ATTR {
    return F()(load(Tag<T>(), a, chunk, lane), load(Tag<T>(), b, chunk, lane));
  });
}

template <class T, class F>
void ternary(const Step& step, Frame& frame) {
  const Column a = frame.operand(step, 0);
  const Column b = frame.operand(step, 1);
  const Column c = frame.operand(step, 2);
  const Tag<T> d;
  produce<T>(
      step, frame, a.varying | b.varying | c.varying, [&](size_t chunk, size_t lane) HWY_ATTR {
        return F()(load(d, a, chunk, lane), load(d, b, chunk, lane), load(d, c, chunk, lane));
      });
}

template <class T, class F>
void compare(const Step& step, Frame& frame) {
  const Column a = frame.operand(step, 0);
  const Column b = frame.operand(step, 1);
  const Tag<T> d;
  frame.result(step).varying = a.varying | b.varying;
  const Column result = frame.result(step);
  const auto bits_in = [&](size_t chunk) HWY_ATTR {
    uint64_t bits = 0;
    HWY_UNROLL(8)
    for (size_t lane = 0; lane < chunk_lanes; lane += vector_lanes<T>) {
      bits |= hn::BitsFromMask(d, F()(load(d, a, chunk, lane), load(d, b, chunk, lane))) << lane;
    }
    return static_cast<std::uint16_t>(bits);
  };
  if (result.varying == 0) {
    result.bit_word(0) = bits_in(0) != 0 ? ~uint64_t{0} : 0;
    return;
  }
  for_each_chunk(frame, Column::all,
                 [&](size_t chunk) HWY_ATTR { result.bit_chunk(chunk) = bits_in(chunk); });
}

template <class T>
HWY_INLINE void copy_from(const Column& a, const Step& step, Frame& frame) {
  produce<T>(step, frame, a.varying,
             [&](size_t chunk, size_t lane) HWY_ATTR { return load(Tag<T>(), a, chunk, lane); });
}

template <class T>
void copy(const Step& step, Frame& frame) {
  copy_from<T>(frame.operand(step, 0), step, frame);
}

template <class T>
void select(const Step& step, Frame& frame) {
  const Column condition = frame.operand(step, 0);
  const Column a = frame.operand(step, 1);
  const Column b = frame.operand(step, 2);
  if (condition.varying == 0) return copy_from<T>(condition.bit_word(0) != 0 ? a : b, step, frame);
  const Tag<T> d;
  produce<T>(step, frame, Column::all, [&](size_t chunk, size_t lane) HWY_ATTR {
    return hn::IfThenElse(mask_of(d, uint32_t{condition.bit_chunk(chunk)} >> lane),
                          load(d, a, chunk, lane), load(d, b, chunk, lane));
  });
}

template <class T>
void merge(const Step& step, Frame& frame) {
  const Column from = frame.operand(step, 0);
  Column& result = frame.result(step);
  const Tag<T> d;
  if (result.varying == 0) {
    if (from.varying == 0 && from.get<T>(0) == result.get<T>(0)) return;
    const auto everywhere = load(d, result, 0, 0);
    T* const out = result.make_varying<T>();
    for (size_t lane = chunk_lanes, end = frame.lane_count; lane < end; lane += vector_lanes<T>) {
      hn::Store(everywhere, d, out + lane);
    }
  }
  const Column old = result;
  produce<T>(step, frame, Column::all, [&](size_t chunk, size_t lane) HWY_ATTR {
    return hn::IfThenElse(mask_of(d, frame.active.chunk(chunk) >> lane), load(d, from, chunk, lane),
                          load(d, old, chunk, lane));
  });
}

void offset(const Step& step, Frame& frame) {
  const Column base = frame.operand(step, 0);
  const Column index = frame.operand(step, 1);
  const Tag<uint32_t> d;
  const auto stride = hn::Set(d, step.immediate.as<Indexing>().stride);
  const auto last = hn::Set(d, step.immediate.as<Indexing>().last);
  produce<uint32_t>(
      step, frame, base.varying | index.varying, [&](size_t chunk, size_t lane) HWY_ATTR {
        const auto at = load(d, index, chunk, lane);
        const auto sum = hn::SaturatedAdd(load(d, base, chunk, lane), hn::Mul(at, stride));
        return hn::IfThenElse(hn::Gt(at, last), hn::Set(d, out_of_bounds), sum);
      });
}

void join(const Step& step, Frame& frame) {
  const Column low = frame.operand(step, 0);
  const Column high = frame.operand(step, 1);
  const Tag<uint64_t> d;
  const hn::Rebind<uint32_t, Tag<uint64_t>> narrow;
  produce<uint64_t>(
      step, frame, low.varying | high.varying, [&](size_t chunk, size_t lane) HWY_ATTR {
        return hn::Or(hn::PromoteTo(d, load(narrow, low, chunk, lane)),
                      hn::ShiftLeft<32>(hn::PromoteTo(d, load(narrow, high, chunk, lane))));
      });
}

template <bool high>
void split(const Step& step, Frame& frame) {
  const Column a = frame.operand(step, 0);
  const Tag<uint32_t> d;
  produce<uint32_t>(step, frame, a.varying, [&](size_t chunk, size_t lane) HWY_ATTR {
    const auto* words = reinterpret_cast<const uint32_t*>(a.at<uint64_t>(chunk) + lane);
    const auto first = hn::Load(d, words);
    const auto second = hn::Load(d, words + vector_lanes<uint32_t>);
    return high ? hn::ConcatOdd(d, second, first) : hn::ConcatEven(d, second, first);
  });
}

// A function object for each instruction. `d` describes the operands' vectors.
#define WAVEGRID_FUNCTION(name, parameters, expression) \
  struct name {                                         \
    template <class V>                                  \
    HWY_INLINE auto operator() parameters const {       \
      [[maybe_unused]] const hn::DFromV<V> d;           \
      return expression;                                \
    }                                                   \
  }

template <class V>
HWY_INLINE V shift_count(V count) {
  using T = hn::TFromV<V>;
  return hn::And(count, hn::Set(hn::DFromV<V>(), static_cast<T>(8 * sizeof(T) - 1)));
}

/// Division by zero gives zero. Highway's takes neither that nor the least integer over -1.
template <class V>
HWY_INLINE V quotient(V a, V b) {
  const hn::DFromV<V> d;
  auto special = hn::Eq(b, hn::Zero(d));
  if constexpr (std::is_signed_v<hn::TFromV<V>>)
    special = hn::Or(special, hn::Eq(b, hn::Set(d, -1)));
  return hn::IfThenElse(special, hn::Mul(a, b),
                        hn::Div(a, hn::IfThenElse(special, hn::Set(d, 1), b)));
}

HWY_INLINE hn::Vec<Floats> rounded_to_halves(hn::Vec<Floats> floats) {
#if HWY_TARGET <= HWY_AVX2
  return hn::PromoteTo(Floats(), hn::DemoteTo(hn::Rebind<hwy::float16_t, Words>(), floats));
#else
  return from_halves(to_halves(floats));
#endif
}

WAVEGRID_FUNCTION(Add, (V a, V b), hn::Add(a, b));
WAVEGRID_FUNCTION(Sub, (V a, V b), hn::Sub(a, b));
WAVEGRID_FUNCTION(Mul, (V a, V b), hn::Mul(a, b));
WAVEGRID_FUNCTION(Div, (V a, V b), hn::Div(a, b));
WAVEGRID_FUNCTION(MulThenAdd, (V a, V b, V c), hn::Add(hn::Mul(a, b), c));
WAVEGRID_FUNCTION(Fma, (V a, V b, V c), hn::MulAdd(a, b, c));
WAVEGRID_FUNCTION(Quotient, (V a, V b), quotient(a, b));
WAVEGRID_FUNCTION(Remainder, (V a, V b), hn::Sub(a, hn::Mul(quotient(a, b), b)));
WAVEGRID_FUNCTION(MulHigh, (V a, V b), hn::MulHigh(a, b));
WAVEGRID_FUNCTION(And, (V a, V b), hn::And(a, b));
WAVEGRID_FUNCTION(Or, (V a, V b), hn::Or(a, b));
WAVEGRID_FUNCTION(Xor, (V a, V b), hn::Xor(a, b));
WAVEGRID_FUNCTION(Shl, (V a, V b), hn::Shl(a, shift_count(b)));
WAVEGRID_FUNCTION(Shr, (V a, V b), hn::Shr(a, shift_count(b)));
WAVEGRID_FUNCTION(Min, (V a, V b), hn::Min(a, b));
WAVEGRID_FUNCTION(Max, (V a, V b), hn::Max(a, b));
WAVEGRID_FUNCTION(MinNumber, (V a, V b), hn::MinNumber(a, b));
WAVEGRID_FUNCTION(MaxNumber, (V a, V b), hn::MaxNumber(a, b));
WAVEGRID_FUNCTION(CountOnes, (V a), hn::PopulationCount(a));
WAVEGRID_FUNCTION(LeadingZeros, (V a), hn::LeadingZeroCount(a));
WAVEGRID_FUNCTION(ReverseBits, (V a), hn::ReverseBits(a));
WAVEGRID_FUNCTION(Eq, (V a, V b), hn::Eq(a, b));
WAVEGRID_FUNCTION(Ne, (V a, V b), hn::Ne(a, b));
WAVEGRID_FUNCTION(Lt, (V a, V b), hn::Lt(a, b));
WAVEGRID_FUNCTION(Le, (V a, V b), hn::Le(a, b));
WAVEGRID_FUNCTION(Sqrt, (V a), hn::Sqrt(a));
WAVEGRID_FUNCTION(Floor, (V a), hn::Floor(a));
WAVEGRID_FUNCTION(Ceil, (V a), hn::Ceil(a));
WAVEGRID_FUNCTION(Trunc, (V a), hn::Trunc(a));
WAVEGRID_FUNCTION(RoundEven, (V a), hn::Round(a));
WAVEGRID_FUNCTION(ToFloat, (V a), hn::ConvertTo(hn::RebindToFloat<decltype(d)>(), a));
// These two saturate, and turn NaN into 0, as GPUs do.
WAVEGRID_FUNCTION(ToUnsigned, (V a),
                  hn::ConvertTo(hn::RebindToUnsigned<decltype(d)>(),
                                hn::IfThenZeroElse(hn::IsNaN(a), a)));
WAVEGRID_FUNCTION(ToSigned, (V a),
                  hn::ConvertTo(hn::RebindToSigned<decltype(d)>(),
                                hn::IfThenZeroElse(hn::IsNaN(a), a)));
WAVEGRID_FUNCTION(FromHalf, (V a), from_halves(a));
WAVEGRID_FUNCTION(ToHalf, (V a), to_halves(a));
WAVEGRID_FUNCTION(RoundToHalf, (V a), rounded_to_halves(a));
#undef WAVEGRID_FUNCTION

template <class U>
Handler of_size(Op op) {
  using S = hwy::MakeSigned<U>;
  using F = hwy::MakeFloat<U>;
  switch (op) {
    case Op::copy: return copy<U>;
    case Op::merge: return merge<U>;
    case Op::select: return select<U>;
    case Op::add: return binary<U, Add>;
    case Op::sub: return binary<U, Sub>;
    case Op::mul: return binary<U, Mul>;
    case Op::mul_add: return ternary<U, MulThenAdd>;
    case Op::mul_high: return binary<U, MulHigh>;
    case Op::udiv: return binary<U, Quotient>;
    case Op::urem: return binary<U, Remainder>;
    case Op::sdiv: return binary<S, Quotient>;
    case Op::bit_and: return binary<U, And>;
    case Op::bit_or: return binary<U, Or>;
    case Op::bit_xor: return binary<U, Xor>;
    case Op::shl: return binary<U, Shl>;
    case Op::shr: return binary<U, Shr>;
    case Op::sar: return binary<S, Shr>;
    case Op::umin: return binary<U, Min>;
    case Op::umax: return binary<U, Max>;
    case Op::smin: return binary<S, Min>;
    case Op::smax: return binary<S, Max>;
    case Op::count_ones: return unary<U, CountOnes>;
    case Op::leading_zeros: return unary<U, LeadingZeros>;
    case Op::reverse_bits: return unary<U, ReverseBits>;
    case Op::eq: return compare<U, Eq>;
    case Op::ne: return compare<U, Ne>;
    case Op::ult: return compare<U, Lt>;
    case Op::ule: return compare<U, Le>;
    case Op::slt: return compare<S, Lt>;
    case Op::sle: return compare<S, Le>;
    case Op::fadd: return binary<F, Add>;
    case Op::fsub: return binary<F, Sub>;
    case Op::fmul: return binary<F, Mul>;
    case Op::fdiv: return binary<F, Div>;
    case Op::fma: return ternary<F, Fma>;
    case Op::fmul_add: return ternary<F, MulThenAdd>;
    case Op::fmin: return binary<F, MinNumber>;
    case Op::fmax: return binary<F, MaxNumber>;
    case Op::sqrt: return unary<F, Sqrt>;
    case Op::floor: return unary<F, Floor>;
    case Op::ceil: return unary<F, Ceil>;
    case Op::trunc: return unary<F, Trunc>;
    case Op::round_even: return unary<F, RoundEven>;
    case Op::feq: return compare<F, Eq>;
    case Op::flt: return compare<F, Lt>;
    case Op::fle: return compare<F, Le>;
    case Op::unsigned_to_float: return unary<U, ToFloat>;
    case Op::signed_to_float: return unary<S, ToFloat>;
    case Op::float_to_unsigned: return unary<F, ToUnsigned>;
    case Op::float_to_signed: return unary<F, ToSigned>;
    default: return nullptr;
  }
}

Handler arithmetic(const Variant& variant) {
  switch (variant.op) {
    case Op::offset: return offset;
    case Op::join: return join;
    case Op::low: return split<false>;
    case Op::high: return split<true>;
    case Op::half_to_float: return unary<uint32_t, FromHalf>;
    case Op::float_to_half: return unary<float, ToHalf>;
    case Op::round_to_half: return unary<float, RoundToHalf>;
    default: break;
  }
  if (variant.kind == Kind::bit) return nullptr;
  return variant.is_wide() ? of_size<uint64_t>(variant.op) : of_size<uint32_t>(variant.op);
}

}  // namespace
}  // namespace wavegrid::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wavegrid::engine {

HWY_EXPORT(arithmetic);

Handler vector_arithmetic_handler(const Variant& variant) {
  return HWY_DYNAMIC_DISPATCH(arithmetic)(variant);
}

}  // namespace wavegrid::engine
#endif
