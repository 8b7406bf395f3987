// Slang packs the vectors in Metal's buffers, where Vulkan aligns them. This aligns them again,
// works out from the text where Metal puts each scalar, and compares that with Vulkan.
#include <algorithm>
#include <array>
#include <map>

#include "port/metal/metal.hpp"
#include "support/arithmetic.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::port::metal {
namespace {

struct Scalar {
  std::string_view name;
  std::uint64_t size;
};

constexpr auto scalars = std::to_array<Scalar>({{"bool", 1},
                                                {"char", 1},
                                                {"uchar", 1},
                                                {"int8_t", 1},
                                                {"uint8_t", 1},
                                                {"short", 2},
                                                {"ushort", 2},
                                                {"int16_t", 2},
                                                {"uint16_t", 2},
                                                {"half", 2},
                                                {"int", 4},
                                                {"uint", 4},
                                                {"int32_t", 4},
                                                {"uint32_t", 4},
                                                {"float", 4},
                                                {"long", 8},
                                                {"ulong", 8},
                                                {"int64_t", 8},
                                                {"uint64_t", 8}});

/// The size of the scalar at each offset. Two elements of an array or vector show its stride, so
/// only those are listed.
using Places = std::map<std::uint64_t, std::uint64_t>;
constexpr std::uint64_t listed = 2;

struct Shape {
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;
  Places places = {};

  void add(const Shape& part, std::uint64_t offset) {
    for (const auto& [at, bytes] : part.places) places[offset + at] = bytes;
    alignment = std::max(alignment, part.alignment);
  }
};

Shape repeated(const Shape& element, std::uint64_t count) {
  Shape all{.size = element.size * count};
  for (std::uint64_t i = 0; i < std::min(count, listed); ++i) all.add(element, i * element.size);
  return all;
}

bool consume(std::string_view& type, std::string_view prefix) {
  if (!type.starts_with(prefix)) return false;
  type.remove_prefix(prefix.size());
  return true;
}

/// The number that follows the last opening parenthesis.
std::uint64_t last_number(std::string_view type) {
  type.remove_prefix(type.rfind('(') + 1);
  return parse_unsigned(type.substr(0, type.find_first_not_of("0123456789"))).value_or(0);
}

/// By the tables of sizes and alignments in Metal's specification.
Shape shape_of(const Msl& msl, std::string_view type) {
  if (type.starts_with("alignas(")) {
    const std::size_t end = type.find(' ');
    Shape shape = shape_of(msl, type.substr(end + 1));
    shape.alignment = std::max(shape.alignment, last_number(type.substr(0, end)));
    return shape;
  }
  if (consume(type, "array<"))
    return repeated(shape_of(msl, type.substr(0, type.rfind(','))), last_number(type));
  if (consume(type, "atomic<")) return shape_of(msl, type.substr(0, type.size() - 1));
  const std::string_view whole = type;
  const bool is_packed = consume(type, "packed_");
  for (const auto& [name, size] : scalars) {
    Shape scalar{size, size, {{0, size}}};
    if (type == name) return scalar;
    if (!type.starts_with(name) || type.size() != name.size() + 1) continue;
    const std::uint64_t count = parse_unsigned(type.substr(name.size())).value_or(0);
    Shape vector = repeated(scalar, count);
    if (!is_packed) vector.size = vector.alignment = size * (count == 3 ? 4 : count);
    return vector;
  }
  const std::vector<Variable> members = msl.members_of(whole);
  if (members.empty()) {
    fail(
        "it holds the type {}, whose layout in Metal is not known; use numbers, vectors, "
        "matrices, arrays and structs of them",
        quote(whole));
  }
  Shape all;
  for (const Variable& member : members) {
    const Shape part = shape_of(msl, member.type);
    const std::uint64_t offset = round_up(all.size, part.alignment);
    all.add(part, offset);
    all.size = offset + part.size;
  }
  all.size = round_up(all.size, all.alignment);
  return all;
}

/// Makes a packed vector of three a plain one, but for a member that has a scalar in the room
/// where a fourth component would be.
void unpack(Msl& msl, const Scalar& scalar) {
  const std::string plain = text("{}3", scalar.name);
  const std::string packed = "packed_" + plain;
  const auto fits_behind = [&](std::string_view line) {
    return std::ranges::any_of(scalars, [&](const Scalar& next) {
      return next.size <= scalar.size && line.starts_with(text("    {} ", next.name));
    });
  };
  const std::string before = msl.declarations;
  msl.replace(packed, plain);
  const std::vector<std::string_view> old = split(before, '\n');
  std::vector<std::string> lines;
  for (const std::string_view line : split(msl.declarations, '\n')) lines.emplace_back(line);
  bool in_struct = false;
  for (std::size_t at = 0; at + 1 < old.size(); ++at) {
    in_struct = old[at].starts_with("struct ") || (in_struct && old[at] != "};");
    if (in_struct && old[at].starts_with(text("    {} ", packed)) &&
        old[at].find('*') == std::string_view::npos && fits_behind(old[at + 1]))
      lines[at] = old[at];
  }
  msl.declarations = join(lines, "\n");
}

void align_vectors(Msl& msl) {
  for (const auto& [name, size] : scalars) {
    const std::string triple = text("packed_{}3", name);
    // Only a plain vector of three gets Vulkan's stride in an array.
    const auto is_element = [&](const Variable& each) { return each.type.starts_with(triple); };
    if (msl.contains("array<" + triple) || std::ranges::any_of(msl.parameters, is_element)) {
      unpack(msl, {name, size});
      for (Variable& parameter : msl.parameters) {
        if (is_element(parameter)) parameter.type.erase(0, triple.find('_') + 1);
      }
    }
  }
  // A member's line starts with its type. A local variable's has a value or an address space.
  std::vector<std::string> lines;
  bool in_struct = false;
  for (const std::string_view line : split(msl.declarations, '\n')) {
    in_struct = line.starts_with("struct ") || (in_struct && line != "};");
    std::string_view type = trim(line);
    while (consume(type, "array<")) {
    }
    lines.emplace_back(line);
    if (!in_struct || !consume(type, "packed_") || type.find('*') != std::string_view::npos)
      continue;
    const Shape plain = shape_of(msl, type.substr(0, type.find_first_of(" ,")));
    lines.back() = text("    alignas({}) {}", plain.alignment, trim(line));
  }
  msl.declarations = join(lines, "\n");
}

Places places_of(const Field& field) {
  const std::uint64_t size = size_of(field.scalar);
  Shape shape{size, size, {{field.offset, size}}};
  for (const Field::Axis& axis : field.axes) {
    shape.size = axis.stride;
    shape = repeated(shape, axis.count);
  }
  return shape.places;
}

void compare(const Shape& metal, const Field& field, const std::string& name) {
  const Places vulkan = places_of(field);
  if (std::ranges::includes(metal.places, vulkan)) return;
  fail(
      "Metal would lay out {} otherwise than Vulkan, which has a {} at byte {}. Use a uint for a "
      "bool, vectors of four in place of those of three, and rows of four in a uniform array or "
      "matrix",
      quote(name), field.type_name(), field.offset);
}

void compare_buffer(const Shape& metal, const Layout& element) {
  for (const Field& field : element.fields)
    compare(metal, field, field.name.empty() ? element.name : field.name);
  if (metal.size == element.size) return;
  fail("an element would take {} bytes in Metal, and takes {} on Vulkan; pad {} to that size",
       metal.size, element.size, quote(element.name));
}

}  // namespace

void match_layouts(Msl& msl, const std::vector<Binding>& bindings, const Signature& signature) {
  align_vectors(msl);
  for (const Binding& binding : bindings) {
    if (binding.table != "buffer" || !binding.resource) continue;
    const Resource& resource = signature.resources[*binding.resource];
    if (resource.kind == Resource::Kind::buffer && resource.views.front().raw) continue;
    // Such as `float3 device*`.
    const std::string_view pointer =
        std::ranges::find(msl.parameters, binding.variable, &Variable::name)->type;
    std::optional<Shape> metal;
    for (const Parameter& parameter : signature.parameters) {
      if (parameter.resource != binding.resource) continue;
      with_context("parameter " + quote(signature.short_name(parameter)), [&] {
        if (!metal) metal = shape_of(msl, pointer.substr(0, pointer.rfind(' ')));
        if (parameter.field) {
          compare(*metal, *parameter.field, parameter.field->name);
        } else if (!resource.views.empty()) {
          compare_buffer(*metal, resource.views.front().element);
        }
      });
    }
  }
}

}  // namespace wavegrid::port::metal
