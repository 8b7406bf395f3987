// An image on the host, sampled by plain loops, to hold a device's results to.
#pragma once

#include <array>
#include <cmath>

#include "device/fixture.hpp"

namespace wavegrid::test {

using Vector = std::array<float, 4>;
using Position = std::array<int, 3>;

/// Random rgba8 texels.
struct HostImage {
  HostImage(Extent extent, std::uint32_t dimension_count, bool is_layered = false)
      : size(extent),
        dimensions(dimension_count),
        layered(is_layered),
        texels(random_words(size.volume(), std::uint64_t{1} << 32)) {}

  Image upload() const {
    const Device& on = device();
    constexpr Format format = Format::rgba8;
    Image image = layered           ? (dimensions == 1 ? on.allocate_layered_image_1d(format, size)
                                                       : on.allocate_layered_image_2d(format, size))
                  : dimensions == 1 ? on.allocate_image_1d(format, size)
                  : dimensions == 2 ? on.allocate_image_2d(format, size)
                                    : on.allocate_image_3d(format, size);
    image.upload(texels);
    return image;
  }

  Vector fetch(Position at, Sampler::Address address = Sampler::Address::border) const {
    std::size_t index = 0;
    for (std::size_t axis = 3; axis-- > 0;) {
      const auto length = static_cast<int>(size[axis]);
      int i = at[axis];
      if (axis >= dimensions || address == Sampler::Address::clamp) {
        i = std::clamp(i, 0, length - 1);
      } else if (address != Sampler::Address::border) {
        const int period = address == Sampler::Address::mirror ? 2 * length : length;
        i = (i % period + period) % period;
        if (i >= length) i = period - 1 - i;
      }
      if (i < 0 || i >= length) return {};
      index = index * size[axis] + static_cast<std::size_t>(i);
    }
    Vector texel;
    for (std::size_t c = 0; c < 4; ++c)
      texel[c] = static_cast<float>(texels[index] >> (8 * c) & 255) / 255;
    return texel;
  }

  /// `point` is in texels, and after those may have a layer.
  Vector sample(const Vector& point, const Sampler& sampler) const {
    const bool is_linear = sampler.filter == Sampler::Filter::linear;
    Vector sum{};
    for (std::uint32_t corner = 0; corner < (is_linear ? 1U << dimensions : 1); ++corner) {
      Position at{};
      float weight = 1;
      if (layered) at[dimensions] = static_cast<int>(std::lround(point[dimensions]));
      for (std::size_t axis = 0; axis < dimensions; ++axis) {
        const float x = point[axis] - (is_linear ? 0.5F : 0);
        const float fraction = x - std::floor(x);
        const bool is_far = (corner >> axis & 1) != 0;
        at[axis] = static_cast<int>(std::floor(x)) + (is_far ? 1 : 0);
        if (is_linear) weight *= is_far ? fraction : 1 - fraction;
      }
      const Vector texel = fetch(at, sampler.address);
      for (std::size_t c = 0; c < 4; ++c) sum[c] += weight * texel[c];
    }
    return sum;
  }

  /// Points in texels, in the image and well past each edge. None is near a texel's edge or centre,
  /// where devices may round either way.
  std::vector<Vector> points(std::size_t count) const {
    const Words random = random_words(4 * count, 1 << 30);
    std::vector<Vector> result(count);
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t axis = 0; axis < dimensions + (layered ? 1 : 0); ++axis) {
        const std::uint32_t bits = random[4 * i + axis];
        const std::uint32_t lengths = i % 2 == 0 ? 1 : 5;
        const std::uint32_t before = lengths / 2 * size[axis];
        const float half_texels = static_cast<float>(bits / 64 % (2 * lengths * size[axis])) +
                                  0.1F + static_cast<float>(bits % 64) / 80;
        result[i][axis] = half_texels / 2 - static_cast<float>(before);
      }
    }
    return result;
  }

  /// The same points as a kernel gives them to `sampler`.
  Buffer<Vector> coordinates(std::vector<Vector> in_texels, const Sampler& sampler) const {
    for (Vector& point : in_texels) {
      for (std::size_t axis = 0; sampler.normalized && axis < dimensions; ++axis)
        point[axis] /= static_cast<float>(size[axis]);
    }
    return device().upload(in_texels);
  }

  /// A linear filter may weigh with 8 bits along each axis, and keep only as many of its result.
  float tolerance(const Sampler& sampler) const {
    return sampler.filter == Sampler::Filter::linear ? static_cast<float>(dimensions + 1) / 255
                                                     : 1e-3F;
  }

  Extent size;
  std::uint32_t dimensions;
  bool layered;
  Words texels;
};

inline testing::AssertionResult near(const Vector& got, const Vector& expected, float tolerance) {
  for (std::size_t c = 0; c < 4; ++c) {
    if (std::abs(got[c] - expected[c]) <= tolerance) continue;
    return testing::AssertionFailure()
           << "channel " << c << " is " << got[c] << ", not " << expected[c];
  }
  return testing::AssertionSuccess();
}

}  // namespace wavegrid::test
