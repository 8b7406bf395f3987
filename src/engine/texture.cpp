#include "engine/texture.hpp"

#include <algorithm>

#include "support/arithmetic.hpp"

namespace wavegrid::engine {

using std::size_t;
using std::uint32_t;
using std::uint64_t;

Texture::Level Texture::level(uint32_t number) const {
  if (number >= std::min(levels, max_levels)) return {};
  const size_t axes = std::min(dimensions, 3U);
  Level found{0, size};
  const auto in_a_layer = [&] {
    uint64_t texels = 1;
    for (size_t axis = 0; axis < axes; ++axis) texels *= found.size[axis];
    return texels;
  };
  for (; number > 0; --number) {
    found.first_texel += found.size.volume() + layers_after * in_a_layer();
    for (size_t axis = 0; axis < axes; ++axis)
      found.size[axis] = std::max(found.size[axis] / 2, 1U);
    found.first_texel += layers_before * in_a_layer();
  }
  return found;
}

uint64_t Texture::bytes() const {
  const Level last = level(levels - 1);
  return saturating_multiply(saturating_add(last.first_texel, last.size.volume()),
                             info_of(format).texel_bytes());
}

SamplerState sampler_state(const Sampler& sampler) {
  return {.magnify = sampler.filter,
          .minify = sampler.filter,
          .address = {sampler.address, sampler.address, sampler.address},
          .normalized = sampler.normalized};
}

CubeTexel across_edge(CubeTexel texel, std::int32_t size) {
  const size_t leaves = texel[0] < 0 || texel[0] >= size ? 0 : 1;
  if (texel[leaves] >= 0 && texel[leaves] < size) return texel;
  // The texel's centre in space, in half texels from the cube's centre, folded over the edge.
  const auto& from = cube_faces.at(static_cast<size_t>(texel[2]));
  std::array<std::int32_t, 3> point{};
  for (size_t i = 0; i < 2; ++i) {
    point[from[i].axis] = from[i].sign * (2 * std::clamp(texel[i], 0, size - 1) + 1 - size);
  }
  point[from[2].axis] = from[2].sign * (size - 1);
  const bool is_negative = (texel[leaves] < 0) == (from[leaves].sign > 0);
  const size_t face = 2 * size_t{from[leaves].axis} + (is_negative ? 1 : 0);
  const auto along = [&](CubeAxis to) { return (to.sign * point[to.axis] + size - 1) / 2; };
  return {along(cube_faces[face][0]), along(cube_faces[face][1]), static_cast<std::int32_t>(face)};
}

}  // namespace wavegrid::engine
