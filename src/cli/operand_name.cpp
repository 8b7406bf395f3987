#include "cli/operand_name.hpp"

#include <algorithm>
#include <array>

#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::cli {
namespace {

using Kind = Resource::Kind;
using Part = OperandName::Part;

bool is_known(const Signature& signature, std::string_view name) {
  const auto is_in = [&](const auto& names) { return std::ranges::count(names, name) != 0; };
  return is_in(signature.dropped) ||
         std::ranges::any_of(signature.parameters, is_in, &Parameter::names);
}

/// Takes `[INDEX]` off the end of `name`.
std::optional<std::uint64_t> take_index(std::string_view& name) {
  const std::size_t open = name.rfind('[');
  if (!name.ends_with(']') || open == std::string_view::npos) return std::nullopt;
  const auto index = parse_unsigned(name.substr(open + 1, name.size() - open - 2));
  if (!index) fail("{} has no index; write a number from 0 up in the brackets", quote(name));
  name = name.substr(0, open);
  return index;
}

/// Takes `.format` or `.sampler` off the end of `name`, unless a parameter is called that.
Part take_part(const Signature& signature, std::string_view& name) {
  const Part part = name.ends_with(".format")    ? Part::format
                    : name.ends_with(".sampler") ? Part::sampler
                                                 : Part::value;
  if (part == Part::value || is_known(signature, name)) return Part::value;
  name = name.substr(0, name.rfind('.'));
  return part;
}

bool has_format(const Resource& resource) {
  return resource.is_image() || resource.is_texel_buffer();
}

}  // namespace

OperandName parse_name(const Signature& signature, std::string_view name) {
  OperandName parsed;
  parsed.part = take_part(signature, name);
  parsed.element = take_index(name);
  parsed.parameter = signature.find(name);
  if (parsed.parameter == nullptr) return parsed;
  const Resource& resource = signature.resources[parsed.parameter->resource];
  const auto refuse = [&](const char* lacks) {
    fail("{} ({}) {}", quote(name), signature.describe(*parsed.parameter), lacks);
  };
  if (parsed.element && !resource.count) refuse("is no array of descriptors; leave the index out");
  if (parsed.part == Part::format && !has_format(resource))
    refuse("has no format: only images and texel buffers do");
  if (parsed.part == Part::sampler && resource.kind != Kind::image_sampler)
    refuse("has no sampler of its own: only a combined image and sampler does");
  if (resource.count && !parsed.element && parsed.part == Part::value)
    fail("{} is an array; name its elements, as in {}[0]", quote(name), name);
  const std::uint32_t count = resource.used ? resource.count.value_or(0) : 0;
  if (count != 0 && parsed.element >= count)
    fail("{} has the elements 0 to {}, and no others", quote(name), count - 1);
  return parsed;
}

Sampler parse_sampler(std::string_view words) {
  // Filters and address modes are in the order of their enumerations.
  const std::array<std::vector<std::string>, 3> choices{{{"nearest", "linear"},
                                                         {"clamp", "repeat", "mirror", "border"},
                                                         {"unnormalized", "normalized"}}};
  std::array<std::optional<std::ptrdiff_t>, 3> chosen;
  for (const std::string_view item : split(words, ',')) {
    const std::string_view word = trim(item);
    std::size_t at = 0;
    while (at < choices.size() && std::ranges::count(choices[at], word) == 0) ++at;
    if (at == choices.size()) {
      fail(
          "{} does not describe a sampler. Write a filter ({}), an address mode ({}) or "
          "unnormalized, or several with commas",
          quote(word), join(choices[0]), join(choices[1]));
    }
    if (chosen[at]) fail("{} has more than one of: {}", quote(words), join(choices[at]));
    chosen[at] = std::ranges::find(choices[at], word) - choices[at].begin();
  }
  const auto& [filter, address, normalized] = chosen;
  Sampler sampler;
  if (filter) sampler.filter = static_cast<Sampler::Filter>(*filter);
  if (address) sampler.address = static_cast<Sampler::Address>(*address);
  if (normalized) sampler.normalized = *normalized != 0;
  return sampler;
}

Format parse_format(std::string_view name) {
  if (const auto format = format_named(name)) return *format;
  fail(
      "{} is not a format. Write r, rg or rgba, then 8, 16, 16f, 32f, 8ui, 16ui, 32ui, 8i, 16i or "
      "32i, as in rgba8",
      quote(name));
}

std::string usage_of(const Signature& signature, const Parameter& parameter) {
  const Resource& resource = signature.resources[parameter.resource];
  const std::string name = signature.short_name(parameter);
  const bool is_sampler = resource.kind == Kind::sampler;
  const char* value = is_sampler ? "FILTER,ADDRESS" : "VALUE";
  std::string options;
  if (has_format(resource) && !resource.image.format) options += text(" [{}.format=FORMAT]", name);
  if (resource.kind == Kind::image_sampler) options += text(" [{}.sampler=FILTER,ADDRESS]", name);
  if (!resource.count)
    return is_sampler || !options.empty() ? text("{}={}{}", name, value, options) : "";
  std::string usage = text("{}[0]={}", name, value);
  if (*resource.count == 0 || *resource.count > 2) usage += " ...";
  if (*resource.count > 1) usage += text(" {}[{}]={}", name, *resource.count - 1, value);
  return usage + options;
}

}  // namespace wavegrid::cli
