#include "driver/buffer.hpp"

#include "driver/addresses.hpp"
#include "driver/device.hpp"
#include "driver/entry.hpp"
#include "support/strings.hpp"

namespace wavegrid::driver {
namespace {

void bind_memory(VkDevice, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
  buffer->bind(*memory, offset);
}

void bind_memory2(VkDevice, std::uint32_t count, const VkBindBufferMemoryInfo* infos) {
  for (const auto& info : std::span(infos, count))
    info.buffer->bind(*info.memory, info.memoryOffset);
}

void get_requirements(VkDevice, VkBuffer buffer, VkMemoryRequirements* requirements) {
  *requirements = requirements_for(buffer->range().size);
}

void get_requirements2(VkDevice, const VkBufferMemoryRequirementsInfo2* info,
                       VkMemoryRequirements2* requirements) {
  write_requirements(info->buffer->range().size, *requirements);
}

void foretell_requirements(VkDevice, const VkDeviceBufferMemoryRequirements* info,
                           VkMemoryRequirements2* requirements) {
  write_requirements(info->pCreateInfo->size, *requirements);
}

VkDeviceAddress get_address(VkDevice, const VkBufferDeviceAddressInfo* info) {
  return info->buffer->address();
}

}  // namespace

Buffer::Buffer(Device* device, const VkBufferCreateInfo& info)
    : device_(*device),
      range_{.size = info.size},
      has_address_((info.usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0) {
  const std::uint64_t limit = device->gpu.info.limits.max_allocation_bytes;
  if (info.size > limit) {
    throw Failure{VK_ERROR_OUT_OF_DEVICE_MEMORY,
                  text("a buffer of {} was asked for, and the device's limit is {}",
                       bytes_text(info.size), bytes_text(limit))};
  }
  if (info.flags != 0) {
    throw Failure{VK_ERROR_FEATURE_NOT_PRESENT,
                  "the device has no sparse, protected or captured buffers"};
  }
}

Buffer::~Buffer() {
  if (number_ != 0) device_.addresses->remove(number_);
}

void Buffer::bind(const DeviceMemory& memory, std::uint64_t offset) {
  range_ = memory.range().part(offset, range_.size);
  if (has_address_) number_ = device_.addresses->add(range_);
}

Entries buffer_entries() {
  static const Entry entries[] = {
      WAVEGRID_ENTRY(vkCreateBuffer, create),
      WAVEGRID_ENTRY(vkDestroyBuffer, destroy),
      WAVEGRID_ENTRY(vkBindBufferMemory, bind_memory),
      WAVEGRID_ENTRY(vkBindBufferMemory2, bind_memory2),
      WAVEGRID_ENTRY(vkGetBufferMemoryRequirements, get_requirements),
      WAVEGRID_ENTRY(vkGetBufferMemoryRequirements2, get_requirements2),
      WAVEGRID_ENTRY(vkGetDeviceBufferMemoryRequirements, foretell_requirements),
      WAVEGRID_ENTRY(vkGetBufferDeviceAddress, get_address),
      // 0 says that there is none.
      WAVEGRID_ENTRY(vkGetBufferOpaqueCaptureAddress, do_nothing),
      WAVEGRID_ENTRY(vkGetDeviceMemoryOpaqueCaptureAddress, do_nothing),
  };
  return entries;
}

}  // namespace wavegrid::driver
