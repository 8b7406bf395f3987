#include "driver/images/image.hpp"

#include <bit>

#include "driver/device.hpp"
#include "driver/entry.hpp"
#include "driver/images/formats.hpp"
#include "support/strings.hpp"

namespace wavegrid::driver {
namespace {

using std::uint32_t;
using std::uint64_t;

[[noreturn]] void refuse(std::string reason) {
  throw Failure{VK_ERROR_FORMAT_NOT_SUPPORTED, std::move(reason)};
}

void check_count(uint32_t count, uint32_t most, const char* what) {
  if (count == 0 || count > most) {
    refuse(text("an image's {} is {}, and must be from 1 to {}", what, count, most));
  }
}

engine::Texture texture_for(const PhysicalDevice& gpu, const VkImageCreateInfo& info) {
  const auto [limits, obstacle] = support_for(gpu, info);
  if (!obstacle.empty()) refuse(obstacle);
  if (info.samples != VK_SAMPLE_COUNT_1_BIT) refuse("the device has no multisampled images");
  const auto* external = find_in<const VkExternalMemoryImageCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO);
  if (external != nullptr && external->handleTypes != 0)
    refuse("the device has no external memory");

  const auto [width, height, depth] = info.extent;
  check_count(width, limits.maxExtent.width, "width");
  check_count(height, limits.maxExtent.height, "height");
  check_count(depth, limits.maxExtent.depth, "depth");
  check_count(info.arrayLayers, limits.maxArrayLayers, "count of layers");
  check_count(info.mipLevels, static_cast<uint32_t>(std::bit_width(width | height | depth)),
              "count of levels");
  engine::Texture texture{.format = format_of(info.format),
                          .size = {width, height, depth},
                          .dimensions = static_cast<uint32_t>(info.imageType) + 1,
                          .levels = info.mipLevels};
  if (texture.dimensions < 3) texture.size[texture.dimensions] = info.arrayLayers;
  if (texture.bytes() > limits.maxResourceSize) {
    throw Failure{VK_ERROR_OUT_OF_DEVICE_MEMORY,
                  text("an image of {} was asked for, and the device's limit is {}",
                       bytes_text(texture.bytes()), bytes_text(limits.maxResourceSize))};
  }
  return texture;
}

void bind_memory(VkDevice, VkImage image, VkDeviceMemory memory, VkDeviceSize offset) {
  image->bind(*memory, offset);
}

void bind_memory2(VkDevice, uint32_t count, const VkBindImageMemoryInfo* infos) {
  for (const auto& info : std::span(infos, count))
    info.image->bind(*info.memory, info.memoryOffset);
}

void get_requirements(VkDevice, VkImage image, VkMemoryRequirements* requirements) {
  *requirements = requirements_for(image->range().size);
}

void get_requirements2(VkDevice, const VkImageMemoryRequirementsInfo2* info,
                       VkMemoryRequirements2* requirements) {
  write_requirements(info->image->range().size, *requirements);
}

void foretell_requirements(VkDevice device, const VkDeviceImageMemoryRequirements* info,
                           VkMemoryRequirements2* requirements) {
  requirements->memoryRequirements = {};  // no memory suits an image that is refused
  write_requirements(texture_for(device->gpu, *info->pCreateInfo).bytes(), *requirements);
}

void get_layout(VkDevice, VkImage image, const VkImageSubresource* part,
                VkSubresourceLayout* layout) {
  *layout = {};
  const Image::Level level = image->level(part->mipLevel);
  checked_count(part->arrayLayer, 1, image->layers(), "layer");
  const uint64_t layer_bytes = level.slice_bytes * (image->is_3d() ? level.slices : 1);
  *layout = {.offset = level.offset + part->arrayLayer * layer_bytes,
             .size = layer_bytes,
             .rowPitch = level.row_bytes,
             .arrayPitch = layer_bytes,
             .depthPitch = level.slice_bytes};
}

}  // namespace

Image::Image(Device* device, const VkImageCreateInfo& info)
    : texture_(texture_for(device->gpu, info)), range_{.size = texture_.bytes()} {}

void Image::bind(const DeviceMemory& memory, uint64_t offset) {
  const uint64_t alignment = requirements_for(range_.size).alignment;
  if (offset % alignment != 0) {
    fail("an image's memory starts at {}, which is no multiple of {}", offset, alignment);
  }
  range_ = memory.range().part(offset, range_.size);
}

Image::Level Image::level(uint32_t number) const {
  checked_count(number, 1, texture_.levels, "level");
  const auto [first_texel, size] = texture_.level(number);
  const uint64_t bytes = info_of(texture_.format).texel_bytes();
  const uint32_t height = texture_.dimensions == 1 ? 1 : size.y;
  return {.offset = first_texel * bytes,
          .width = size.x,
          .height = height,
          .slices = is_3d() ? size.z : layers(),
          .row_bytes = bytes * size.x,
          .slice_bytes = bytes * size.x * height};
}

uint32_t checked_count(uint32_t first, uint32_t count, uint32_t total, const char* unit) {
  static_assert(VK_REMAINING_MIP_LEVELS == VK_REMAINING_ARRAY_LAYERS);
  if (first >= total) fail("{} {} was named, and the image's last is {}", unit, first, total - 1);
  if (count == VK_REMAINING_MIP_LEVELS) return total - first;
  if (count == 0 || count > total - first) {
    fail("{0} {1}s from {1} {2} were named, and the image has {3}", count, unit, first, total);
  }
  return count;
}

Entries image_entries() {
  static const Entry entries[] = {
      WAVEGRID_ENTRY(vkCreateImage, create),
      WAVEGRID_ENTRY(vkDestroyImage, destroy),
      WAVEGRID_ENTRY(vkBindImageMemory, bind_memory),
      WAVEGRID_ENTRY(vkBindImageMemory2, bind_memory2),
      WAVEGRID_ENTRY(vkGetImageMemoryRequirements, get_requirements),
      WAVEGRID_ENTRY(vkGetImageMemoryRequirements2, get_requirements2),
      WAVEGRID_ENTRY(vkGetDeviceImageMemoryRequirements, foretell_requirements),
      WAVEGRID_ENTRY(vkGetImageSubresourceLayout, get_layout),
  };
  return entries;
}

}  // namespace wavegrid::driver
