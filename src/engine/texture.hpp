// Images and samplers as the engine is given them. These are plain values, with no pointers.
#pragma once

#include <array>
#include <cstdint>

#include <wavegrid/grid.hpp>
#include <wavegrid/sampler.hpp>

#include "engine/texel_format.hpp"

namespace wavegrid::engine {

/// What a kernel gets for one channel.
enum class Swizzle : std::uint8_t { red, green, blue, alpha, zero, one };

/// How the memory of an image or a texel buffer is read: x fastest, with no padding, and one level
/// of detail after the other. Whatever it says, nothing outside that memory is touched.
struct Texture {
  static constexpr std::uint32_t max_levels = 32;
  static constexpr std::array unswizzled{Swizzle::red, Swizzle::green, Swizzle::blue,
                                         Swizzle::alpha};

  struct Level {
    std::uint64_t first_texel = 0;
    Extent size{0, 0, 0};
  };

  TexelFormat format = {};
  Extent size{0, 0, 0};          ///< Of level 0.
  std::uint32_t dimensions = 0;  ///< A further axis counts layers, or the faces of a cube.
  std::uint32_t levels = 1;
  /// The layers of each level that a view leaves out. Its memory starts at its own first texel.
  std::uint32_t layers_before = 0;
  std::uint32_t layers_after = 0;
  std::array<Swizzle, 4> swizzle = unswizzled;

  /// One that it does not have is empty.
  Level level(std::uint32_t number) const;
  /// From its first texel to the end of its last.
  std::uint64_t bytes() const;
};

struct SamplerState {
  using Filter = Sampler::Filter;
  using Address = Sampler::Address;
  enum class Border : std::uint8_t { transparent, black, white };

  Filter magnify = Filter::linear;
  Filter minify = Filter::linear;
  Filter between_levels = Filter::nearest;
  std::array<Address, 3> address = {};
  Border border = Border::transparent;
  bool normalized = true;
  /// The level of detail that a kernel asks for is moved by the first, then held within the others.
  float lod_bias = 0;
  float min_lod = 0;
  float max_lod = 0;

  bool operator==(const SamplerState&) const = default;
};

SamplerState sampler_state(const Sampler& sampler);

/// A texel of a cube: x, y and the face.
using CubeTexel = std::array<std::int32_t, 3>;

/// Takes a texel just past the edge of its face onto the next face. At a corner, where three faces
/// meet, it picks one.
CubeTexel across_edge(CubeTexel texel, std::int32_t size);

/// For each face of a cube: the axes that its x, its y and its normal run along, and which way.
struct CubeAxis {
  std::uint8_t axis;
  std::int8_t sign;
};
inline constexpr std::array<std::array<CubeAxis, 3>, 6> cube_faces{{
    {{{2, -1}, {1, -1}, {0, 1}}},
    {{{2, 1}, {1, -1}, {0, -1}}},
    {{{0, 1}, {2, 1}, {1, 1}}},
    {{{0, 1}, {2, -1}, {1, -1}}},
    {{{0, 1}, {1, -1}, {2, 1}}},
    {{{0, -1}, {1, -1}, {2, -1}}},
}};

}  // namespace wavegrid::engine
