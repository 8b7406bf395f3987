// Float arithmetic, matrices and conversions. Nothing is contracted or reordered, and denormals are
// kept, so each result is the one that IEEE 754 gives.
#include <limits>

#include "engine/translate/translator.hpp"

namespace wavegrid::engine {
namespace {

using enum spv::Op;
using std::size_t;
using std::uint32_t;

/// `count` elements of a matrix, which is held column by column.
Reals slice(const Reals& matrix, size_t first, size_t step, size_t count) {
  Reals part;
  for (size_t i = 0; i < count; ++i) part.push_back(matrix.at(first + i * step));
  return part;
}

}  // namespace

Value Translator::converted(const Instruction& instruction, size_t component) {
  Builder& build = build_;
  const uint32_t from = type_of(instruction, 0).bits;
  const uint32_t to = result_type(instruction).bits;
  const bool is_signed = instruction.op == OpConvertSToF || instruction.op == OpConvertFToS;
  if (instruction.op == OpConvertSToF || instruction.op == OpConvertUToF) {
    const Value value = resized(build, scalar(instruction, 0, component), from,
                                from == 64 || to == 64 ? 64 : 32, is_signed);
    if (from == 64 && to != 64) {
      return Real(build, build.emit(Op::wide_to_float, {value}, Immediate(is_signed))).store(to);
    }
    return Real(build, build(is_signed ? Op::signed_to_float : Op::unsigned_to_float, value))
        .store(to);
  }

  Value value = real(instruction, 0, component).value();
  const auto as_double = [&] { return from == 64 ? value : build(Op::float_to_double, value); };
  if (instruction.op == OpFConvert) {
    if (to == 64) return as_double();
    if (to == 32) return from == 64 ? build(Op::double_to_float, value) : value;
    const uint32_t rounding =
        index_.decoration(instruction.result, spv::Decoration::FPRoundingMode).value_or(0);
    if (from != 64 && rounding == 0) return build(Op::float_to_half, value);
    return build.emit(Op::double_to_half, {as_double()},
                      Immediate(static_cast<Rounding>(rounding)));
  }
  const uint32_t held = from == 64 || to == 64 ? 64 : 32;
  value = build(is_signed ? Op::float_to_signed : Op::float_to_unsigned,
                held == 64 ? as_double() : value);
  if (to == 32 && held == 64) {  // saturates, as from a float
    value = is_signed
                ? build(Op::smax, build(Op::smin, value, 0x7fffffff), ~std::uint64_t{0x7fffffff})
                : build(Op::umin, value, 0xffffffff);
  }
  return resized(build, value, held, to, false);
}

Translator::Outcome Translator::floats(const Instruction& instruction) {
  const auto in = [&](size_t at, size_t i) { return real(instruction, at, i); };
  const auto binary = [&](Op op) {
    return each_real(instruction, [&](size_t i) { return in(0, i).apply(op, in(1, i)); });
  };
  /// An unordered comparison is the negation of the opposite ordered one.
  const auto compare = [&](Op op, size_t a, bool negates) {
    return each(instruction, [&](size_t i) {
      const Value holds = in(a, i).apply(op, in(1 - a, i)).value();
      return negates ? build_.negated(holds) : holds;
    });
  };
  const auto product = [&](size_t rows, size_t inner) {
    const Reals a = reals(instruction, 0);
    const Reals b = reals(instruction, 1);
    return each_real(instruction, [&](size_t i) {
      return dot(slice(a, i % rows, rows, inner), slice(b, i / rows * inner, 1, inner));
    });
  };

  switch (instruction.op) {
    case OpFAdd: return binary(Op::fadd);
    case OpFSub: return binary(Op::fsub);
    case OpFMul:
    case OpVectorTimesScalar:
    case OpMatrixTimesScalar: return binary(Op::fmul);
    case OpFDiv: return binary(Op::fdiv);
    case OpFRem:
    case OpFMod:
      return each_real(instruction, [&](size_t i) {
        const Real times =
            (in(0, i) / in(1, i)).apply(instruction.op == OpFRem ? Op::trunc : Op::floor);
        return in(0, i) - in(1, i) * times;
      });
    case OpFNegate:
      return each(instruction, [&](size_t i) {
        return build_(Op::bit_xor, scalar(instruction, 0, i),
                      std::uint64_t{1} << (result_type(instruction).bits - 1));
      });
    case OpDot:
    case OpVectorTimesMatrix: return product(1, type_of(instruction, 0).length);
    case OpMatrixTimesVector:
    case OpMatrixTimesMatrix:
      return product(type_of(instruction, 0).inner().length, type_of(instruction, 0).length);
    case OpOuterProduct: return product(type_of(instruction, 0).length, 1);
    case OpFOrdEqual: return compare(Op::feq, 0, false);
    case OpFUnordNotEqual: return compare(Op::feq, 0, true);
    case OpFOrdLessThan: return compare(Op::flt, 0, false);
    case OpFOrdGreaterThan: return compare(Op::flt, 1, false);
    case OpFOrdLessThanEqual: return compare(Op::fle, 0, false);
    case OpFOrdGreaterThanEqual: return compare(Op::fle, 1, false);
    case OpFUnordLessThan: return compare(Op::fle, 1, true);
    case OpFUnordGreaterThan: return compare(Op::fle, 0, true);
    case OpFUnordLessThanEqual: return compare(Op::flt, 1, true);
    case OpFUnordGreaterThanEqual: return compare(Op::flt, 0, true);
    case OpFOrdNotEqual:
    case OpFUnordEqual:
      return each(instruction, [&](size_t i) {
        const Value apart = build_(Op::either, in(0, i) < in(1, i), in(1, i) < in(0, i));
        return instruction.op == OpFOrdNotEqual ? apart : build_.negated(apart);
      });
    case OpIsNan:
      return each(instruction, [&](size_t i) {
        return build_.negated(in(0, i).apply(Op::feq, in(0, i)).value());
      });
    case OpIsInf:
      return each(instruction, [&](size_t i) {
        const Real size = in(0, i).magnitude();
        return size.apply(Op::feq, size(std::numeric_limits<double>::infinity())).value();
      });
    case OpQuantizeToF16:
      return each_real(instruction, [&](size_t i) {
        const Real half = in(0, i).apply(Op::round_to_half);
        return (half * half(0)).where(half.magnitude() < half(0x1p-14), half);
      });
    case OpConvertFToU:
    case OpConvertFToS:
    case OpConvertSToF:
    case OpConvertUToF:
    case OpFConvert: return each(instruction, [&](size_t i) { return converted(instruction, i); });
    default: return std::nullopt;
  }
}

}  // namespace wavegrid::engine
