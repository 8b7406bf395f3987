#include "driver/images/formats.hpp"

#include <bit>

#include "driver/entry.hpp"
#include "driver/instance.hpp"

namespace wavegrid::driver {
namespace {

using std::uint32_t;

struct Named {
  VkFormat format;
  std::string_view name;  // the engine's
};

// clang-format off
#define WAVEGRID_FAMILY(bits, number, suffix)                             \
  {VK_FORMAT_R##bits##_##number, "r" #bits suffix},                       \
  {VK_FORMAT_R##bits##G##bits##_##number, "rg" #bits suffix},             \
  {VK_FORMAT_R##bits##G##bits##B##bits##A##bits##_##number, "rgba" #bits suffix}
// clang-format on

constexpr auto formats = std::to_array<Named>({
    WAVEGRID_FAMILY(8, UNORM, ""),
    WAVEGRID_FAMILY(8, SNORM, "_snorm"),
    WAVEGRID_FAMILY(8, UINT, "ui"),
    WAVEGRID_FAMILY(8, SINT, "i"),
    WAVEGRID_FAMILY(8, SRGB, "_srgb"),
    WAVEGRID_FAMILY(16, UNORM, ""),
    WAVEGRID_FAMILY(16, SNORM, "_snorm"),
    WAVEGRID_FAMILY(16, UINT, "ui"),
    WAVEGRID_FAMILY(16, SINT, "i"),
    WAVEGRID_FAMILY(16, SFLOAT, "f"),
    WAVEGRID_FAMILY(32, UINT, "ui"),
    WAVEGRID_FAMILY(32, SINT, "i"),
    WAVEGRID_FAMILY(32, SFLOAT, "f"),
    {VK_FORMAT_A8B8G8R8_UNORM_PACK32, "rgba8"},
    {VK_FORMAT_A8B8G8R8_SNORM_PACK32, "rgba8_snorm"},
    {VK_FORMAT_A8B8G8R8_UINT_PACK32, "rgba8ui"},
    {VK_FORMAT_A8B8G8R8_SINT_PACK32, "rgba8i"},
    {VK_FORMAT_A8B8G8R8_SRGB_PACK32, "rgba8_srgb"},
    {VK_FORMAT_B8G8R8A8_UNORM, "bgra8"},
    {VK_FORMAT_B8G8R8A8_SRGB, "bgra8_srgb"},
    {VK_FORMAT_A2B10G10R10_UNORM_PACK32, "rgb10_a2"},
    {VK_FORMAT_A2B10G10R10_UINT_PACK32, "rgb10_a2ui"},
    {VK_FORMAT_A2R10G10B10_UNORM_PACK32, "bgr10_a2"},
    {VK_FORMAT_A2R10G10B10_UINT_PACK32, "bgr10_a2ui"},
    {VK_FORMAT_B10G11R11_UFLOAT_PACK32, "r11f_g11f_b10f"},
    {VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, "rgb9_e5"},
    {VK_FORMAT_R5G6B5_UNORM_PACK16, "b5_g6_r5"},
    {VK_FORMAT_B5G6R5_UNORM_PACK16, "r5_g6_b5"},
    {VK_FORMAT_A1R5G5B5_UNORM_PACK16, "bgr5_a1"},
    {VK_FORMAT_B4G4R4A4_UNORM_PACK16, "argb4"},
    {VK_FORMAT_R4G4B4A4_UNORM_PACK16, "abgr4"},
});

#undef WAVEGRID_FAMILY

std::optional<engine::TexelFormat> find_format(VkFormat format) {
  const auto* const found = std::ranges::find(formats, format, &Named::format);
  return found != formats.end() ? engine::texel_format_named(found->name) : std::nullopt;
}

struct Features {
  VkFormatFeatureFlags2 image = 0;  // with either tiling
  VkFormatFeatureFlags2 buffer = 0;
};

Features features_of(const PhysicalDevice& gpu, VkFormat format) {
  using enum engine::TexelInfo::Number;
  const auto found = find_format(format);
  if (!found) return {};
  const engine::TexelInfo& info = info_of(*found);
  Features features{VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_2_TRANSFER_SRC_BIT |
                    VK_FORMAT_FEATURE_2_TRANSFER_DST_BIT};
  if (info.has_floats()) features.image |= VK_FORMAT_FEATURE_2_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
  // The engine could write these too, but few GPUs can.
  if (info.number == srgb || info.number == shared_exponent) return features;

  VkFormatFeatureFlags2 formatless = 0;
  if (gpu.features.contains("shaderStorageImageReadWithoutFormat"))
    formatless |= VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT;
  if (gpu.features.contains("shaderStorageImageWriteWithoutFormat"))
    formatless |= VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT;
  features.image |= VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT | formatless;
  features.buffer = VK_FORMAT_FEATURE_2_UNIFORM_TEXEL_BUFFER_BIT |
                    VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_BIT | formatless;
  if (info.bits[0] == 32 && info.channels == 1 &&
      (!info.has_floats() || gpu.features.contains("shaderImageFloat32Atomics"))) {
    features.image |= VK_FORMAT_FEATURE_2_STORAGE_IMAGE_ATOMIC_BIT;
    features.buffer |= VK_FORMAT_FEATURE_2_STORAGE_TEXEL_BUFFER_ATOMIC_BIT;
  }
  return features;
}

std::string obstacle_to(const PhysicalDevice& gpu, const VkImageCreateInfo& kind) {
  constexpr VkImageUsageFlags usages = VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                       VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                       VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT;
  constexpr VkImageCreateFlags flags =
      VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT |
      VK_IMAGE_CREATE_ALIAS_BIT | VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT |
      VK_IMAGE_CREATE_EXTENDED_USAGE_BIT;
  const VkFormatFeatureFlags2 features = features_of(gpu, kind.format).image;
  const auto number = static_cast<int>(kind.format);
  if (features == 0) return text("the device lacks VkFormat {}", number);
  if (kind.imageType > VK_IMAGE_TYPE_3D) return "an image must be 1D, 2D or 3D";
  if (kind.tiling > VK_IMAGE_TILING_LINEAR) return "an image's tiling must be linear or optimal";
  if ((kind.usage & ~usages) != 0) {
    return text("an image can be copied, sampled and stored to, and usage {:#x} is none of those",
                kind.usage & ~usages);
  }
  if ((kind.flags & ~flags) != 0) {
    return text("the device has no images with the flags {:#x}", kind.flags & ~flags);
  }
  // With extended usage, a view of another format may do the storing.
  if ((kind.usage & VK_IMAGE_USAGE_STORAGE_BIT) != 0 &&
      (features & VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT) == 0 &&
      (kind.flags & VK_IMAGE_CREATE_EXTENDED_USAGE_BIT) == 0) {
    return text("VkFormat {} cannot be a storage image's", number);
  }
  return {};
}

void get_format(VkPhysicalDevice gpu, VkFormat format, VkFormatProperties* properties) {
  const auto [image, buffer] = features_of(*gpu, format);
  const auto older = [](VkFormatFeatureFlags2 flags) {
    return static_cast<VkFormatFeatureFlags>(flags & VK_FORMAT_FEATURE_FLAG_BITS_MAX_ENUM);
  };
  *properties = {older(image), older(image), older(buffer)};
}

void get_format2(VkPhysicalDevice gpu, VkFormat format, VkFormatProperties2* properties) {
  get_format(gpu, format, &properties->formatProperties);
  if (auto* wide =
          find_in<VkFormatProperties3>(properties->pNext, VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3)) {
    const auto [image, buffer] = features_of(*gpu, format);
    *wide = {wide->sType, wide->pNext, image, image, buffer};
  }
}

VkResult get_image_format(VkPhysicalDevice gpu, VkFormat format, VkImageType type,
                          VkImageTiling tiling, VkImageUsageFlags usage, VkImageCreateFlags flags,
                          VkImageFormatProperties* properties) {
  const ImageSupport support = support_for(
      *gpu,
      {.flags = flags, .imageType = type, .format = format, .tiling = tiling, .usage = usage});
  *properties = support.limits;
  return support.obstacle.empty() ? VK_SUCCESS : VK_ERROR_FORMAT_NOT_SUPPORTED;
}

VkResult get_image_format2(VkPhysicalDevice gpu, const VkPhysicalDeviceImageFormatInfo2* info,
                           VkImageFormatProperties2* properties) {
  if (auto* external = find_in<VkExternalImageFormatProperties>(
          properties->pNext, VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES)) {
    external->externalMemoryProperties = {};
  }
  if (auto* conversion = find_in<VkSamplerYcbcrConversionImageFormatProperties>(
          properties->pNext, VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_IMAGE_FORMAT_PROPERTIES)) {
    conversion->combinedImageSamplerDescriptorCount = 1;
  }
  const auto* external = find_in<const VkPhysicalDeviceExternalImageFormatInfo>(
      info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO);
  if (external != nullptr && external->handleType != 0) {
    properties->imageFormatProperties = {};
    return VK_ERROR_FORMAT_NOT_SUPPORTED;
  }
  return get_image_format(gpu, info->format, info->type, info->tiling, info->usage, info->flags,
                          &properties->imageFormatProperties);
}

}  // namespace

engine::TexelFormat format_of(VkFormat format) {
  if (const auto found = find_format(format)) return *found;
  throw Failure{VK_ERROR_FORMAT_NOT_SUPPORTED,
                text("the device lacks VkFormat {}", static_cast<int>(format))};
}

ImageSupport support_for(const PhysicalDevice& gpu, const VkImageCreateInfo& kind) {
  if (std::string obstacle = obstacle_to(gpu, kind); !obstacle.empty()) {
    return {.obstacle = std::move(obstacle)};
  }
  const Limits& limits = gpu.info.limits;
  const bool is_1d = kind.imageType == VK_IMAGE_TYPE_1D;
  const bool is_3d = kind.imageType == VK_IMAGE_TYPE_3D;
  const uint32_t side = is_1d   ? limits.max_image_1d
                        : is_3d ? limits.max_image_3d
                                : limits.max_image_2d;
  constexpr VkDeviceSize least_promised = VkDeviceSize{1} << 31;
  return {{.maxExtent = {side, is_1d ? 1 : side, is_3d ? side : 1},
           .maxMipLevels = static_cast<uint32_t>(std::bit_width(side)),
           .maxArrayLayers = is_3d ? 1 : limits.max_image_layers,
           .sampleCounts = VK_SAMPLE_COUNT_1_BIT,
           .maxResourceSize = std::max(least_promised, limits.max_allocation_bytes)}};
}

Entries format_entries() {
  static const Entry entries[] = {
      WAVEGRID_ENTRY(vkGetPhysicalDeviceFormatProperties, get_format),
      WAVEGRID_ENTRY(vkGetPhysicalDeviceFormatProperties2, get_format2),
      WAVEGRID_ENTRY(vkGetPhysicalDeviceImageFormatProperties, get_image_format),
      WAVEGRID_ENTRY(vkGetPhysicalDeviceImageFormatProperties2, get_image_format2),
  };
  return entries;
}

}  // namespace wavegrid::driver
