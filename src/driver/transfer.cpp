// Copies, fills and updates of buffers.
#include <cstring>

#include "driver/buffer.hpp"
#include "driver/command_buffer.hpp"
#include "driver/entry.hpp"

namespace wavegrid::driver {
namespace {

using std::uint32_t;

constexpr auto copy_buffer = [](VkCommandBuffer buffer, VkBuffer source, VkBuffer target,
                                uint32_t count, const auto* regions) {
  for (const auto& region : std::span(regions, count)) {
    const Range from = source->range().part(region.srcOffset, region.size);
    const Range to = target->range().part(region.dstOffset, from.size);
    buffer->record([=](Execution&) { std::memmove(to.pin().get(), from.pin().get(), to.size); });
  }
};

void copy_buffer2(VkCommandBuffer buffer, const VkCopyBufferInfo2* info) {
  copy_buffer(buffer, info->srcBuffer, info->dstBuffer, info->regionCount, info->pRegions);
}

void fill_buffer(VkCommandBuffer buffer, VkBuffer target, VkDeviceSize offset, VkDeviceSize size,
                 uint32_t word) {
  buffer->record([to = target->range().part(offset, size), word](Execution&) {
    const std::shared_ptr<std::byte> first = to.pin();
    for (std::uint64_t at = 0; at + sizeof word <= to.size; at += sizeof word) {
      std::memcpy(first.get() + at, &word, sizeof word);
    }
  });
}

void update_buffer(VkCommandBuffer buffer, VkBuffer target, VkDeviceSize offset, VkDeviceSize size,
                   const void* data) {
  const Range to = target->range().part(offset, size);
  const auto* first = static_cast<const std::byte*>(data);
  buffer->record([to, bytes = std::vector(first, first + to.size)](Execution&) {
    std::ranges::copy(bytes, to.pin().get());
  });
}

}  // namespace

Entries transfer_entries() {
  static const Entry entries[] = {
      WAVEGRID_ENTRY(vkCmdCopyBuffer, copy_buffer),
      WAVEGRID_ENTRY(vkCmdCopyBuffer2, copy_buffer2),
      WAVEGRID_ENTRY(vkCmdFillBuffer, fill_buffer),
      WAVEGRID_ENTRY(vkCmdUpdateBuffer, update_buffer),
  };
  return entries;
}

}  // namespace wavegrid::driver
