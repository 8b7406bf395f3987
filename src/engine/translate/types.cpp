#include "engine/translate/types.hpp"

#include <algorithm>

#include "support/arithmetic.hpp"
#include "support/fail.hpp"

namespace wavegrid::engine {
namespace {

using enum spv::Op;
using spv::Decoration;
using std::uint32_t;
using std::uint64_t;

constexpr uint32_t max_depth = 128;

void repeat(Type& type, const Type& element, uint64_t length) {
  type.element = &element;
  type.length = static_cast<uint32_t>(std::min<uint64_t>(length, max_uint32));
  type.bits = element.bits;
  type.is_float = element.is_float;
  type.is_signed = element.is_signed;
  type.scalars = saturating_multiply(element.scalars, length);
  type.bytes = saturating_multiply(element.bytes, length);
  type.dense_bytes = saturating_multiply(element.dense_bytes, length);
  type.dense_alignment = element.dense_alignment;
  type.depth = element.depth + 1;
}

void make_scalars(Type& type, uint32_t bits, uint64_t count) {
  type.bits = bits;
  type.scalars = count;
  type.bytes = count * (bits == 64 ? 8 : 4);
  type.dense_alignment = bits < 8 ? 4 : bits / 8;
  type.dense_bytes = count * type.dense_alignment;
}

}  // namespace

const Type& Type::inner() const {
  if (element == nullptr)
    fail("invalid SPIR-V: an instruction looks into a type that has no parts");
  return *element;
}

void Types::add(const spirv::Instruction& declaration, uint64_t length) {
  const bool is_forward = declaration.op == OpTypeForwardPointer;
  Type type{.op = is_forward ? OpTypePointer : declaration.op,
            .id = is_forward ? declaration.id(0) : declaration.result};
  switch (type.op) {
    case OpTypeBool: make_scalars(type, 1, 1); break;
    case OpTypeInt:
    case OpTypeFloat:
      make_scalars(type, declaration.word(0), 1);
      type.is_float = type.op == OpTypeFloat;
      type.is_signed = !type.is_float && declaration.word(1) != 0;
      break;
    case OpTypeVector:
    case OpTypeMatrix: repeat(type, types_.at(declaration.id(0)), declaration.word(1)); break;
    case OpTypeArray:
    case OpTypeRuntimeArray: repeat(type, types_.at(declaration.id(0)), length); break;
    case OpTypeStruct:
      for (const spirv::Operand& operand : declaration.operands) {
        const Type& member = types_.at(spirv::Id{operand.word});
        const uint64_t dense_start = round_up(type.dense_bytes, member.dense_alignment);
        type.members.push_back({&member, type.scalars, type.bytes, dense_start});
        type.dense_bytes = saturating_add(dense_start, member.dense_bytes);
        type.dense_alignment = std::max(type.dense_alignment, member.dense_alignment);
        type.scalars = saturating_add(type.scalars, member.scalars);
        type.bytes = saturating_add(type.bytes, member.bytes);
        type.depth = std::max(type.depth, member.depth + 1);
      }
      type.dense_bytes = round_up(type.dense_bytes, type.dense_alignment);
      break;
    case OpTypePointer:
      type.storage = declaration.as<spv::StorageClass>(is_forward ? 1 : 0);
      if (!is_forward) type.element = &types_.at(declaration.id(1));
      type.is_address() ? make_scalars(type, 64, 1) : make_scalars(type, 32, 2);
      break;
    case OpTypeImage:
    case OpTypeSampler: make_scalars(type, 32, 1); break;
    case OpTypeSampledImage: make_scalars(type, 32, 2); break;
    default: break;
  }
  if (type.depth > max_depth) fail("a type is nested over the limit of {} deep", max_depth);
  types_[type.id] = std::move(type);
}

uint64_t Types::stride(const Type& type, Arrangement arrangement) const {
  if (!arrangement.is_explicit) return type.inner().size(arrangement.is_dense);
  if (type.is_array()) return index_.decoration(type.id, Decoration::ArrayStride).value_or(0);
  const bool crosses = (type.op == OpTypeMatrix) != arrangement.row_major;
  return crosses ? arrangement.matrix_stride : divide_up(type.bits, 8);
}

uint64_t Types::enter(const Type& type, uint32_t member, Arrangement& arrangement) const {
  const Type::Member& found = type.members.at(member);
  if (!arrangement.is_explicit)
    return arrangement.is_dense ? found.first_dense_byte : found.first_byte;
  const Type* inner = found.type;
  while (inner->is_array()) inner = inner->element;
  arrangement.matrix_stride =
      index_.decoration(type.id, Decoration::MatrixStride, member).value_or(0);
  arrangement.row_major =
      inner->op == OpTypeMatrix && index_.decoration(type.id, Decoration::RowMajor, member);
  return index_.decoration(type.id, Decoration::Offset, member).value_or(0);
}

void Types::add_leaves(const Type& type, Arrangement arrangement, uint64_t offset,
                       std::vector<Leaf>& leaves) const {
  if (type.scalars == 0) return;
  offset = std::min<uint64_t>(offset, out_of_bounds - 8);
  if (type.op == OpTypeStruct) {
    for (uint32_t member = 0; member < type.members.size(); ++member) {
      const uint64_t start = offset + enter(type, member, arrangement);
      add_leaves(*type.members[member].type, arrangement, start, leaves);
    }
  } else if (type.length != 0) {
    const uint64_t step = stride(type, arrangement);
    for (uint64_t i = 0; i < type.length; ++i) {
      add_leaves(*type.element, arrangement, offset + i * step, leaves);
    }
  } else {
    const bool is_packed = (arrangement.is_explicit || arrangement.is_dense) && type.bits > 1;
    const auto bytes = static_cast<std::uint8_t>(type.bits == 64 ? 8
                                                 : is_packed     ? type.bits / 8
                                                                 : 4);
    const auto start = static_cast<uint32_t>(offset);
    const bool is_logical = type.op == OpTypePointer && !type.is_address();
    leaves.push_back({kind_of(type.bits), bytes, start, is_logical ? out_of_bounds : 0});
    if (type.scalars == 2) leaves.push_back({Kind::word, bytes, start + 4});
  }
}

std::vector<Leaf> Types::leaves(const Type& type, Arrangement arrangement) const {
  if (type.scalars > max_scalars) {
    fail(
        "it handles {} scalars as one value, and the CPU engine's limit is {}; copy large arrays "
        "in a loop",
        type.scalars, max_scalars);
  }
  std::vector<Leaf> found;
  add_leaves(type, arrangement, 0, found);
  return found;
}

}  // namespace wavegrid::engine
