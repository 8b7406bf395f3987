// How texels are stored. A Vulkan program may use more formats than the library's Format names.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <wavegrid/format.hpp>

namespace wavegrid::engine {

/// Its values come from the two functions below. Their numbers are not stable; their names are.
enum class TexelFormat : std::uint8_t {};

TexelFormat texel_format(Format format);
std::optional<TexelFormat> texel_format_named(std::string_view name);

struct TexelInfo {
  /// What a channel's bits mean. The last three are converted a texel at a time.
  // clang-format off
  enum class Number : std::uint8_t {
    uint, sint, unorm, snorm, sfloat, ufloat, srgb, shared_exponent,
  };
  // clang-format on

  std::string_view name;
  Number number;
  std::uint8_t bytes;  ///< A power of two.
  std::uint8_t channels;
  std::array<std::uint8_t, 4> bits;       ///< Of red, green, blue and alpha.
  std::array<std::uint8_t, 4> first_bit;  ///< No channel lies across two words.

  std::size_t texel_bytes() const { return bytes; }
  bool has_floats() const { return number >= Number::unorm; }
  bool is_rare() const { return number >= Number::ufloat; }
};

const TexelInfo& info_of(TexelFormat format);

/// Red, green, blue and alpha as a kernel sees them: the bits of floats or of integers.
using Colour = std::array<std::uint32_t, 4>;

/// The texel is the result's first `bytes`. What the format cannot hold is clamped.
std::array<std::uint32_t, 4> encode_texel(const TexelInfo& format, const Colour& colour);
/// For a format that `is_rare`. Missing channels are zero.
Colour decode_rare_texel(const TexelInfo& format, std::uint32_t texel);

}  // namespace wavegrid::engine
