#include "spirv/layout.hpp"

#include <algorithm>
#include <utility>

#include "support/arithmetic.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::spirv {
namespace {

using enum spv::Op;
using spv::Decoration;

// Nested types can describe far more than their own size, so flattening is bounded.
constexpr std::size_t max_fields = 4096;
constexpr std::uint32_t max_depth = 64;

std::uint64_t end_of(const std::vector<Field>& fields) {
  std::uint64_t end = 0;
  for (const Field& field : fields) end = std::max(end, field.end());
  return end;
}

}  // namespace

/// Where a type lies inside the one being flattened.
struct Layouts::Place {
  Field field = {};  // the name, offset and axes so far
  std::uint32_t matrix_stride = 0;
  bool row_major = false;
  bool follow_pointers = true;
  std::uint32_t depth = 0;
};

ScalarType scalar_type(const Instruction& type) {
  if (type.op == OpTypeInt) return integer_type(type.word(0) / 8, type.word(1) != 0);
  if (type.op == OpTypeFloat && type.operands.size() == 1) return float_type(type.word(0) / 8);
  const char* what = type.op != OpTypeFloat ? "a type"
                     : type.word(0) == 16   ? "a bfloat16 type (SPIR-V capability BFloat16TypeKHR)"
                                            : "an 8-bit float type (SPIR-V capability Float8EXT)";
  fail(
      "a parameter has {} that is not supported: use integers, IEEE floats, and vectors, "
      "matrices, arrays and structs of them",
      what);
}

std::string struct_name(const Index& index, Id type) {
  std::string name = index.name(type);
  for (const std::string_view suffix : {"_std140", "_std430", "_natural", "_scalar"}) {
    if (name.ends_with(suffix)) name.resize(name.size() - suffix.size());
  }
  return name;
}

Layouts::Layouts(const Index& index, const Constants& constants)
    : index_(index), constants_(constants) {
  for (const Instruction& global : index.module().globals) {
    if (global.op == OpTypeStruct) check_room_for_arrays(global);
    if (global.op == OpTypeForwardPointer) natural_[global.id(0)] = {8, 8};
    if (global.type == Id::none && global.result != Id::none)
      natural_[global.result] = measure(global);
  }
}

/// A compiler lays a block out for its constants' defaults, and the offsets stay when those change.
void Layouts::check_room_for_arrays(const Instruction& block) const {
  for (std::uint32_t member = 0; member + 1 < block.operands.size(); ++member) {
    const Instruction& array = index_[block.id(member)];
    const auto start = index_.decoration(block.result, Decoration::Offset, member);
    const auto next = index_.decoration(block.result, Decoration::Offset, member + 1);
    if (array.op != OpTypeArray || !start || !next || *next <= *start) continue;
    const std::uint64_t stride =
        index_.decoration(array.result, Decoration::ArrayStride).value_or(0);
    if (*start + stride * (length_of(array) - 1) < *next) continue;
    fail(
        "a constant makes the array {} {} long, and it would run into the member after it; put it "
        "last, or size it with a macro",
        quote(index_.name(block.result, member)), length_of(array));
  }
}

std::uint32_t Layouts::length_of(const Instruction& array) const {
  const std::uint64_t length = constants_.get(array.id(1), "an array's length");
  if (length == 0 || length > max_uint32 / 2) {
    fail("an array's length comes to {}; give the constant that sizes it a value from 1 up",
         length > max_uint32 ? text("{}", length) : text("{}", static_cast<std::int32_t>(length)));
  }
  return static_cast<std::uint32_t>(length);
}

Layouts::Natural Layouts::measure(const Instruction& type) const {
  const auto repeated = [&](std::uint64_t count) {
    const Natural part = natural_.at(type.id(0));
    return Natural{saturating_multiply(round_up(part.size, part.alignment), count), part.alignment};
  };
  switch (type.op) {
    case OpTypeBool: return {4, 4};
    case OpTypeInt:
    case OpTypeFloat: return {divide_up(type.word(0), 8), divide_up(type.word(0), 8)};
    case OpTypeVector:
      return {repeated(type.word(1)).size, repeated(type.word(1) == 2 ? 2 : 4).size};
    case OpTypeMatrix: return repeated(type.word(1));
    case OpTypeArray: return repeated(constants_.find(type.id(1)) == 0 ? 0 : length_of(type));
    case OpTypeRuntimeArray: return repeated(0);
    case OpTypeStruct: {
      Natural whole{0, 1};
      for (const Operand& member : type.operands) {
        const Natural part = natural_.at(Id{member.word});
        whole.size = saturating_add(round_up(whole.size, part.alignment), part.size);
        whole.alignment = std::max(whole.alignment, part.alignment);
      }
      return {round_up(whole.size, whole.alignment), whole.alignment};
    }
    default: return {8, 8};
  }
}

Layouts::Place Layouts::enter_member(Place place, const Instruction& parent,
                                     std::uint32_t member) const {
  const Id id = parent.result;
  place.field.offset += index_.decoration(id, Decoration::Offset, member).value_or(0);
  place.matrix_stride = index_.decoration(id, Decoration::MatrixStride, member).value_or(0);
  place.row_major = index_.decoration(id, Decoration::RowMajor, member).has_value();
  // Slang wraps arrays, and some matrices, in a struct that the source does not have.
  const std::string parent_name = index_.name(id);
  if (parent_name.starts_with("_Array_") || parent_name.starts_with("_MatrixStorage_"))
    return place;
  const std::string name = index_.name(id, member);
  if (!place.field.name.empty()) place.field.name += '.';
  place.field.name += name.empty() ? std::to_string(member) : name;
  return place;
}

void Layouts::flatten(const Instruction& type, Place place, std::vector<Field>& fields) const {
  if (fields.size() >= max_fields || ++place.depth > max_depth) {
    fail("a parameter's type is over the limit of {} fields nested {} deep", max_fields, max_depth);
  }
  Field& field = place.field;
  const auto size = [&](Id id) { return static_cast<std::uint32_t>(natural_size(id)); };
  switch (type.op) {
    case OpTypeStruct: {
      if (type.operands.empty()) return;
      const std::string name = index_.name(type.result);
      const std::size_t first = fields.size();
      for (std::uint32_t member = 0; member < type.operands.size(); ++member) {
        if (natural_size(type.id(member)) == 0) continue;
        flatten(index_[type.id(member)], enter_member(place, type, member), fields);
      }
      // Such a wrapper holds an array of columns, where the source indexes rows first.
      if (name.starts_with("_MatrixStorage_") && name.find("ColMajor") != std::string::npos &&
          fields.size() == first + 1 && fields.back().axes.size() >= 2) {
        std::swap(fields.back().axes.back(), fields.back().axes.end()[-2]);
      }
      return;
    }
    case OpTypeArray:
      field.axes.push_back(
          {length_of(type), index_.decoration(type.result, Decoration::ArrayStride).value_or(0)});
      break;
    case OpTypeVector: field.axes.push_back({type.word(1), size(type.id(0))}); break;
    case OpTypeMatrix: {
      const Instruction& column = index_[type.id(0)];
      const std::uint32_t dense = size(column.id(0));
      field.axes.push_back({type.word(1), place.row_major ? dense : place.matrix_stride});
      field.axes.push_back({column.word(1), place.row_major ? place.matrix_stride : dense});
      flatten(index_[column.id(0)], place, fields);
      return;
    }
    case OpTypePointer:
      field.scalar = ScalarType::uint64;
      if (place.follow_pointers) field.pointee = std::make_shared<BufferType>(pointee_type(type));
      fields.push_back(field);
      return;
    default:
      field.scalar = scalar_type(type);
      fields.push_back(field);
      return;
  }
  flatten(index_[type.id(0)], place, fields);
}

std::vector<Field> Layouts::member_fields(const Instruction& block, std::uint32_t member) const {
  std::vector<Field> fields;
  flatten(index_[block.id(member)], enter_member({}, block, member), fields);
  return fields;
}

/// With a `size` of 0, the type ends with its last field.
Layout Layouts::layout_of(const Instruction& type, std::uint64_t size, const Place& place) const {
  Layout layout;
  flatten(type, place, layout.fields);
  if (layout.fields.empty()) fail("a buffer's element has no members");
  layout.size = std::max(size, end_of(layout.fields));
  layout.name =
      layout.is_struct() ? struct_name(index_, type.result) : layout.fields[0].type_name();
  if (layout.name.empty()) layout.name = "struct";
  return layout;
}

BufferType Layouts::buffer_type(const Instruction& block, bool follow_pointers) const {
  const Place start{.follow_pointers = follow_pointers};
  BufferType type;
  const auto count = static_cast<std::uint32_t>(block.operands.size());
  const Instruction& tail = count > 0 ? index_[block.id(count - 1)] : block;
  if (tail.op != OpTypeRuntimeArray && (tail.op != OpTypeArray || count > 1)) {
    type.element = layout_of(block, 0, start);
    type.min_count = 1;
    // A block around one value is that value.
    if (type.element.fields.size() == 1) {
      type.element.fields[0].name.clear();
      type.element.name = type.element.fields[0].type_name();
    }
    return type;
  }
  for (std::uint32_t member = 0; member + 1 < count; ++member) {
    flatten(index_[block.id(member)], enter_member(start, block, member), type.header.fields);
  }
  Place place = enter_member(start, block, count - 1);
  type.header.size = std::exchange(place.field, {}).offset;
  type.element =
      layout_of(index_[tail.id(0)],
                index_.decoration(tail.result, Decoration::ArrayStride).value_or(0), place);
  if (tail.op == OpTypeArray) type.min_count = length_of(tail);
  return type;
}

BufferType Layouts::pointee_type(const Instruction& pointer) const {
  const Instruction& target = index_[pointer.id(1)];
  const auto stride = index_.decoration(pointer.result, Decoration::ArrayStride);
  // GLSL's references point at blocks, and Slang's pointers at the first of many elements.
  if (!stride && target.op == OpTypeStruct) return buffer_type(target, false);
  if (target.op == OpTypeVoid)
    return {.header = {}, .element = Layout::of(ScalarType::uint32), .raw = true};
  return {.header = {},
          .element = layout_of(target, stride.value_or(0), {.follow_pointers = false})};
}

}  // namespace wavegrid::spirv
