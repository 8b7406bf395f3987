// Filters, address modes, levels of detail and cubes, against the specification's formulas.
#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "driver/images.hpp"

namespace wavegrid::test {
namespace {

using std::size_t;
using std::uint32_t;

constexpr VkFormat real = VK_FORMAT_R32_SFLOAT;
constexpr VkFilter linear = VK_FILTER_LINEAR;

/// One channel of one level.
struct Level {
  std::array<int, 3> size;
  std::vector<float> texels;

  double at(std::array<int, 3> place, const VkSamplerCreateInfo& how) const {
    const std::array modes{how.addressModeU, how.addressModeV, how.addressModeW};
    int index = 0;
    for (size_t axis = 3; axis-- > 0;) {
      const int side = size[axis];
      int i = place[axis];
      const int in_pair = (i + 1000 * side) % (2 * side);
      if (modes[axis] == VK_SAMPLER_ADDRESS_MODE_REPEAT) i = in_pair % side;
      if (modes[axis] == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE) i = std::clamp(i, 0, side - 1);
      if (modes[axis] == VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT)
        i = in_pair < side ? in_pair : 2 * side - 1 - in_pair;
      if (i < 0 || i >= side) return how.borderColor == VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE ? 1 : 0;
      index = index * side + i;
    }
    return texels[static_cast<size_t>(index)];
  }

  double filtered(Vec4 point, VkFilter filter, const VkSamplerCreateInfo& how) const {
    double sum = 0;
    for (int corner = 0; corner < (filter == linear ? 8 : 1); ++corner) {
      std::array<int, 3> place{};
      double weight = 1;
      for (size_t axis = 0; axis < 3; ++axis) {
        const double u = double{point[axis]} * (how.unnormalizedCoordinates != 0 ? 1 : size[axis]);
        place[axis] = static_cast<int>(std::floor(filter == linear ? u - 0.5 : u));
        place[axis] += corner >> axis & 1;
        if (filter == linear) weight *= 1 - std::abs(place[axis] + 0.5 - u);
      }
      sum += weight * at(place, how);
    }
    return sum;
  }
};

double sample(const std::vector<Level>& levels, Vec4 point, const VkSamplerCreateInfo& how) {
  const float lod = std::clamp(point[3] + how.mipLodBias, how.minLod, how.maxLod);
  double level = std::clamp<double>(lod, 0, static_cast<double>(levels.size() - 1));
  if (how.mipmapMode == VK_SAMPLER_MIPMAP_MODE_NEAREST) level = std::ceil(level + 0.5) - 1;
  double sum = 0;
  for (size_t i = 0; i < levels.size(); ++i) {
    sum += std::max(0.0, 1 - std::abs(level - static_cast<double>(i))) *
           levels[i].filtered(point, lod > 0 ? how.minFilter : how.magFilter, how);
  }
  return sum;
}

class Samplers : public ImageTest {
 protected:
  /// A multiple of 1/64, so that it is exact in texels too.
  float between(int low, int high) {
    return static_cast<float>(std::uniform_int_distribution(64 * low, 64 * high)(random)) / 64;
  }

  /// Fills `levels` with random texels.
  VkImageView random_view(const VkImageCreateInfo& info, VkImageViewType type) {
    VkImage picture = image(info);
    for (uint32_t number = 0; number < info.mipLevels; ++number) {
      const auto side = [&](uint32_t base) { return std::max(base >> number, 1U); };
      const VkExtent3D size{side(info.extent.width), side(info.extent.height),
                            side(info.extent.depth)};
      Level& level = levels.emplace_back();
      level.size = std::bit_cast<std::array<int, 3>>(size);
      Words words(size_t{size.width} * size.height * size.depth * info.arrayLayers);
      for (uint32_t& word : words)
        word = std::bit_cast<uint32_t>(level.texels.emplace_back(between(0, 8)));
      upload(picture, size, words, {colour, number, 0, info.arrayLayers});
    }
    return view(picture, type, real);
  }

  VkImageView random_cube(uint32_t side, uint32_t level_count) {
    VkImageCreateInfo info = image_info(real, {side, side, 1}, level_count, 6);
    info.flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    return random_view(info, VK_IMAGE_VIEW_TYPE_CUBE);
  }

  std::vector<Level> levels;
  std::mt19937 random{1};  // NOLINT: it should repeat
};

constexpr VkSamplerCreateInfo smooth{.magFilter = linear,
                                     .minFilter = linear,
                                     .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                                     .maxLod = VK_LOD_CLAMP_NONE};

TEST_F(Samplers, FilterWithinAndBetweenLevels) {
  VkImageView solid = random_view(image_info(real, {9, 6, 5}, 3), VK_IMAGE_VIEW_TYPE_3D);
  for (uint32_t round = 0; round < 48; ++round) {
    const auto mode = [&] { return static_cast<VkSamplerAddressMode>(random() % 4); };
    const VkSamplerCreateInfo how{.magFilter = static_cast<VkFilter>(round % 2),
                                  .minFilter = static_cast<VkFilter>(round / 2 % 2),
                                  .mipmapMode = static_cast<VkSamplerMipmapMode>(round / 4 % 2),
                                  .addressModeU = mode(),
                                  .addressModeV = mode(),
                                  .addressModeW = mode(),
                                  .mipLodBias = between(-1, 1),
                                  .minLod = between(-2, 1),
                                  .maxLod = between(1, 3),
                                  .borderColor = static_cast<VkBorderColor>(round % 3 * 2)};
    std::vector<Vec4> points(70);
    for (Vec4& point : points)
      point = {between(-2, 2), between(-1, 2), between(0, 1), between(-1, 3)};
    const std::vector<Vec4> got = apply({"sampler3D", sampled, solid, sampler(how)},
                                        "give(textureLod(image, f.xyz, f.w));", points);
    for (size_t i = 0; i < points.size(); ++i) {
      ASSERT_NEAR(got[i][0], sample(levels, points[i], how), 1e-4) << round << ", point " << i;
    }
  }
}

TEST_F(Samplers, TakeTheLevelFromTheLongerGradient) {
  VkImageView flat = random_view(image_info(real, {16, 8, 1}, 4), VK_IMAGE_VIEW_TYPE_2D);
  std::vector<Vec4> points(70);
  for (Vec4& point : points) point = {between(0, 1), between(0, 1), between(0, 1), between(0, 1)};
  const std::vector<Vec4> got =
      apply({"sampler2D", sampled, flat, sampler(smooth)},
            "give(textureGrad(image, f.xy, f.zz / 4, vec2(0, f.w)));", points);
  for (size_t i = 0; i < points.size(); ++i) {
    const auto [s, t, first, second] = points[i];
    const float lod = std::log2(std::max(std::hypot(4 * first, 2 * first), 8 * second));
    ASSERT_NEAR(got[i][0], sample(levels, {s, t, 0.5, lod}, smooth), 1e-4) << i;
  }
}

TEST_F(Samplers, CountInTexelsAndPutTheBorderBeforeTheSwizzle) {
  VkImage picture = image(image_info(VK_FORMAT_R8G8B8A8_UNORM, {2, 2, 1}));
  upload(picture, {2, 2, 1}, {0, 0x00ff3300, 0, 0});
  const VkComponentMapping swizzle{VK_COMPONENT_SWIZZLE_A, VK_COMPONENT_SWIZZLE_B,
                                   VK_COMPONENT_SWIZZLE_G, VK_COMPONENT_SWIZZLE_ZERO};
  const Subject subject{
      "sampler2D", sampled,
      view(picture, VK_IMAGE_VIEW_TYPE_2D, VK_FORMAT_R8G8B8A8_UNORM, all_of_it, swizzle),
      sampler({.magFilter = linear,
               .minFilter = linear,
               .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
               .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
               .borderColor = VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK,
               .unnormalizedCoordinates = VK_TRUE})};
  EXPECT_EQ(apply(subject, "give(textureLod(image, f.xy, 0));",
                  std::vector<Vec4>{{1.5, -7}, {2, 0.5}, {-3, 1}}),
            (std::vector<Vec4>{{0, 1, 0.2F, 0}, {0.5, 0.5, 0.1F, 0}, {1, 0, 0, 0}}));
}

/// Of the point at (s, t) on a face, each from -1 to 1.
Vec4 direction(size_t face, float s, float t) {
  return std::array<Vec4, 6>{
      {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}}[face];
}

TEST_F(Samplers, BlendAcrossTheEdgesOfACube) {
  const Subject cube{"samplerCube", sampled, random_cube(4, 1), sampler(smooth)};
  const auto centre = [](size_t i) { return static_cast<float>(i % 4) / 2 - 0.75F; };
  std::vector<Vec4> centres;
  std::vector<Vec4> points;
  for (size_t i = 0; i < 96; ++i) centres.push_back(direction(i / 16, centre(i), centre(i / 4)));
  for (size_t i = 0; i < 96; ++i) {
    const float edge = i / 4 % 2 == 0 ? -1 : 1;
    points.push_back(i / 8 % 2 == 0 ? direction(i / 16, edge, centre(i))
                                    : direction(i / 16, centre(i), edge));
  }
  points.insert(points.end(), centres.begin(), centres.end());
  const std::vector<Vec4> got = apply(cube, "give(textureLod(image, 2 * f.xyz, 0));", points);
  for (size_t i = 0; i < points.size(); ++i) {
    // On an edge, one texel of each face is that near.
    double sum = 0;
    int count = 0;
    for (size_t texel = 0; texel < centres.size(); ++texel) {
      const auto apart = [&](size_t axis) { return points[i][axis] - centres[texel][axis]; };
      if (std::hypot(apart(0), apart(1), apart(2)) > 0.3F) continue;
      sum += levels[0].texels[texel];
      ++count;
    }
    ASSERT_EQ(count, i < 96 ? 2 : 1);
    ASSERT_NEAR(got[i][0], sum / count, 1e-4) << i;
  }
}

TEST_F(Samplers, MeasureACubesGradientsOnItsFace) {
  const Subject cube{"samplerCube", sampled, random_cube(8, 4), sampler(smooth)};
  std::vector<Vec4> points;
  for (size_t face = 0; face < 6; ++face) points.push_back(direction(face, 0.5, 0));
  // A step along the direction moves nothing. One along the normal moves s by 1/4, or 2 texels.
  EXPECT_EQ(apply(cube, "give(textureGrad(image, f.xyz, 9 * f.xyz, trunc(f.xyz)));", points),
            apply(cube, "give(textureLod(image, f.xyz, 1));", points));
}

}  // namespace
}  // namespace wavegrid::test
