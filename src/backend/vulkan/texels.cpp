#include "backend/vulkan/texels.hpp"

#include <array>
#include <cstring>

#include "backend/vulkan/memory.hpp"
#include "support/fail.hpp"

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

constexpr VkImageSubresourceRange all_texels{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

VkFormat storage_format(const Adapter& adapter, Format format) {
  const VkFormat native = native_formats.at(static_cast<std::size_t>(format));
  VkFormatProperties properties{};
  adapter.instance.vk.vkGetPhysicalDeviceFormatProperties(adapter.handle, native, &properties);
  if ((properties.optimalTilingFeatures & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT) == 0) {
    fail("{} has no storage images of {}; every device has rgba8, rgba16f, rgba32f and r32f",
         adapter.info.name, info_of(format).name);
  }
  return native;
}

}  // namespace

Texels::Texels(std::shared_ptr<Context> context, Format format, Extent size,
               std::uint32_t dimensions)
    : context_(std::move(context)),
      size_(size),
      bytes_(size.volume() * info_of(format).texel_bytes()) {
  const Gpu& gpu = context_->gpu;
  const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = dimensions == 2 ? VK_IMAGE_TYPE_2D : VK_IMAGE_TYPE_3D,
                               .format = storage_format(*gpu.adapter, format),
                               .extent = {size.x, size.y, size.z},
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = VK_IMAGE_USAGE_STORAGE_BIT |
                                        VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                        VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  allocate_with_retry(*context_, bytes_, [&] {
    image_ = gpu.try_image(info);
    return image_.handle != VK_NULL_HANDLE;
  });
  view_ = gpu.create(gpu.vk.vkCreateImageView, gpu.vk.vkDestroyImageView,
                     {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                      .image = image_.handle,
                      .viewType = dimensions == 2 ? VK_IMAGE_VIEW_TYPE_2D : VK_IMAGE_VIEW_TYPE_3D,
                      .format = info.format,
                      .subresourceRange = all_texels},
                     image_.cleanup);
  clear();
}

Texels::~Texels() {
  context_->queue.retire(std::move(image_.cleanup), &history_, bytes_);
}

void Texels::clear() {
  const DeviceApi& vk = context_->gpu.vk;
  auto recording = context_->queue.record();
  recording.use(VK_PIPELINE_STAGE_TRANSFER_BIT, std::array{use(true)});
  const VkImageMemoryBarrier to_general{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                        .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
                                        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                        .image = image_.handle,
                                        .subresourceRange = all_texels};
  vk.vkCmdPipelineBarrier(recording.commands(), VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                          VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0, nullptr, 1,
                          &to_general);
  const VkClearColorValue zero{};
  vk.vkCmdClearColorImage(recording.commands(), image_.handle, VK_IMAGE_LAYOUT_GENERAL, &zero, 1,
                          &all_texels);
}

VkBufferImageCopy Texels::whole() const {
  return {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
          .imageExtent = {size_.x, size_.y, size_.z}};
}

void Texels::upload(std::span<const std::byte> source) {
  RawBuffer staging = context_->gpu.buffer(bytes_, MemoryUse::upload);
  std::memcpy(staging.mapped, source.data(), bytes_);
  const VkBufferImageCopy region = whole();
  auto recording = context_->queue.record();
  recording.use(VK_PIPELINE_STAGE_TRANSFER_BIT, std::array{use(true)});
  context_->gpu.vk.vkCmdCopyBufferToImage(recording.commands(), staging.handle, image_.handle,
                                          VK_IMAGE_LAYOUT_GENERAL, 1, &region);
  recording.hold(std::move(staging.cleanup), bytes_);
}

void Texels::download(std::span<std::byte> target) {
  const RawBuffer staging = context_->gpu.buffer(bytes_, MemoryUse::download);
  const VkBufferImageCopy region = whole();
  {
    auto recording = context_->queue.record();
    recording.use(VK_PIPELINE_STAGE_TRANSFER_BIT, std::array{use(false)});
    context_->gpu.vk.vkCmdCopyImageToBuffer(recording.commands(), image_.handle,
                                            VK_IMAGE_LAYOUT_GENERAL, staging.handle, 1, &region);
    recording.hand_to_host();
  }
  context_->queue.wait();
  std::memcpy(target.data(), staging.mapped, bytes_);
}

}  // namespace wavegrid::vulkan
