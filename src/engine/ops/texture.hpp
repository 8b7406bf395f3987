// Reads, writes and filters the texels of one image, by Vulkan's rules.
#pragma once

#include <array>
#include <cstdint>

#include "engine/launch.hpp"

namespace wavegrid::engine {

/// Four channels as a kernel sees them: the bits of floats or of integers.
using Texel = std::array<std::uint32_t, 4>;
using Position = std::array<std::int64_t, 3>;

class TextureView {
 public:
  explicit TextureView(const Descriptor& descriptor);

  /// `out_of_bounds` outside the image.
  std::uint32_t offset_of(const Position& position) const;

  /// Outside the image, a read gives zeros and a write is dropped.
  Texel read(const Position& position) const;
  void write(const Position& position, const Texel& texel) const;

  /// `shift` is in texels. There is one level of detail.
  Texel sample(const Sampler& sampler, const std::array<float, 3>& coordinate,
               const Position& shift, Filtering how) const;

 private:
  Texel decode(const std::byte* bytes) const;
  Texel fetch(const Sampler& sampler, Position position) const;

  Region memory_;
  Texture texture_;
  FormatInfo format_;
  std::size_t channel_bytes_;
};

}  // namespace wavegrid::engine
