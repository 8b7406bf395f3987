#include <wavegrid/signature.hpp>

#include <algorithm>

#include "support/arithmetic.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid {
namespace {

bool has_name(const Parameter& parameter, std::string_view name) {
  return std::ranges::find(parameter.names, name) != parameter.names.end();
}

/// The one parameter that `name` reaches. A full name counts for more than a short one.
const Parameter* sole_match(const Signature& signature, std::string_view name) {
  const Parameter* best = nullptr;
  int best_rank = 0;
  for (const Parameter& parameter : signature.parameters) {
    const int rank = parameter.names.front() == name ? 2 : has_name(parameter, name) ? 1 : 0;
    if (rank == 0 || rank < best_rank) continue;
    best = rank > best_rank ? &parameter : nullptr;
    best_rank = rank;
  }
  return best;
}

std::string describe_one(const Resource& resource, const char* plural) {
  using Kind = Resource::Kind;
  const ImageType& image = resource.image;
  const std::string_view texel = image.format ? info_of(*image.format).name : name_of(image.texel);
  if (resource.kind == Kind::sampler) return text("sampler{}", plural);
  if (resource.is_texel_buffer()) {
    return text("{} texel buffer{} of {}",
                resource.kind == Kind::storage_texel_buffer ? "storage" : "uniform", plural, texel);
  }
  if (resource.is_image()) {
    return text("{}{}{}D image{} of {}{}", resource.kind == Kind::image ? "" : "sampled ",
                image.layered ? "layered " : "", image.dimensions, plural, texel,
                resource.kind == Kind::image_sampler ? " with a sampler" : "");
  }
  std::vector<std::string> types;
  for (const BufferType& view : resource.views) {
    std::string type = view.raw ? "bytes" : view.element.name;
    if (view.header.size != 0) type += text(" after a {}-byte header", view.header.size);
    if (std::ranges::find(types, type) == types.end()) types.push_back(type);
  }
  return text("buffer{} of {}", plural, join(types, " or "));
}

}  // namespace

std::uint64_t Field::count() const {
  std::uint64_t total = 1;
  for (const Axis& axis : axes) total = saturating_multiply(total, axis.count);
  return total;
}

std::uint64_t Field::offset_of(std::uint64_t index) const {
  std::uint64_t at = offset;
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
    at += index % axis->count * axis->stride;
    index /= axis->count;
  }
  return at;
}

std::uint64_t Field::end() const {
  std::uint64_t at = offset + size_of(scalar);
  for (const Axis& axis : axes) at = saturating_add(at, (axis.count - 1ULL) * axis.stride);
  return at;
}

std::string Field::type_name() const {
  std::string result =
      pointee ? "address of " + pointee->element.name : std::string(name_of(scalar));
  for (const Axis& axis : axes) result += text("[{}]", axis.count);
  return result;
}

Layout Layout::of(ScalarType scalar) {
  return {std::string(name_of(scalar)), size_of(scalar), {Field{.name = "", .scalar = scalar}}};
}

std::uint64_t Layout::scalar_count() const {
  std::uint64_t total = 0;
  for (const Field& field : fields) total = saturating_add(total, field.count());
  return total;
}

std::optional<ScalarType> Layout::dense_scalar() const {
  if (fields.empty()) return std::nullopt;
  const ScalarType scalar = fields.front().scalar;
  const bool alike =
      std::ranges::all_of(fields, [&](auto& field) { return field.scalar == scalar; });
  if (!alike || saturating_multiply(scalar_count(), size_of(scalar)) != size) return std::nullopt;
  return scalar;
}

const Parameter* Signature::find(std::string_view name) const {
  if (const Parameter* match = sole_match(*this, name)) return match;
  std::vector<std::string> all;
  std::vector<std::string> rivals;
  std::vector<std::string> members;
  for (const Parameter& parameter : parameters) {
    all.push_back(short_name(parameter));
    if (has_name(parameter, name)) rivals.push_back(all.back());
    if (parameter.names.front().starts_with(text("{}.", name))) members.push_back(all.back());
  }
  if (!rivals.empty()) fail("{} is ambiguous; write one of: {}", quote(name), join(rivals));
  if (!members.empty()) fail("{} is a struct; give its members: {}", quote(name), join(members));
  if (std::ranges::find(dropped, name) != dropped.end()) return nullptr;
  if (std::ranges::count(constants, name, &Constant::name) != 0) {
    fail("{} is a constant, not a parameter; set it with --spec (in C++, .constants)", quote(name));
  }
  if (all.empty()) fail("there is no parameter {}: the kernel takes none", quote(name));
  fail("there is no parameter {}. {}The kernel takes: {}", quote(name), suggest(name, all),
       join(all));
}

std::string Signature::short_name(const Parameter& parameter) const {
  // Names are listed best first, so take the first that has no qualifier, else the first that
  // works.
  const std::string* best = nullptr;
  for (const std::string& name : parameter.names) {
    if (sole_match(*this, name) != &parameter) continue;
    if (name.find('.') == std::string::npos) return name;
    if (best == nullptr) best = &name;
  }
  return best != nullptr ? *best : parameter.names.front();
}

std::string Signature::describe(const Parameter& parameter) const {
  if (parameter.field) return parameter.field->type_name();
  const Resource& resource = resources.at(parameter.resource);
  if (!resource.count) return describe_one(resource, "");
  return text("array of {}{}", *resource.count == 0 ? "" : text("{} ", *resource.count),
              describe_one(resource, *resource.count == 1 ? "" : "s"));
}

}  // namespace wavegrid
