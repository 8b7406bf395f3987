// Integers, floats, bools and matrices. As on the engine, a division by zero gives 0, a shift takes
// its count modulo the size, and a conversion to an integer saturates.
#include "port/cuda/writer.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::port::cuda {

using enum spv::Op;
using std::size_t;

namespace {

/// Of one component. With `is_exact`, the compiler may not fuse it with its neighbours.
const char* pattern_for(spv::Op op, bool is_exact) {
  switch (op) {
    case OpFAdd: return is_exact ? "wg::exact_sum({0}, {1})" : "{0} + {1}";
    case OpFSub: return is_exact ? "wg::exact_sum({0}, -{1})" : "{0} - {1}";
    case OpFMul:
    case OpVectorTimesScalar:
    case OpMatrixTimesScalar: return is_exact ? "wg::exact_product({0}, {1})" : "{0} * {1}";
    case OpFDiv: return "{0} / {1}";
    case OpFRem: return "{0} - wg::exact_product({1}, trunc({0} / {1}))";
    case OpFMod: return "{0} - wg::exact_product({1}, floor({0} / {1}))";
    case OpFNegate: return "-{0}";
    case OpQuantizeToF16: return "wg::quantize({0})";
    case OpIsNan: return "isnan({0})";
    case OpIsInf: return "isinf({0})";

    case OpIAdd: return "{0} + {1}";
    case OpISub: return "{0} - {1}";
    case OpIMul: return "1u * {0} * {1}";  // narrow ones would be signed, and could overflow
    case OpSNegate: return "0 - {0}";
    case OpUDiv: return "{1} != 0 ? {0} / {1} : 0";
    case OpUMod: return "{1} != 0 ? {0} % {1} : {0}";
    case OpSDiv: return "wg::quotient({0}, {1})";
    case OpSRem: return "{0} - 1u * wg::quotient({0}, {1}) * {1}";
    case OpSMod: return "wg::modulo({0}, {1})";
    case OpNot: return "~{0}";
    case OpBitwiseAnd:
    case OpLogicalAnd: return "{0} & {1}";
    case OpBitwiseOr:
    case OpLogicalOr: return "{0} | {1}";
    case OpBitwiseXor: return "{0} ^ {1}";
    case OpLogicalNot: return "!{0}";
    case OpShiftLeftLogical: return "{0} << {1} % {4}";
    case OpShiftRightLogical: return "{0} >> {1} % {4}";
    case OpShiftRightArithmetic: return "wg::sign({0}) >> {1} % {4}";
    case OpBitCount: return "wg::count_ones({0})";
    case OpBitReverse: return "wg::reverse({0})";
    case OpBitFieldInsert: return "wg::insert({0}, {1}, {2}, {3})";
    case OpBitFieldUExtract: return "wg::extract({0}, {1}, {2})";
    case OpBitFieldSExtract: return "wg::extract(wg::sign({0}), {1}, {2})";
    case OpUConvert:
    case OpConvertPtrToU:
    case OpConvertUToPtr: return "{0}";
    case OpSConvert: return "wg::sign({0})";

    case OpIEqual:
    case OpLogicalEqual:
    case OpPtrEqual:
    case OpFOrdEqual: return "{0} == {1}";
    case OpINotEqual:
    case OpLogicalNotEqual:
    case OpPtrNotEqual:
    case OpFUnordNotEqual: return "{0} != {1}";
    case OpULessThan:
    case OpFOrdLessThan: return "{0} < {1}";
    case OpULessThanEqual:
    case OpFOrdLessThanEqual: return "{0} <= {1}";
    case OpUGreaterThan:
    case OpFOrdGreaterThan: return "{0} > {1}";
    case OpUGreaterThanEqual:
    case OpFOrdGreaterThanEqual: return "{0} >= {1}";
    case OpSLessThan: return "wg::sign({0}) < wg::sign({1})";
    case OpSLessThanEqual: return "wg::sign({0}) <= wg::sign({1})";
    case OpSGreaterThan: return "wg::sign({0}) > wg::sign({1})";
    case OpSGreaterThanEqual: return "wg::sign({0}) >= wg::sign({1})";
    case OpFUnordLessThan: return "!({0} >= {1})";
    case OpFUnordLessThanEqual: return "!({0} > {1})";
    case OpFUnordGreaterThan: return "!({0} <= {1})";
    case OpFUnordGreaterThanEqual: return "!({0} < {1})";
    case OpFOrdNotEqual: return "{0} < {1} || {0} > {1}";
    case OpFUnordEqual: return "!({0} < {1} || {0} > {1})";
    default: return nullptr;
  }
}

/// `count` elements of a matrix, which is held column by column.
std::vector<std::string> slice(const std::vector<std::string>& matrix, size_t first, size_t step,
                               size_t count) {
  std::vector<std::string> part;
  for (size_t i = 0; i < count; ++i) part.push_back(matrix.at(first + i * step));
  return part;
}

}  // namespace

/// {0} to {3} are the operands from `first` on, and {4} is the bits of the first of them.
Writer::Values Writer::by_pattern(const Instruction& instruction, size_t first,
                                  std::string_view pattern) {
  return each(instruction, [&](size_t i) {
    const auto in = [&](size_t at) {
      return first + at < instruction.operands.size() ? number(instruction.id(first + at), i) : "";
    };
    return text(fmt::runtime(pattern), in(0), in(1), in(2), in(3),
                scalar_of(instruction.id(first)).bits);
  });
}

Writer::Values Writer::numbers(Id id) {
  Values all;
  for (size_t i = 0; i < values(id).size(); ++i) all.push_back(number(id, i));
  return all;
}

/// Over the components that `a` has. That of halves is a float.
std::string Writer::dot(const Values& a, const Values& b, Scalar type, bool is_exact) {
  std::string sum;
  for (size_t i = 0; i < a.size(); ++i) {
    const std::string term = text(fmt::runtime(pattern_for(OpFMul, is_exact)), a[i], b.at(i));
    sum = i == 0 ? term : text(fmt::runtime(pattern_for(OpFAdd, is_exact)), sum, term);
  }
  return let(type.bits == 64 ? "double" : "float", sum);
}

std::string Writer::converted(const Instruction& instruction, size_t component) {
  const Scalar from = scalar_of(instruction.id(0));
  const Scalar to = types_.scalar(instruction.type);
  const std::string value = number(instruction.id(0), component);
  const bool is_signed = instruction.op == OpConvertSToF || instruction.op == OpConvertFToS;
  if (!to.is_real()) {
    return text("__{}2{}{}_rz({})", from.bits == 64 ? "double" : "float", is_signed ? "" : "u",
                to.bits == 64 ? "ll" : "int", value);
  }
  const std::uint32_t rounding =
      index_.decoration(instruction.result, spv::Decoration::FPRoundingMode).value_or(0);
  if (to.is_half() && from.is_real() && (from.bits == 64 || rounding != 0))
    return text("wg::as<wg::half>(wg::round_to_half_bits<{}>({}))", rounding, value);
  return text("{}({})", to.bits == 64 ? "double" : "float",
              is_signed ? text("wg::sign({})", value) : value);
}

std::string Writer::integer_dot(const Instruction& instruction) {
  const spv::Op op = instruction.op;
  const bool first_is_signed = op != OpUDot && op != OpUDotAccSat;
  const bool is_packed = values(instruction.id(0)).size() == 1;
  const char* type = types_.scalar(instruction.type).name();
  const auto factor = [&](size_t at, size_t i, bool is_signed) {
    const std::string part = is_packed ? text("wg::u8({} >> {})", scalar(instruction.id(at)), 8 * i)
                                       : scalar(instruction.id(at), i);
    return text("{}({})", type, is_signed ? text("wg::sign({})", part) : part);
  };
  std::string sum;
  for (size_t i = 0; i < (is_packed ? 4 : values(instruction.id(0)).size()); ++i) {
    sum += text("{}1u * {} * {}", i == 0 ? "" : " + ", factor(0, i, first_is_signed),
                factor(1, i, op == OpSDot || op == OpSDotAccSat));
  }
  if (op < OpSDotAccSat) return sum;
  return text("wg::saturating_sum<{}>({}({}), {})", first_is_signed, type, sum,
              scalar(instruction.id(2)));
}

Writer::Outcome Writer::arithmetic(const Instruction& instruction) {
  const bool is_exact =
      index_.decoration(instruction.result, spv::Decoration::NoContraction).has_value();
  if (const char* pattern = pattern_for(instruction.op, is_exact))
    return by_pattern(instruction, 0, pattern);
  const auto length = [&] { return types_.length(index_[instruction.id(0)].type); };
  const auto product = [&](size_t rows, size_t inner) {
    const Values a = numbers(instruction.id(0));
    const Values b = numbers(instruction.id(1));
    return each(instruction, [&](size_t i) {
      return dot(slice(a, i % rows, rows, inner), slice(b, i / rows * inner, 1, inner),
                 types_.scalar(instruction.type), is_exact);
    });
  };
  /// A struct of a result, and of what that left out.
  const auto with_rest = [&](spv::Op op, const char* rest) {
    return each(instruction, [&](size_t i) {
      return text(fmt::runtime(i < length() ? pattern_for(op, false) : rest),
                  scalar(instruction.id(0), i % length()), scalar(instruction.id(1), i % length()));
    });
  };
  switch (instruction.op) {
    case OpDot:
    case OpVectorTimesMatrix: return product(1, length());
    case OpMatrixTimesVector:
    case OpMatrixTimesMatrix: return product(values(instruction.id(0)).size() / length(), length());
    case OpOuterProduct: return product(length(), 1);
    case OpIAddCarry: return with_rest(OpIAdd, "wg::carries({0}, {1})");
    case OpISubBorrow: return with_rest(OpISub, "{0} < {1}");
    case OpUMulExtended: return with_rest(OpIMul, "wg::upper_product({0}, {1})");
    case OpSMulExtended:
      return with_rest(OpIMul, "wg::upper_product(wg::sign({0}), wg::sign({1}))");
    case OpAny:
    case OpAll:
      return each(instruction, [&](size_t) {
        return join(values(instruction.id(0)), instruction.op == OpAny ? " | " : " & ");
      });
    case OpConvertFToU:
    case OpConvertFToS:
    case OpConvertSToF:
    case OpConvertUToF:
    case OpFConvert: return each(instruction, [&](size_t i) { return converted(instruction, i); });
    case OpSDot:
    case OpUDot:
    case OpSUDot:
    case OpSDotAccSat:
    case OpUDotAccSat:
    case OpSUDotAccSat: return each(instruction, [&](size_t) { return integer_dot(instruction); });
    case OpReadClockKHR: {
      const bool of_wave =
          static_cast<spv::Scope>(literal(instruction.id(0))) == spv::Scope::Subgroup;
      const std::string now = let("wg::u64", of_wave ? "clock64()" : "wg::device_clock()");
      return each(instruction, [&](size_t i) { return text("{} >> {}", now, 32 * i); });
    }
    default: return std::nullopt;
  }
}

}  // namespace wavegrid::port::cuda
