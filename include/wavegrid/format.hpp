#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <wavegrid/export.hpp>
#include <wavegrid/number.hpp>

namespace wavegrid {

/// Texel formats, by their GLSL names. Those with no suffix read as floats from 0 to 1.
// clang-format off
enum class Format : std::uint8_t {
  r8,    rg8,    rgba8,    r16,   rg16,   rgba16,
  r16f,  rg16f,  rgba16f,  r32f,  rg32f,  rgba32f,
  r8ui,  rg8ui,  rgba8ui,  r16ui, rg16ui, rgba16ui, r32ui, rg32ui, rgba32ui,
  r8i,   rg8i,   rgba8i,   r16i,  rg16i,  rgba16i,  r32i,  rg32i,  rgba32i,
};
// clang-format on

struct FormatInfo {
  std::string_view name;
  std::uint32_t channels;
  ScalarType stored;  ///< One channel in memory.
  ScalarType texel;   ///< One channel as a kernel sees it: float32, uint32 or int32.

  std::size_t texel_bytes() const { return channels * size_of(stored); }
  bool normalized() const { return is_float(texel) && !is_float(stored); }
};

WAVEGRID_API FormatInfo info_of(Format format);
WAVEGRID_API std::optional<Format> format_named(std::string_view name);

}  // namespace wavegrid
