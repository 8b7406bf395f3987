// Images for tests of the driver. They are always in the general layout.
#pragma once

#include <array>
#include <map>

#include "driver/fixture.hpp"

namespace wavegrid::test {

using Vec4 = std::array<float, 4>;

inline constexpr VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
inline constexpr VkImageAspectFlags colour = VK_IMAGE_ASPECT_COLOR_BIT;
inline constexpr VkImageSubresourceRange all_of_it{colour, 0, VK_REMAINING_MIP_LEVELS, 0,
                                                   VK_REMAINING_ARRAY_LAYERS};
inline constexpr VkDescriptorType sampled = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
inline constexpr VkDescriptorType stored = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;

/// It has as many dimensions as `size` needs, and every usage.
VkImageCreateInfo image_info(VkFormat format, VkExtent3D size, std::uint32_t levels = 1,
                             std::uint32_t layers = 1);
/// `first`, `first` + 1 and so on.
Words counting(std::size_t count, std::uint32_t first = 0);

class ImageGpu : public Gpu {
 public:
  using Gpu::Gpu;

  /// Gets memory of its own if it is given none.
  VkImage image(const VkImageCreateInfo& info, VkDeviceMemory in = nullptr, VkDeviceSize at = 0);
  void make_general(VkImage made);
  VkImageView view(VkImage of, VkImageViewType type, VkFormat format,
                   VkImageSubresourceRange part = all_of_it, VkComponentMapping swizzle = {});
  VkSampler sampler(VkSamplerCreateInfo info = {});

  void upload(VkImage to, VkExtent3D size, const Words& words,
              VkImageSubresourceLayers part = {colour, 0, 0, 1});
  Words download(VkImage from, VkExtent3D size, std::size_t words,
                 VkImageSubresourceLayers part = {colour, 0, 0, 1});

  /// What a kernel can reach as `image`.
  struct Subject {
    std::string declaration;  ///< Such as "sampler2D".
    VkDescriptorType type;
    VkImageView view = nullptr;
    VkSampler sampler = nullptr;
    VkBufferView texels = nullptr;
  };
  /// Runs `statements` in a thread for each four words of `given`, which it has as `uvec4 u`, and
  /// `ivec4 i` and `vec4 f`. Returns what each passes to `give`, a vector of any such type.
  Words apply(const Subject& subject, const std::string& statements, const Words& given);
  std::vector<Vec4> apply(const Subject& subject, const std::string& statements,
                          const std::vector<Vec4>& given);

 private:
  std::map<std::string, Kernel> kernels_;
};

class ImageTest : public testing::Test, public ImageGpu {};

}  // namespace wavegrid::test
