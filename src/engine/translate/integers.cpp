// Integer arithmetic. What SPIR-V leaves undefined gets a harmless value: a division by zero gives
// 0, and a shift takes its count modulo the size.
#include <algorithm>

#include "engine/translate/translator.hpp"

namespace wavegrid::engine {
namespace {

using enum spv::Op;
using std::size_t;
using std::uint32_t;
using std::uint64_t;

uint32_t held_bits(uint32_t bits) {
  return std::max(bits, 32U);
}

/// With `floors` the result has the sign of `b`, else of `a`.
Value signed_remainder(Builder& build, Value a, Value b, bool floors) {
  const Value rest = build(Op::sub, a, build(Op::mul, build(Op::sdiv, a, b), b));
  if (!floors) return rest;
  const Value is_off =
      build(Op::both, build(Op::ne, rest, 0), build(Op::slt, build(Op::bit_xor, rest, b), 0));
  return build(Op::select, is_off, build(Op::add, rest, b), rest);
}

/// `count` ones, up to all of them.
Value ones(Builder& build, Value count, uint32_t bits) {
  const Value rest = build(Op::sub, build.like(count, held_bits(bits)), count);
  return build(Op::select, build(Op::eq, count, 0), count,
               build(Op::shr, build.like(count, ~uint64_t{0}), rest));
}

Value extract_field(Builder& build, Value base, Value offset, Value count, uint32_t bits,
                    bool is_signed) {
  const Value field = build(Op::shr, base, offset);
  if (!is_signed) return build(Op::bit_and, field, ones(build, count, bits));
  const Value spare = build(Op::sub, build.like(count, held_bits(bits)), count);
  return build(Op::select, build(Op::eq, count, 0), count,
               build(Op::sar, build(Op::shl, field, spare), spare));
}

Value upper_product(Builder& build, Value a, Value b, uint32_t bits, bool is_signed) {
  if (bits < 32) {
    const auto full = [&](Value x) { return is_signed ? sign_extended(build, x, bits) : x; };
    return build(Op::shr, build(Op::mul, full(a), full(b)), bits);
  }
  const Value upper = build(Op::mul_high, a, b);
  if (!is_signed) return upper;
  // A negative factor, read as unsigned, has added the other one to the upper half.
  const auto excess = [&](Value x, Value y) {
    return build(Op::bit_and, build(Op::sar, x, bits - 1), y);
  };
  return build(Op::sub, build(Op::sub, upper, excess(a, b)), excess(b, a));
}

Value saturating_sum(Builder& build, Value a, Value b, uint32_t bits, bool is_signed) {
  const uint64_t all = ~uint64_t{0} >> (64 - bits);
  const Value sum = wrapped(build, build(Op::add, a, b), bits);
  if (!is_signed) return build(Op::select, build(Op::ult, sum, a), build.like(a, all), sum);
  const Value flipped = build(Op::bit_and, build(Op::bit_xor, sum, a), build(Op::bit_xor, sum, b));
  return build(Op::select, build(Op::ne, build(Op::shr, flipped, bits - 1), 0),
               build(Op::add, build(Op::shr, a, bits - 1), all / 2), sum);
}

}  // namespace

Value Translator::integer_dot(const Instruction& instruction) {
  const spv::Op op = instruction.op;
  const bool first_is_signed = op != OpUDot && op != OpUDotAccSat;
  const uint32_t bits = result_type(instruction).bits;
  const auto factors = [&](size_t at, bool is_signed) {
    const Object& operand = object(instruction, at);
    const bool is_packed = operand.scalars.size() == 1;
    Values parts = is_packed ? regrouped(build_, operand.scalars, 32, 8) : operand.scalars;
    for (Value& part : parts) {
      part = resized(build_, part, is_packed ? 8 : operand.type->bits, held_bits(bits), is_signed);
    }
    return parts;
  };
  const Values a = factors(0, first_is_signed);
  const Values b = factors(1, op == OpSDot || op == OpSDotAccSat);
  Value sum = build_.like(a.at(0), 0);
  for (size_t i = 0; i < a.size(); ++i) sum = build_(Op::add, sum, build_(Op::mul, a[i], b.at(i)));
  sum = wrapped(build_, sum, bits);
  if (op < OpSDotAccSat) return sum;
  return saturating_sum(build_, sum, scalar(instruction, 2), bits, first_is_signed);
}

Translator::Outcome Translator::integers(const Instruction& instruction) {
  Builder& build = build_;
  const auto bits = [&] { return type_of(instruction, 0).bits; };
  const auto in = [&](size_t at, size_t i) { return scalar(instruction, at, i); };
  const auto in_signed = [&](size_t at, size_t i) {
    return sign_extended(build, in(at, i), bits());
  };
  /// An operand that counts bits, which may be of any size.
  const auto count = [&](size_t at, size_t i) {
    return resized(build, in(at, i), type_of(instruction, at).bits, held_bits(bits()), false);
  };
  const auto wrapping = [&](const std::function<Value(size_t)>& component) {
    return each(instruction, [&](size_t i) { return wrapped(build, component(i), bits()); });
  };
  const auto exact = [&](Op op, size_t a = 0) {
    return each(instruction, [&](size_t i) { return build(op, in(a, i), in(1 - a, i)); });
  };
  const auto modular = [&](Op op) {
    return wrapping([&](size_t i) { return build(op, in(0, i), in(1, i)); });
  };
  const auto compare_signed = [&](Op op, size_t a) {
    return each(instruction,
                [&](size_t i) { return build(op, in_signed(a, i), in_signed(1 - a, i)); });
  };
  const auto shift = [&](Op op) {
    return wrapping([&](size_t i) {
      const Value by = bits() < 32 ? build(Op::bit_and, count(1, i), bits() - 1) : count(1, i);
      return build(op, op == Op::sar ? in_signed(0, i) : in(0, i), by);
    });
  };
  /// A struct of the result of `op`, and of what it left out.
  const auto with_rest = [&](Op op, const std::function<Value(Value, Value)>& rest) {
    const size_t length = type_of(instruction, 0).scalars;
    return wrapping([&](size_t i) {
      return i < length ? build(op, in(0, i), in(1, i))
                        : rest(in(0, i - length), in(1, i - length));
    });
  };
  const auto one_if_less = [&](Value a, Value b) {
    return build(Op::select, build(Op::ult, a, b), build.like(a, 1), build.like(a, 0));
  };

  switch (instruction.op) {
    case OpIAdd: return modular(Op::add);
    case OpISub: return modular(Op::sub);
    case OpIMul: return modular(Op::mul);
    case OpUDiv: return exact(Op::udiv);
    case OpUMod: return exact(Op::urem);
    case OpSDiv:
      return wrapping([&](size_t i) { return build(Op::sdiv, in_signed(0, i), in_signed(1, i)); });
    case OpSRem:
    case OpSMod:
      return wrapping([&](size_t i) {
        return signed_remainder(build, in_signed(0, i), in_signed(1, i), instruction.op == OpSMod);
      });
    case OpSNegate:
      return wrapping([&](size_t i) { return build(Op::sub, build.like(in(0, i), 0), in(0, i)); });
    case OpNot:
      return wrapping([&](size_t i) { return build(Op::bit_xor, in(0, i), ~uint64_t{0}); });
    case OpBitwiseAnd: return exact(Op::bit_and);
    case OpBitwiseOr: return exact(Op::bit_or);
    case OpBitwiseXor: return exact(Op::bit_xor);
    case OpShiftLeftLogical: return shift(Op::shl);
    case OpShiftRightLogical: return shift(Op::shr);
    case OpShiftRightArithmetic: return shift(Op::sar);
    case OpIEqual: return exact(Op::eq);
    case OpINotEqual: return exact(Op::ne);
    case OpULessThan: return exact(Op::ult);
    case OpULessThanEqual: return exact(Op::ule);
    case OpUGreaterThan: return exact(Op::ult, 1);
    case OpUGreaterThanEqual: return exact(Op::ule, 1);
    case OpSLessThan: return compare_signed(Op::slt, 0);
    case OpSLessThanEqual: return compare_signed(Op::sle, 0);
    case OpSGreaterThan: return compare_signed(Op::slt, 1);
    case OpSGreaterThanEqual: return compare_signed(Op::sle, 1);
    case OpUConvert:
    case OpSConvert:
    case OpConvertPtrToU:
    case OpConvertUToPtr:
      return each(instruction, [&](size_t i) {
        return resized(build, in(0, i), bits(), result_type(instruction).bits,
                       instruction.op == OpSConvert);
      });
    case OpBitCount:
      return each(instruction, [&](size_t i) {
        return resized(build, build(Op::count_ones, in(0, i)), bits(),
                       result_type(instruction).bits, false);
      });
    case OpBitReverse:
      return each(instruction, [&](size_t i) {
        return build(Op::shr, build(Op::reverse_bits, in(0, i)), held_bits(bits()) - bits());
      });
    case OpBitFieldInsert:
      return wrapping([&](size_t i) {
        const Value field = build(Op::shl, ones(build, count(3, i), bits()), count(2, i));
        const Value changes = build(Op::bit_xor, in(0, i), build(Op::shl, in(1, i), count(2, i)));
        return build(Op::bit_xor, in(0, i), build(Op::bit_and, changes, field));
      });
    case OpBitFieldUExtract:
    case OpBitFieldSExtract:
      return wrapping([&](size_t i) {
        return extract_field(build, in(0, i), count(1, i), count(2, i), bits(),
                             instruction.op == OpBitFieldSExtract);
      });
    case OpIAddCarry:
      return with_rest(Op::add, [&](Value a, Value b) {
        return one_if_less(wrapped(build, build(Op::add, a, b), bits()), a);
      });
    case OpISubBorrow: return with_rest(Op::sub, one_if_less);
    case OpUMulExtended:
    case OpSMulExtended:
      return with_rest(Op::mul, [&](Value a, Value b) {
        return upper_product(build, a, b, bits(), instruction.op == OpSMulExtended);
      });
    case OpSDot:
    case OpUDot:
    case OpSUDot:
    case OpSDotAccSat:
    case OpUDotAccSat:
    case OpSUDotAccSat: return Values{integer_dot(instruction)};
    case OpReadClockKHR:
      return regrouped(build, {build.emit(Op::clock, {})}, 64, result_type(instruction).bits);
    default: return std::nullopt;
  }
}

}  // namespace wavegrid::engine
