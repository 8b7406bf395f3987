#include "watch/saved_images.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "support/arithmetic.hpp"

namespace wavegrid::watch {
namespace {

using engine::SamplerState;
using engine::Texture;
using json::Json, json::member;
using std::uint32_t;

/// The names of an enum's values, in its order. Files hold these, so that the order may change.
using Names = std::initializer_list<const char*>;
constexpr Names swizzles{"r", "g", "b", "a", "0", "1"};
constexpr Names filters{"nearest", "linear"};
constexpr Names addresses{"clamp", "repeat", "mirror", "border"};
constexpr Names borders{"transparent", "black", "white"};

template <class Enum>
Json json_of(Enum value, Names names) {
  const auto at = static_cast<std::size_t>(value);
  if (at >= names.size()) fail("one of its images or samplers has a setting that no file can hold");
  return names.begin()[at];
}

template <class Enum, std::size_t count>
Json json_of(const std::array<Enum, count>& values, Names names) {
  Json list = Json::array();
  for (const Enum value : values) list.push_back(json_of(value, names));
  return list;
}

template <class Enum>
void read(const Json& name, Names names, Enum& value) {
  const auto found = std::ranges::find(names, json::string_of(name));
  if (found == names.end())
    json::refuse(name, "one of " + join(std::vector<std::string>(names.begin(), names.end())));
  value = static_cast<Enum>(found - names.begin());
}

template <class Enum, std::size_t count>
void read(const Json& list, Names names, std::array<Enum, count>& values) {
  if (!list.is_array() || list.size() != count) json::refuse(list, text("a list of {}", count));
  for (std::size_t at = 0; at < count; ++at) read(list[at], names, values[at]);
}

template <class Value>
void read_at(const Json& object, const char* key, Names names, Value& value) {
  member(object, key, [&](const Json& given) { read(given, names, value); });
}

/// JSON has only finite numbers.
float finite_level(float level) {
  if (std::isnan(level)) fail("a level of detail of one of its samplers is not a number");
  return std::clamp(level, -FLT_MAX, FLT_MAX);
}

float read_level(const Json& value) {
  if (!value.is_number() || std::abs(value.get<double>()) > FLT_MAX) json::refuse(value, "a float");
  return value;
}

// These two take every field apart, so a new one cannot be left out of the file unnoticed.
Json json_of(const Texture& texture) {
  const auto& [format, size, dimensions, levels, before, after, swizzle] = texture;
  return {{"format", info_of(format).name},
          {"size", watch::json_of(size)},
          {"dimensions", dimensions},
          {"levels", levels},
          {"layers_before", before},
          {"layers_after", after},
          {"swizzle", json_of(swizzle, swizzles)}};
}

Json json_of(const SamplerState& sampler) {
  const auto& [magnify, minify, between, address, border, normalized, bias, least, most] = sampler;
  return {{"magnify", json_of(magnify, filters)},
          {"minify", json_of(minify, filters)},
          {"between_levels", json_of(between, filters)},
          {"address", json_of(address, addresses)},
          {"border", json_of(border, borders)},
          {"normalized", normalized},
          {"lod_bias", finite_level(bias)},
          {"min_lod", finite_level(least)},
          {"max_lod", finite_level(most)}};
}

Texture read_texture(const Json& object, uint32_t bytes) {
  const auto number = [&](const char* key, uint32_t least, uint32_t most) {
    return static_cast<uint32_t>(json::number_at(object, key, least, most));
  };
  Texture texture;
  texture.format = member(object, "format", [](const Json& name) {
    const auto found = engine::texel_format_named(json::string_of(name));
    if (!found) json::refuse(name, R"(a format, such as "rgba8")");
    return *found;
  });
  texture.size = extent_at(object, "size", 0);
  texture.dimensions = number("dimensions", 1, 3);
  texture.levels = number("levels", 1, Texture::max_levels);
  texture.layers_before = number("layers_before", 0, 1 << 16);
  texture.layers_after = number("layers_after", 0, 1 << 16);
  read_at(object, "swizzle", swizzles, texture.swizzle);
  // The first test keeps the sums of the second in range.
  if (texture.size.volume() > bytes || texture.bytes() > bytes)
    fail("its texels take more than the {} bytes of its memory", bytes);
  return texture;
}

SamplerState read_sampler(const Json& object) {
  SamplerState sampler;
  read_at(object, "magnify", filters, sampler.magnify);
  read_at(object, "minify", filters, sampler.minify);
  read_at(object, "between_levels", filters, sampler.between_levels);
  read_at(object, "address", addresses, sampler.address);
  read_at(object, "border", borders, sampler.border);
  sampler.normalized = member(object, "normalized", json::truth_of);
  sampler.lod_bias = member(object, "lod_bias", read_level);
  sampler.min_lod = member(object, "min_lod", read_level);
  sampler.max_lod = member(object, "max_lod", read_level);
  return sampler;
}

}  // namespace

Json json_of(Extent extent) {
  return {extent.x, extent.y, extent.z};
}

Extent extent_at(const Json& object, const char* key, uint32_t least) {
  return member(object, key, [&](const Json& list) {
    if (!list.is_array() || list.size() != 3) json::refuse(list, "a list of three numbers");
    Extent extent;
    for (std::size_t axis = 0; axis < 3; ++axis)
      extent[axis] = static_cast<uint32_t>(json::whole_number(list[axis], least, max_uint32));
    return extent;
  });
}

void write_image_state(const engine::Descriptor& descriptor, Json& object) {
  if (descriptor.texture.dimensions != 0) object["texture"] = json_of(descriptor.texture);
  if (descriptor.sampler != SamplerState{}) object["sampler"] = json_of(descriptor.sampler);
}

void read_image_state(const Json& object, engine::Descriptor& descriptor) {
  json::if_given(object, "texture", [&](const Json& given) {
    descriptor.texture = read_texture(given, descriptor.memory.size);
  });
  json::if_given(object, "sampler",
                 [&](const Json& given) { descriptor.sampler = read_sampler(given); });
}

}  // namespace wavegrid::watch
