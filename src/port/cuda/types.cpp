#include "port/cuda/types.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "support/arithmetic.hpp"
#include "support/fail.hpp"

namespace wavegrid::port::cuda {
namespace {

using enum spv::Op;
using spirv::Id;
using spirv::Instruction;
using spv::Decoration;

/// Each is a line of C++, and NVRTC takes minutes over more.
constexpr std::uint64_t max_scalars = 1 << 15;

bool has_elements(const Instruction& type) {
  return type.op == OpTypeVector || type.op == OpTypeMatrix || type.op == OpTypeArray;
}

}  // namespace

const char* Scalar::name() const {
  if (is_bool()) return "bool";
  if (is_real()) return bits == 16 ? "wg::half" : bits == 32 ? "float" : "double";
  return bits == 8 ? "wg::u8" : bits == 16 ? "wg::u16" : bits == 32 ? "unsigned" : "wg::u64";
}

std::string Scalar::literal(std::uint64_t value) const {
  if (is_bool()) return value != 0 ? "true" : "false";
  if (bits < 64) value &= (std::uint64_t{1} << bits) - 1;
  if (!is_real()) {
    const std::string digits = value < 1 << 20 ? text("{}", value) : text("{:#x}", value);
    return bits < 32 ? text("{}({})", name(), digits) : digits + (bits == 32 ? "u" : "ull");
  }
  const auto single = std::bit_cast<float>(static_cast<std::uint32_t>(value));
  const double number = bits == 64 ? std::bit_cast<double>(value) : single;
  if (is_half() || !std::isfinite(number))
    return text("wg::as<{}>({})", name(), as_integer().literal(value));
  const std::string digits = bits == 64 ? text("{:#}", number) : text("{:#}f", single);
  return std::signbit(number) ? "(" + digits + ")" : digits;
}

Types::Types(const spirv::Index& index, const spirv::Constants& constants)
    : index_(index), constants_(constants) {
  for (const Instruction& global : index.module().globals) {
    if (global.op == OpTypeForwardPointer) measures_[global.id(0)] = {};
    if (global.type == Id::none && global.result != Id::none)
      measures_[global.result] = measure(global);
  }
}

Types::Measure Types::measure(const Instruction& type) const {
  if (type.op == OpTypeBool || type.op == OpTypeInt || type.op == OpTypeFloat) {
    const std::uint64_t bytes = scalar(type.result).bytes();
    return {1, bytes, bytes};
  }
  if (has_elements(type)) {
    const Measure part = measures_.at(type.id(0));
    const std::uint64_t parts = length(type.result);
    const std::uint64_t size = saturating_multiply(part.size, parts);
    // A vector of two or four is aligned so that one instruction can move it.
    const bool is_aligned = type.op == OpTypeVector && std::has_single_bit(parts);
    return {saturating_multiply(part.count, parts), size,
            is_aligned ? std::min<std::uint64_t>(size, 16) : part.alignment};
  }
  if (type.op != OpTypeStruct) return {};
  Measure whole{0, 0, 1};
  for (const spirv::Operand& member : type.operands) {
    const Measure part = measures_.at(Id{member.word});
    whole.count = saturating_add(whole.count, part.count);
    whole.size = saturating_add(round_up(whole.size, part.alignment), part.size);
    whole.alignment = std::max(whole.alignment, part.alignment);
  }
  whole.size = round_up(whole.size, whole.alignment);
  return whole;
}

Scalar Types::scalar(Id type) const {
  const Instruction& declared = index_[type];
  if (has_elements(declared)) return scalar(declared.id(0));
  switch (declared.op) {
    case OpTypeBool: return {Scalar::Kind::boolean, 32};
    case OpTypeInt: return {Scalar::Kind::integer, declared.word(0)};
    case OpTypeFloat: return {Scalar::Kind::real, declared.word(0)};
    default: return {Scalar::Kind::integer, 64};
  }
}

std::uint64_t Types::length(Id type) const {
  const Instruction& declared = index_[type];
  if (declared.op == OpTypeArray) return constants_.get(declared.id(1), "an array's length");
  return has_elements(declared) ? declared.word(1) : 1;
}

std::uint64_t Types::enter(Id type, std::uint32_t member, Arrangement& arrangement) const {
  if (arrangement.is_explicit) {
    arrangement.row_major = index_.decoration(type, Decoration::RowMajor, member).has_value();
    arrangement.matrix_stride =
        index_.decoration(type, Decoration::MatrixStride, member).value_or(0);
    return index_.decoration(type, Decoration::Offset, member).value_or(0);
  }
  std::uint64_t offset = 0;
  for (std::uint32_t earlier = 0;; ++earlier) {
    const Measure part = measures_.at(index_[type].id(earlier));
    offset = round_up(offset, part.alignment);
    if (earlier == member) return offset;
    offset += part.size;
  }
}

std::uint64_t Types::stride(Id type, const Arrangement& arrangement) const {
  const Instruction& declared = index_[type];
  if (!arrangement.is_explicit) return packed_size(declared.id(0));
  if (declared.op != OpTypeVector && declared.op != OpTypeMatrix)
    return index_.decoration(type, Decoration::ArrayStride).value_or(0);
  const bool is_across = (declared.op == OpTypeMatrix) != arrangement.row_major;
  return is_across && arrangement.matrix_stride != 0 ? arrangement.matrix_stride
                                                     : scalar(type).bytes();
}

void Types::add_leaves(Id type, const Arrangement& arrangement, std::uint64_t offset,
                       std::vector<Leaf>& leaves) const {
  const Instruction& declared = index_[type];
  if (declared.op == OpTypeStruct) {
    for (std::uint32_t member = 0; member < declared.operands.size(); ++member) {
      Arrangement inner = arrangement;
      const std::uint64_t start = enter(type, member, inner);
      add_leaves(declared.id(member), inner, offset + start, leaves);
    }
  } else if (!has_elements(declared)) {
    leaves.push_back({scalar(type), offset});
  } else if (count(type) != 0) {
    const std::uint64_t step = stride(type, arrangement);
    for (std::uint64_t i = 0; i < length(type); ++i)
      add_leaves(declared.id(0), arrangement, offset + i * step, leaves);
  }
}

std::vector<Leaf> Types::leaves(Id type, const Arrangement& arrangement) const {
  if (count(type) > max_scalars) {
    fail(
        "it copies a value of {} scalars whole, and for CUDA the limit is {}; copy it in a loop, "
        "or "
        "keep it in a buffer",
        count(type), max_scalars);
  }
  std::vector<Leaf> all;
  add_leaves(type, arrangement, 0, all);
  return all;
}

}  // namespace wavegrid::port::cuda
