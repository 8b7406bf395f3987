// Copies to, from and between images, and clears.
#include <cstring>

#include "driver/buffer.hpp"
#include "driver/command_buffer.hpp"
#include "driver/entry.hpp"
#include "driver/images/image.hpp"
#include "support/arithmetic.hpp"

namespace wavegrid::driver {
namespace {

using std::uint32_t;
using std::uint64_t;

/// A box of texels, in an image or in a buffer.
struct Box {
  uint64_t row_bytes;
  uint32_t rows;
  uint32_t slices;
  uint64_t row_pitch;
  uint64_t slice_pitch;
  Range memory = {};  // from its first texel to its last

  void place(const Range& whole, uint64_t offset) {
    const uint64_t last_row = saturating_add(saturating_multiply(slices - 1, slice_pitch),
                                             saturating_multiply(rows - 1, row_pitch));
    memory = whole.part(offset, std::min(saturating_add(last_row, row_bytes), max_uint64 - 1));
  }
};

Box box_in(const Image& image, const VkImageSubresourceLayers& part, VkOffset3D corner,
           VkExtent3D size) {
  const Image::Level level = image.level(part.mipLevel);
  const uint32_t layers =
      checked_count(part.baseArrayLayer, part.layerCount, image.layers(), "layer");
  // In a copy between a 3D image and layers, the depth is the former's alone.
  if (!image.is_3d()) size.depth = 1;
  const uint32_t depth = image.is_3d() ? level.slices : 1;
  const auto fits = [](std::int32_t start, uint32_t count, uint32_t total) {
    return start >= 0 && count != 0 && static_cast<uint64_t>(start) + count <= total;
  };
  if (!fits(corner.x, size.width, level.width) || !fits(corner.y, size.height, level.height) ||
      !fits(corner.z, size.depth, depth)) {
    fail("{}x{}x{} texels at ({},{},{}) do not lie in level {} of the image, which is {}x{}x{}",
         size.width, size.height, size.depth, corner.x, corner.y, corner.z, part.mipLevel,
         level.width, level.height, depth);
  }
  const uint64_t bytes = info_of(image.texture().format).texel_bytes();
  Box box{size.width * bytes, size.height, size.depth * layers, level.row_bytes, level.slice_bytes};
  const uint64_t slice = static_cast<uint64_t>(corner.z) + part.baseArrayLayer;
  box.place(image.range(), level.offset + slice * level.slice_bytes +
                               static_cast<uint64_t>(corner.y) * level.row_bytes +
                               static_cast<uint64_t>(corner.x) * bytes);
  return box;
}

void record_copy(CommandBuffer& buffer, const Box& from, const Box& to) {
  if (from.row_bytes != to.row_bytes || from.slices != to.slices) {
    fail("a copy's source has {} slices with rows of {} bytes, and its target {} with rows of {}",
         from.slices, from.row_bytes, to.slices, to.row_bytes);
  }
  buffer.record([=](Execution&) {
    const std::shared_ptr<std::byte> source = from.memory.pin();
    const std::shared_ptr<std::byte> target = to.memory.pin();
    for (uint64_t slice = 0; slice < to.slices; ++slice) {
      for (uint64_t row = 0; row < to.rows; ++row) {
        std::memmove(target.get() + slice * to.slice_pitch + row * to.row_pitch,
                     source.get() + slice * from.slice_pitch + row * from.row_pitch, to.row_bytes);
      }
    }
  });
}

/// The buffer's box and the image's.
template <class Region>
std::pair<Box, Box> boxes_of(const Buffer& buffer, const Image& image, const Region& region) {
  const Box texels = box_in(image, region.imageSubresource, region.imageOffset, region.imageExtent);
  Box box = texels;
  box.row_pitch = region.bufferRowLength != 0
                      ? region.bufferRowLength * info_of(image.texture().format).texel_bytes()
                      : box.row_bytes;
  box.slice_pitch = saturating_multiply(
      box.row_pitch, region.bufferImageHeight != 0 ? region.bufferImageHeight : box.rows);
  box.place(buffer.range(), region.bufferOffset);
  return {box, texels};
}

constexpr auto upload = [](VkCommandBuffer buffer, VkBuffer source, VkImage target, VkImageLayout,
                           uint32_t count, const auto* regions) {
  for (const auto& region : std::span(regions, count)) {
    const auto [from, to] = boxes_of(*source, *target, region);
    record_copy(*buffer, from, to);
  }
};

constexpr auto download = [](VkCommandBuffer buffer, VkImage source, VkImageLayout, VkBuffer target,
                             uint32_t count, const auto* regions) {
  for (const auto& region : std::span(regions, count)) {
    const auto [to, from] = boxes_of(*target, *source, region);
    record_copy(*buffer, from, to);
  }
};

constexpr auto copy = [](VkCommandBuffer buffer, VkImage source, VkImageLayout, VkImage target,
                         VkImageLayout, uint32_t count, const auto* regions) {
  for (const auto& region : std::span(regions, count)) {
    const Box from = box_in(*source, region.srcSubresource, region.srcOffset, region.extent);
    record_copy(*buffer, from,
                box_in(*target, region.dstSubresource, region.dstOffset, region.extent));
  }
};

void upload2(VkCommandBuffer buffer, const VkCopyBufferToImageInfo2* info) {
  upload(buffer, info->srcBuffer, info->dstImage, info->dstImageLayout, info->regionCount,
         info->pRegions);
}

void download2(VkCommandBuffer buffer, const VkCopyImageToBufferInfo2* info) {
  download(buffer, info->srcImage, info->srcImageLayout, info->dstBuffer, info->regionCount,
           info->pRegions);
}

void copy2(VkCommandBuffer buffer, const VkCopyImageInfo2* info) {
  copy(buffer, info->srcImage, info->srcImageLayout, info->dstImage, info->dstImageLayout,
       info->regionCount, info->pRegions);
}

void clear(VkCommandBuffer buffer, VkImage image, VkImageLayout, const VkClearColorValue* value,
           uint32_t count, const VkImageSubresourceRange* parts) {
  const engine::TexelInfo& format = info_of(image->texture().format);
  const auto texel = encode_texel(format, std::to_array(value->uint32));
  for (const VkImageSubresourceRange& part : std::span(parts, count)) {
    const uint32_t levels =
        checked_count(part.baseMipLevel, part.levelCount, image->texture().levels, "level");
    for (uint32_t number = part.baseMipLevel; number < part.baseMipLevel + levels; ++number) {
      const Image::Level level = image->level(number);
      // Whole slices have no gaps between them.
      const Box box =
          box_in(*image, {part.aspectMask, number, part.baseArrayLayer, part.layerCount}, {},
                 {level.width, level.height, level.slices});
      buffer->record([to = box.memory, texel, bytes = format.texel_bytes()](Execution&) {
        const std::shared_ptr<std::byte> first = to.pin();
        std::memcpy(first.get(), texel.data(), bytes);
        for (uint64_t done = bytes; done < to.size; done *= 2) {
          std::memcpy(first.get() + done, first.get(), std::min(done, to.size - done));
        }
      });
    }
  }
}

}  // namespace

Entries image_transfer_entries() {
  static const Entry entries[] = {
      WAVEGRID_ENTRY(vkCmdCopyBufferToImage, upload),
      WAVEGRID_ENTRY(vkCmdCopyBufferToImage2, upload2),
      WAVEGRID_ENTRY(vkCmdCopyImageToBuffer, download),
      WAVEGRID_ENTRY(vkCmdCopyImageToBuffer2, download2),
      WAVEGRID_ENTRY(vkCmdCopyImage, copy),
      WAVEGRID_ENTRY(vkCmdCopyImage2, copy2),
      WAVEGRID_ENTRY(vkCmdClearColorImage, clear),
  };
  return entries;
}

}  // namespace wavegrid::driver
