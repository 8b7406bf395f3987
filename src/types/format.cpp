#include <wavegrid/format.hpp>

#include <array>

namespace wavegrid {
namespace {

using enum ScalarType;

/// Formats come in families of one, two and four channels, in the order of the enumeration.
struct Family {
  std::array<std::string_view, 3> names;
  ScalarType stored;
  ScalarType texel;
};

constexpr std::array<Family, 10> families{{
    {{"r8", "rg8", "rgba8"}, uint8, float32},
    {{"r16", "rg16", "rgba16"}, uint16, float32},
    {{"r16f", "rg16f", "rgba16f"}, float16, float32},
    {{"r32f", "rg32f", "rgba32f"}, float32, float32},
    {{"r8ui", "rg8ui", "rgba8ui"}, uint8, uint32},
    {{"r16ui", "rg16ui", "rgba16ui"}, uint16, uint32},
    {{"r32ui", "rg32ui", "rgba32ui"}, uint32, uint32},
    {{"r8i", "rg8i", "rgba8i"}, int8, int32},
    {{"r16i", "rg16i", "rgba16i"}, int16, int32},
    {{"r32i", "rg32i", "rgba32i"}, int32, int32},
}};

}  // namespace

FormatInfo info_of(Format format) {
  const auto index = static_cast<std::size_t>(format);
  const Family& family = families.at(index / 3);
  return {family.names[index % 3], 1U << (index % 3), family.stored, family.texel};
}

std::optional<Format> format_named(std::string_view name) {
  for (std::size_t index = 0; index < 3 * families.size(); ++index) {
    if (families[index / 3].names[index % 3] == name) return static_cast<Format>(index);
  }
  return std::nullopt;
}

}  // namespace wavegrid
