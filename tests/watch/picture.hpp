#pragma once

#include "device.hpp"

/// An r32ui image of 8x16 with two levels, which hold 4 and 5. Its sampler has a white border
/// along y only, and what it samples has red in the green channel.
class Picture {
 public:
  VkDescriptorImageInfo stored{VK_NULL_HANDLE, VK_NULL_HANDLE, VK_IMAGE_LAYOUT_GENERAL};
  VkDescriptorImageInfo sampled = stored;

  explicit Picture(std::uint32_t stored_level) {
    auto info = INFO(ImageCreateInfo, IMAGE_CREATE_INFO);
    info.imageType = VK_IMAGE_TYPE_2D;
    info.format = VK_FORMAT_R32_UINT;
    info.extent = {8, 16, 1};
    info.mipLevels = 2;
    info.arrayLayers = 1;
    info.samples = VK_SAMPLE_COUNT_1_BIT;
    info.usage =
        VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    MUST(CreateImage, device, &info, nullptr, &image_);
    VkMemoryRequirements needs{};
    VK(GetImageMemoryRequirements)(device, image_, &needs);
    MUST(BindImageMemory, device, image_, allocate(needs), 0);

    auto view = INFO(ImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO);
    view.image = image_;
    view.viewType = VK_IMAGE_VIEW_TYPE_2D;
    view.format = info.format;
    view.subresourceRange = levels(stored_level, 1);
    MUST(CreateImageView, device, &view, nullptr, &stored.imageView);
    view.subresourceRange = levels(0, 2);
    view.components.g = VK_COMPONENT_SWIZZLE_R;
    MUST(CreateImageView, device, &view, nullptr, &sampled.imageView);

    auto sampler = INFO(SamplerCreateInfo, SAMPLER_CREATE_INFO);
    sampler.addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER;
    sampler.borderColor = VK_BORDER_COLOR_INT_OPAQUE_WHITE;
    sampler.maxLod = VK_LOD_CLAMP_NONE;
    MUST(CreateSampler, device, &sampler, nullptr, &sampled.sampler);
  }

  void clear(VkCommandBuffer commands) const {
    move_from(commands, VK_IMAGE_LAYOUT_UNDEFINED);
    for (std::uint32_t level = 0; level < 2; ++level) {
      const VkClearColorValue colour{.uint32 = {4 + level}};
      const VkImageSubresourceRange range = levels(level, 1);
      VK(CmdClearColorImage)(commands, image_, VK_IMAGE_LAYOUT_GENERAL, &colour, 1, &range);
    }
    move_from(commands, VK_IMAGE_LAYOUT_GENERAL);
  }

 private:
  static VkImageSubresourceRange levels(std::uint32_t first, std::uint32_t count) {
    return {VK_IMAGE_ASPECT_COLOR_BIT, first, count, 0, 1};
  }

  void move_from(VkCommandBuffer commands, VkImageLayout layout) const {
    auto barrier = INFO(ImageMemoryBarrier, IMAGE_MEMORY_BARRIER);
    barrier.srcAccessMask = barrier.dstAccessMask =
        VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    barrier.oldLayout = layout;
    barrier.newLayout = VK_IMAGE_LAYOUT_GENERAL;
    barrier.image = image_;
    barrier.subresourceRange = levels(0, 2);
    constexpr VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VK(CmdPipelineBarrier)(commands, all, all, 0, 0, nullptr, 0, nullptr, 1, &barrier);
  }

  VkImage image_ = VK_NULL_HANDLE;
};
