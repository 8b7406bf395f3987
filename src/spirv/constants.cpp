#include "spirv/constants.hpp"

#include "support/arithmetic.hpp"
#include "support/fail.hpp"

namespace wavegrid::spirv {
namespace {

using enum spv::Op;

std::uint32_t bits_of(const Instruction& type) {
  return type.op == OpTypeInt ? type.word(0) : 1;
}

std::optional<std::uint64_t> signed_binary(spv::Op op, std::int64_t a, std::int64_t b) {
  const auto bits = [](std::int64_t value) { return static_cast<std::uint64_t>(value); };
  const std::int64_t remainder = b == 0 || b == -1 ? 0 : a % b;
  switch (op) {
    case OpSDiv: return b == 0 ? 0 : b == -1 ? 0 - bits(a) : bits(a / b);
    case OpSRem: return bits(remainder);
    case OpSMod:
      return bits(remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder);
    case OpShiftRightArithmetic: return bits(a >> (b & 63));
    case OpSLessThan: return a < b;
    case OpSLessThanEqual: return a <= b;
    case OpSGreaterThan: return a > b;
    case OpSGreaterThanEqual: return a >= b;
    default: return std::nullopt;
  }
}

std::optional<std::uint64_t> unsigned_binary(spv::Op op, std::uint64_t a, std::uint64_t b) {
  switch (op) {
    case OpIAdd: return a + b;
    case OpISub: return a - b;
    case OpIMul: return a * b;
    case OpUDiv: return b == 0 ? 0 : a / b;
    case OpUMod: return b == 0 ? 0 : a % b;
    case OpShiftLeftLogical: return a << (b & 63);
    case OpShiftRightLogical: return a >> (b & 63);
    case OpBitwiseOr:
    case OpLogicalOr: return a | b;
    case OpBitwiseAnd:
    case OpLogicalAnd: return a & b;
    case OpBitwiseXor: return a ^ b;
    case OpIEqual:
    case OpLogicalEqual: return a == b;
    case OpINotEqual:
    case OpLogicalNotEqual: return a != b;
    case OpULessThan: return a < b;
    case OpULessThanEqual: return a <= b;
    case OpUGreaterThan: return a > b;
    case OpUGreaterThanEqual: return a >= b;
    default: return std::nullopt;
  }
}

}  // namespace

Constants::Constants(const Index& index) : index_(index) {
  // A constant is declared after those that it is computed from, so one pass settles them all.
  for (const Instruction& global : index.module().globals) {
    if (global.type == Id::none) continue;
    const Instruction& type = index[global.type];
    if (type.op != OpTypeInt && type.op != OpTypeBool) continue;
    if (const auto value = evaluate(global)) {
      values_[global.result] = *value & max_uint64 >> (64 - bits_of(type));
    }
  }
}

std::optional<std::uint64_t> Constants::find(Id id) const {
  const auto found = values_.find(id);
  if (found == values_.end()) return std::nullopt;
  return found->second;
}

std::uint64_t Constants::get(Id id, const char* purpose) const {
  if (const auto value = find(id)) return *value;
  fail(
      "{} comes from an expression that cannot be evaluated before the kernel runs; compute it "
      "from scalar integer constants",
      purpose);
}

Id Constants::origin(Id id) const {
  while (index_[id].op == OpSpecConstantOp) {
    const Instruction& copy = index_[id];
    const auto op = copy.as<spv::Op>(0);
    // Compilers change a constant's signedness by adding zero.
    if (op == OpIAdd && index_[copy.id(2)].op == OpConstant && find(copy.id(2)) == 0) {
      id = copy.id(1);
    } else if (op == OpCompositeExtract) {
      Id part = copy.id(1);
      for (std::size_t at = 2; at < copy.operands.size(); ++at) {
        const Instruction& whole = index_[part];
        if (whole.op != OpConstantComposite && whole.op != OpSpecConstantComposite) return id;
        if (copy.word(at) >= whole.operands.size()) return id;
        part = whole.id(copy.word(at));
      }
      id = part;
    } else {
      break;
    }
  }
  return id;
}

std::int64_t Constants::sign_extended(Id id) const {
  const std::uint32_t spare = 64 - bits_of(index_[index_[id].type]);
  return static_cast<std::int64_t>(values_.at(id) << spare) >> spare;
}

std::optional<std::uint64_t> Constants::evaluate(const Instruction& instruction) const {
  const std::size_t count = instruction.operands.size();
  switch (instruction.op) {
    case OpConstantTrue:
    case OpSpecConstantTrue: return 1;
    case OpConstantFalse:
    case OpSpecConstantFalse:
    case OpConstantNull: return 0;
    case OpConstant:
    case OpSpecConstant:
      return instruction.word(0) | (count > 1 ? std::uint64_t{instruction.word(1)} << 32 : 0);
    case OpSpecConstantOp: break;
    default: return std::nullopt;
  }
  const auto op = instruction.as<spv::Op>(0);
  if (op == OpCompositeExtract) return find(origin(instruction.result));
  for (std::size_t at = 1; at < count; ++at) {
    if (!find(instruction.id(at))) return std::nullopt;
  }
  const auto value = [&](std::size_t at) { return values_.at(instruction.id(at)); };
  if (op == OpSelect) return value(value(1) != 0 ? 2 : 3);
  if (op == OpUConvert) return value(1);
  if (op == OpSConvert) return static_cast<std::uint64_t>(sign_extended(instruction.id(1)));
  if (op == OpSNegate) return 0 - value(1);
  if (op == OpNot || op == OpLogicalNot) return ~value(1);
  if (count != 3) return std::nullopt;
  if (const auto result = unsigned_binary(op, value(1), value(2))) return result;
  return signed_binary(op, sign_extended(instruction.id(1)), sign_extended(instruction.id(2)));
}

}  // namespace wavegrid::spirv
