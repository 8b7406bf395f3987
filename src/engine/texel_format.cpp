#include "engine/texel_format.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "support/half.hpp"

namespace wavegrid::engine {
namespace {

using enum TexelInfo::Number;
using std::size_t;
using std::uint32_t;
using std::uint8_t;

constexpr TexelInfo plain(std::string_view name, TexelInfo::Number number, uint8_t bits,
                          uint8_t channels) {
  TexelInfo info{name, number, static_cast<uint8_t>(bits * channels / 8), channels, {}, {}};
  for (size_t channel = 0; channel < channels; ++channel) {
    info.bits[channel] = bits;
    info.first_bit[channel] = static_cast<uint8_t>(channel * bits);
  }
  return info;
}

#define WAVEGRID_FAMILY(bits, suffix, number)                                          \
  plain("r" #bits suffix, number, bits, 1), plain("rg" #bits suffix, number, bits, 2), \
      plain("rgba" #bits suffix, number, bits, 4)

/// It starts with Format's, in their order.
constexpr auto formats = std::to_array<TexelInfo>({
    WAVEGRID_FAMILY(8, "", unorm),
    WAVEGRID_FAMILY(16, "", unorm),
    WAVEGRID_FAMILY(16, "f", sfloat),
    WAVEGRID_FAMILY(32, "f", sfloat),
    WAVEGRID_FAMILY(8, "ui", uint),
    WAVEGRID_FAMILY(16, "ui", uint),
    WAVEGRID_FAMILY(32, "ui", uint),
    WAVEGRID_FAMILY(8, "i", sint),
    WAVEGRID_FAMILY(16, "i", sint),
    WAVEGRID_FAMILY(32, "i", sint),
    WAVEGRID_FAMILY(8, "_snorm", snorm),
    WAVEGRID_FAMILY(16, "_snorm", snorm),
    WAVEGRID_FAMILY(8, "_srgb", srgb),
    {"bgra8", unorm, 4, 4, {8, 8, 8, 8}, {16, 8, 0, 24}},
    {"bgra8_srgb", srgb, 4, 4, {8, 8, 8, 8}, {16, 8, 0, 24}},
    {"rgb10_a2", unorm, 4, 4, {10, 10, 10, 2}, {0, 10, 20, 30}},
    {"rgb10_a2ui", uint, 4, 4, {10, 10, 10, 2}, {0, 10, 20, 30}},
    {"bgr10_a2", unorm, 4, 4, {10, 10, 10, 2}, {20, 10, 0, 30}},
    {"bgr10_a2ui", uint, 4, 4, {10, 10, 10, 2}, {20, 10, 0, 30}},
    {"r11f_g11f_b10f", ufloat, 4, 3, {11, 11, 10}, {0, 11, 22}},
    {"rgb9_e5", shared_exponent, 4, 3, {9, 9, 9}, {0, 9, 18}},
    {"b5_g6_r5", unorm, 2, 3, {5, 6, 5}, {11, 5, 0}},
    {"r5_g6_b5", unorm, 2, 3, {5, 6, 5}, {0, 5, 11}},
    {"bgr5_a1", unorm, 2, 4, {5, 5, 5, 1}, {10, 5, 0, 15}},
    {"argb4", unorm, 2, 4, {4, 4, 4, 4}, {4, 8, 12, 0}},
    {"abgr4", unorm, 2, 4, {4, 4, 4, 4}, {12, 8, 4, 0}},
});

#undef WAVEGRID_FAMILY

constexpr uint32_t exponent_at = 27;  // of a shared one
constexpr int shared_bias = 24;       // a mantissa's unit is 2 to the exponent less this
constexpr uint32_t half_bits = 15;    // without the sign

uint32_t mask_of(uint32_t bits) {
  return ~0U >> (32 - bits);
}

/// NaN gives 0.
float clamped(float value, float low, float high) {
  return std::isnan(value) ? 0 : std::clamp(value, low, high);
}

uint32_t scaled(float unit, uint32_t largest) {
  return static_cast<uint32_t>(std::lrint(unit * static_cast<float>(largest)));
}

float to_srgb(float linear) {
  return linear <= 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

float from_srgb(uint32_t code) {
  static const auto table = [] {
    std::array<float, 256> linear{};
    for (size_t i = 0; i < linear.size(); ++i) {
      const double unit = static_cast<double>(i) / 255;
      linear[i] = static_cast<float>(unit <= 0.04045 ? unit / 12.92
                                                     : std::pow((unit + 0.055) / 1.055, 2.4));
    }
    return linear;
  }();
  return table[code];
}

/// Such a float is a half without its sign and its last bits. What is finite stays so.
uint32_t to_unsigned_float(float value, uint32_t bits) {
  const uint32_t infinity = half_infinity >> (half_bits - bits);
  if (std::isnan(value)) return infinity | 1;
  if (value <= 0) return 0;
  if (std::isinf(value)) return infinity;
  const int fraction = static_cast<int>(bits) - 5;
  const int exponent = std::max(std::ilogb(value), -14);
  // The leading one, and a carry from rounding, add to the exponent.
  const auto mantissa = static_cast<uint32_t>(std::lrint(std::ldexp(value, fraction - exponent)));
  return std::min((static_cast<uint32_t>(exponent + 14) << fraction) + mantissa, infinity - 1);
}

uint32_t to_shared_exponent(const Colour& colour) {
  constexpr float most = 0x1.ffp15F;
  std::array<float, 3> values{};
  for (size_t i = 0; i < 3; ++i) values[i] = clamped(std::bit_cast<float>(colour[i]), 0, most);
  const float largest = std::ranges::max(values);
  int exponent = largest > 0 ? std::max(std::ilogb(largest) + 16, 0) : 0;
  const auto mantissa = [&](float value) {
    return static_cast<uint32_t>(std::lround(std::ldexp(value, shared_bias - exponent)));
  };
  if (mantissa(largest) == 512) ++exponent;
  return mantissa(values[0]) | mantissa(values[1]) << 9 | mantissa(values[2]) << 18 |
         static_cast<uint32_t>(exponent) << exponent_at;
}

uint32_t encode_channel(const TexelInfo& format, size_t channel, uint32_t word) {
  const uint32_t bits = format.bits[channel];
  const uint32_t largest = mask_of(bits);
  const auto value = std::bit_cast<float>(word);
  switch (format.number) {
    case uint: return std::min(word, largest);
    case sint: {
      const auto most = static_cast<std::int32_t>(largest / 2);
      return static_cast<uint32_t>(std::clamp(static_cast<std::int32_t>(word), ~most, most)) &
             largest;
    }
    case snorm: return scaled(clamped(value, -1, 1), largest / 2) & largest;
    case sfloat: return bits == 16 ? to_half(value) : word;
    case ufloat: return to_unsigned_float(value, bits);
    default: {
      const float unit = clamped(value, 0, 1);
      return scaled(format.number == srgb && channel < 3 ? to_srgb(unit) : unit, largest);
    }
  }
}

}  // namespace

TexelFormat texel_format(Format format) {
  return static_cast<TexelFormat>(format);
}

std::optional<TexelFormat> texel_format_named(std::string_view name) {
  const auto* const found = std::ranges::find(formats, name, &TexelInfo::name);
  if (found == formats.end()) return std::nullopt;
  return static_cast<TexelFormat>(found - formats.begin());
}

const TexelInfo& info_of(TexelFormat format) {
  return formats.at(static_cast<size_t>(format));
}

std::array<uint32_t, 4> encode_texel(const TexelInfo& format, const Colour& colour) {
  if (format.number == shared_exponent) return {to_shared_exponent(colour)};
  std::array<uint32_t, 4> words{};
  for (size_t channel = 0; channel < format.channels; ++channel) {
    const uint32_t first = format.first_bit[channel];
    words[first / 32] |= encode_channel(format, channel, colour[channel]) << first % 32;
  }
  return words;
}

Colour decode_rare_texel(const TexelInfo& format, uint32_t texel) {
  Colour colour{};
  for (size_t channel = 0; channel < format.channels; ++channel) {
    const uint32_t bits = format.bits[channel];
    const uint32_t code = texel >> format.first_bit[channel] & mask_of(bits);
    auto value = static_cast<float>(code);
    if (format.number == srgb) {
      value = channel < 3 ? from_srgb(code) : value / 255;
    } else if (format.number == ufloat) {
      value = static_cast<float>(from_half(code << (half_bits - bits)));
    } else {
      value = std::ldexp(value, static_cast<int>(texel >> exponent_at) - shared_bias);
    }
    colour[channel] = std::bit_cast<uint32_t>(value);
  }
  return colour;
}

}  // namespace wavegrid::engine
