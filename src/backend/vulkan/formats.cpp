#include "backend/vulkan/formats.hpp"

#include <array>

namespace wavegrid::vulkan {
namespace {

// In the order of Format.
// clang-format off
constexpr std::array native_formats{
    VK_FORMAT_R8_UNORM, VK_FORMAT_R8G8_UNORM, VK_FORMAT_R8G8B8A8_UNORM,
    VK_FORMAT_R16_UNORM, VK_FORMAT_R16G16_UNORM, VK_FORMAT_R16G16B16A16_UNORM,
    VK_FORMAT_R16_SFLOAT, VK_FORMAT_R16G16_SFLOAT, VK_FORMAT_R16G16B16A16_SFLOAT,
    VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT,
    VK_FORMAT_R8_UINT, VK_FORMAT_R8G8_UINT, VK_FORMAT_R8G8B8A8_UINT,
    VK_FORMAT_R16_UINT, VK_FORMAT_R16G16_UINT, VK_FORMAT_R16G16B16A16_UINT,
    VK_FORMAT_R32_UINT, VK_FORMAT_R32G32_UINT, VK_FORMAT_R32G32B32A32_UINT,
    VK_FORMAT_R8_SINT, VK_FORMAT_R8G8_SINT, VK_FORMAT_R8G8B8A8_SINT,
    VK_FORMAT_R16_SINT, VK_FORMAT_R16G16_SINT, VK_FORMAT_R16G16B16A16_SINT,
    VK_FORMAT_R32_SINT, VK_FORMAT_R32G32_SINT, VK_FORMAT_R32G32B32A32_SINT,
};
// clang-format on

}  // namespace

VkFormat native_format(Format format) {
  return native_formats.at(static_cast<std::size_t>(format));
}

backend::FormatSupport support_for(const Adapter& adapter, Format format) {
  const VkFormatProperties& properties = adapter.formats.at(static_cast<std::size_t>(format));
  const VkFormatFeatureFlags image = properties.optimalTilingFeatures;
  const VkFormatFeatureFlags buffer = properties.bufferFeatures;
  return {.storage_image = (image & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT) != 0,
          .sampled_image = (image & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT) != 0,
          .linear_filter = (image & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT) != 0,
          .uniform_texel_buffer = (buffer & VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT) != 0,
          .storage_texel_buffer = (buffer & VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT) != 0};
}

std::vector<VkFormatProperties> query_formats(const Instance& instance, VkPhysicalDevice device) {
  std::vector<VkFormatProperties> formats(native_formats.size());
  for (std::size_t i = 0; i < formats.size(); ++i)
    instance.vk.vkGetPhysicalDeviceFormatProperties(device, native_formats[i], &formats[i]);
  return formats;
}

}  // namespace wavegrid::vulkan
