#include "driver/images/views.hpp"

#include <cmath>

#include "driver/buffer.hpp"
#include "driver/device.hpp"
#include "driver/entry.hpp"
#include "driver/images/formats.hpp"
#include "driver/images/image.hpp"

namespace wavegrid::driver {
namespace {

using engine::Swizzle;
using std::uint32_t;

[[noreturn]] void fail_for_feature(const char* name) {
  throw Failure{VK_ERROR_FEATURE_NOT_PRESENT, text("the device lacks {}", name)};
}

Swizzle swizzle_of(VkComponentSwizzle given, Swizzle own) {
  switch (given) {
    case VK_COMPONENT_SWIZZLE_IDENTITY: return own;
    case VK_COMPONENT_SWIZZLE_ZERO: return Swizzle::zero;
    case VK_COMPONENT_SWIZZLE_ONE: return Swizzle::one;
    case VK_COMPONENT_SWIZZLE_R: return Swizzle::red;
    case VK_COMPONENT_SWIZZLE_G: return Swizzle::green;
    case VK_COMPONENT_SWIZZLE_B: return Swizzle::blue;
    case VK_COMPONENT_SWIZZLE_A: return Swizzle::alpha;
    default: fail("{} is no VkComponentSwizzle", static_cast<int>(given));
  }
}

uint32_t dimensions_of(VkImageViewType type) {
  switch (type) {
    case VK_IMAGE_VIEW_TYPE_1D:
    case VK_IMAGE_VIEW_TYPE_1D_ARRAY: return 1;
    case VK_IMAGE_VIEW_TYPE_2D:
    case VK_IMAGE_VIEW_TYPE_2D_ARRAY:
    case VK_IMAGE_VIEW_TYPE_CUBE: return 2;
    case VK_IMAGE_VIEW_TYPE_3D: return 3;
    case VK_IMAGE_VIEW_TYPE_CUBE_ARRAY: fail_for_feature("imageCubeArray");
    default: fail("{} is no VkImageViewType", static_cast<int>(type));
  }
}

SamplerState::Filter filter_of(VkFilter filter) {
  if (filter > VK_FILTER_LINEAR) fail_for_feature("filters but the nearest and the linear one");
  return filter == VK_FILTER_LINEAR ? SamplerState::Filter::linear : SamplerState::Filter::nearest;
}

SamplerState::Address address_of(VkSamplerAddressMode mode) {
  switch (mode) {
    case VK_SAMPLER_ADDRESS_MODE_REPEAT: return SamplerState::Address::repeat;
    case VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT: return SamplerState::Address::mirror;
    case VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE: return SamplerState::Address::clamp;
    case VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER: return SamplerState::Address::border;
    default: fail_for_feature("samplerMirrorClampToEdge");
  }
}

SamplerState::Border border_of(VkBorderColor colour) {
  switch (colour) {
    case VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK:
    case VK_BORDER_COLOR_INT_TRANSPARENT_BLACK: return SamplerState::Border::transparent;
    case VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK:
    case VK_BORDER_COLOR_INT_OPAQUE_BLACK: return SamplerState::Border::black;
    case VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE:
    case VK_BORDER_COLOR_INT_OPAQUE_WHITE: return SamplerState::Border::white;
    default: fail_for_feature("customBorderColors");
  }
}

/// Programs say "no limit" with any large number, infinity too.
float finite(float lod) {
  if (std::isnan(lod)) fail("a sampler's level of detail is not a number");
  return std::clamp(lod, -VK_LOD_CLAMP_NONE, VK_LOD_CLAMP_NONE);
}

void refuse_conversion(VkDevice, const VkSamplerYcbcrConversionCreateInfo*,
                       const VkAllocationCallbacks*, VkSamplerYcbcrConversion* conversion) {
  *conversion = nullptr;
  fail_for_feature("samplerYcbcrConversion");
}

}  // namespace

ImageView::ImageView(Device*, const VkImageViewCreateInfo& info) {
  const Image& image = *info.image;
  const engine::Texture& whole = image.texture();
  const VkImageSubresourceRange& part = info.subresourceRange;
  const Image::Level base = image.level(part.baseMipLevel);
  const auto [red, green, blue, alpha] = info.components;
  texture = {.format = format_of(info.format),
             .size = {base.width, base.height, image.is_3d() ? base.slices : 1},
             .dimensions = dimensions_of(info.viewType),
             .levels = checked_count(part.baseMipLevel, part.levelCount, whole.levels, "level"),
             .swizzle = {swizzle_of(red, Swizzle::red), swizzle_of(green, Swizzle::green),
                         swizzle_of(blue, Swizzle::blue), swizzle_of(alpha, Swizzle::alpha)}};
  if (info_of(texture.format).bytes != info_of(whole.format).bytes) {
    fail("a view's texels have {} bytes, and its image's have {}", info_of(texture.format).bytes,
         info_of(whole.format).bytes);
  }
  // The planes of one level of a 3D image can be seen as layers.
  const bool sees_planes = image.is_3d() && texture.dimensions == 2 && texture.levels == 1;
  if (texture.dimensions != whole.dimensions && !sees_planes) {
    fail("a {}D view cannot be made of a {}D image", texture.dimensions, whole.dimensions);
  }
  const uint32_t total = sees_planes ? base.slices : image.layers();
  const uint32_t layers = checked_count(part.baseArrayLayer, part.layerCount, total, "layer");
  if (info.viewType == VK_IMAGE_VIEW_TYPE_CUBE && (layers != 6 || base.width != base.height)) {
    fail("a cube needs 6 square layers, not {} of {}x{}", layers, base.width, base.height);
  }
  if (texture.dimensions < 3) texture.size[texture.dimensions] = layers;
  texture.layers_before = part.baseArrayLayer;
  texture.layers_after = total - part.baseArrayLayer - layers;
  memory =
      image.range().part(base.offset + part.baseArrayLayer * base.slice_bytes, texture.bytes());
}

BufferView::BufferView(Device* device, const VkBufferViewCreateInfo& info)
    : memory(info.buffer->range().part(info.offset, info.range)),
      texture{.format = format_of(info.format), .dimensions = 1} {
  const Limits& limits = device->gpu.info.limits;
  const std::uint64_t texels = memory.size / info_of(texture.format).texel_bytes();
  if (texels > limits.max_buffer_texels) {
    tell(text("a buffer view has {} texels, and the device's limit is {}", texels,
              limits.max_buffer_texels));
  }
  if (info.offset % limits.texel_buffer_alignment != 0) {
    tell(text("a buffer view starts at {}, which is no multiple of {}, as the device needs",
              info.offset, limits.texel_buffer_alignment));
  }
  texture.size = {static_cast<uint32_t>(texels), 1, 1};
  memory.size = texture.bytes();
}

// A comparison needs no state, since the engine refuses a kernel that makes one.
Sampler::Sampler(Device*, const VkSamplerCreateInfo& info)
    : state{.magnify = filter_of(info.magFilter),
            .minify = filter_of(info.minFilter),
            .between_levels = info.mipmapMode == VK_SAMPLER_MIPMAP_MODE_LINEAR
                                  ? SamplerState::Filter::linear
                                  : SamplerState::Filter::nearest,
            .address = {address_of(info.addressModeU), address_of(info.addressModeV),
                        address_of(info.addressModeW)},
            .normalized = info.unnormalizedCoordinates == VK_FALSE,
            .lod_bias = finite(info.mipLodBias),
            .min_lod = finite(info.minLod),
            .max_lod = finite(info.maxLod)} {
  // Where no axis has a border, its colour may be anything.
  if (std::ranges::count(state.address, SamplerState::Address::border) != 0) {
    state.border = border_of(info.borderColor);
  }
  if (info.anisotropyEnable != VK_FALSE && info.maxAnisotropy > 1) {
    fail_for_feature("samplerAnisotropy");
  }
  const auto* reduction = find_in<const VkSamplerReductionModeCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO);
  if (reduction != nullptr &&
      reduction->reductionMode != VK_SAMPLER_REDUCTION_MODE_WEIGHTED_AVERAGE) {
    fail_for_feature("samplerFilterMinmax");
  }
}

Entries view_entries() {
  static const Entry entries[] = {
      WAVEGRID_ENTRY(vkCreateImageView, create),
      WAVEGRID_ENTRY(vkDestroyImageView, destroy),
      WAVEGRID_ENTRY(vkCreateBufferView, create),
      WAVEGRID_ENTRY(vkDestroyBufferView, destroy),
      WAVEGRID_ENTRY(vkCreateSampler, create),
      WAVEGRID_ENTRY(vkDestroySampler, destroy),
      WAVEGRID_ENTRY(vkCreateSamplerYcbcrConversion, refuse_conversion),
      WAVEGRID_ENTRY(vkDestroySamplerYcbcrConversion, do_nothing),
  };
  return entries;
}

}  // namespace wavegrid::driver
