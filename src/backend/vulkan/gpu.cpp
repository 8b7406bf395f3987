#include "backend/vulkan/gpu.hpp"

#include <vk_mem_alloc.h>

namespace wavegrid::vulkan {
namespace {

/// Whether the call worked. It throws for every failure but a lack of memory.
bool allocated(VkResult result) {
  if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY)
    return false;
  check(result, "allocating memory");
  return true;
}

}  // namespace

Gpu::Gpu(std::unique_ptr<const Adapter> opened) : adapter(std::move(opened)) {
  const Instance& instance = adapter->instance;
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = adapter->queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                          .queueCreateInfoCount = 1,
                          .pQueueCreateInfos = &queue};
  adapter->features.enable_in(info);
  check(instance.vk.vkCreateDevice(adapter->handle, &info, nullptr, &device), "opening the device");
  vk = DeviceApi(instance.vk.vkGetDeviceProcAddr, device);
  cleanup_.add([this] { vk.vkDestroyDevice(device, nullptr); });

  const VmaVulkanFunctions functions{.vkGetInstanceProcAddr = instance.vk.vkGetInstanceProcAddr,
                                     .vkGetDeviceProcAddr = instance.vk.vkGetDeviceProcAddr};
  VmaAllocatorCreateInfo allocator{.physicalDevice = adapter->handle,
                                   .device = device,
                                   .pVulkanFunctions = &functions,
                                   .instance = instance.handle,
                                   .vulkanApiVersion = VK_API_VERSION_1_1};
  if (adapter->info.has("bufferDeviceAddress"))
    allocator.flags = VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT;
  check(vmaCreateAllocator(&allocator, &allocator_), "opening the device");
  cleanup_.add([made = allocator_] { vmaDestroyAllocator(made); });
}

RawBuffer Gpu::try_buffer(std::uint64_t bytes, MemoryUse use) const {
  VkBufferCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = bytes,
      .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  VmaAllocationCreateInfo memory{};
  if (use == MemoryUse::device) {
    info.usage |= VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                  VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                  VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT;
    if (adapter->info.has("bufferDeviceAddress"))
      info.usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    // Required, not preferred: a buffer that spilled to host memory would be silently slow.
    memory.requiredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    memory.usage = VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE;
  } else {
    if (use == MemoryUse::uniforms) info.usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
    memory.requiredFlags =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    memory.usage = use == MemoryUse::uniforms ? VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE
                                              : VMA_MEMORY_USAGE_AUTO_PREFER_HOST;
    memory.flags =
        VMA_ALLOCATION_CREATE_MAPPED_BIT |
        (use == MemoryUse::download ? VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT
                                    : VMA_ALLOCATION_CREATE_HOST_ACCESS_SEQUENTIAL_WRITE_BIT);
  }
  // Kernels that follow addresses count on this alignment, and whole cache lines are faster.
  constexpr VkDeviceSize alignment = 256;
  RawBuffer made;
  VmaAllocation allocation = VK_NULL_HANDLE;
  VmaAllocationInfo result{};
  if (!allocated(vmaCreateBufferWithAlignment(allocator_, &info, &memory, alignment, &made.handle,
                                              &allocation, &result))) {
    return {};
  }
  made.mapped = static_cast<std::byte*>(result.pMappedData);
  made.cleanup.add([this, handle = made.handle, allocation] {
    vmaDestroyBuffer(allocator_, handle, allocation);
  });
  return made;
}

RawBuffer Gpu::buffer(std::uint64_t bytes, MemoryUse use) const {
  RawBuffer made = try_buffer(bytes, use);
  if (made.handle == VK_NULL_HANDLE) check(VK_ERROR_OUT_OF_HOST_MEMORY, "staging a transfer");
  return made;
}

RawImage Gpu::try_image(const VkImageCreateInfo& info) const {
  const VmaAllocationCreateInfo memory{.usage = VMA_MEMORY_USAGE_AUTO_PREFER_DEVICE};
  RawImage made;
  VmaAllocation allocation = VK_NULL_HANDLE;
  if (!allocated(vmaCreateImage(allocator_, &info, &memory, &made.handle, &allocation, nullptr)))
    return {};
  made.cleanup.add([this, handle = made.handle, allocation] {
    vmaDestroyImage(allocator_, handle, allocation);
  });
  return made;
}

}  // namespace wavegrid::vulkan
