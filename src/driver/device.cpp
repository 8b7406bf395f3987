#include "driver/device.hpp"

#include "driver/addresses.hpp"
#include "driver/entry.hpp"
#include "driver/queue.hpp"
#include "driver/runner.hpp"

namespace wavegrid::driver {
namespace {

using std::uint32_t;

void create_device(VkPhysicalDevice gpu, const VkDeviceCreateInfo* info,
                   const VkAllocationCallbacks*, VkDevice* device) {
  *device = new VkDevice_T(*gpu, *info);
}

void destroy_device(VkDevice device, const VkAllocationCallbacks*) {
  delete device;
}

void get_queue(VkDevice device, uint32_t /*family*/, uint32_t index, VkQueue* queue) {
  *queue = index < device->queues.size() ? device->queues[index].get() : nullptr;
}

void get_queue2(VkDevice device, const VkDeviceQueueInfo2* info, VkQueue* queue) {
  get_queue(device, info->queueFamilyIndex, info->queueIndex, queue);
  if (info->flags != 0) *queue = nullptr;
}

VkResult wait_idle(VkDevice device) {
  return device->signals.wait([&] {
    return std::ranges::all_of(device->queues, [](auto& queue) { return queue->is_idle(); });
  });
}

}  // namespace

Device::Device(PhysicalDevice& physical, const VkDeviceCreateInfo& info)
    : gpu(physical),
      extensions(requested_extensions(gpu.extensions,
                                      {info.ppEnabledExtensionNames, info.enabledExtensionCount})),
      features(requested_features(gpu.features, gpu.extensions, info)),
      addresses(std::make_unique<Addresses>()),
      runner(std::make_unique<Runner>(gpu.info, signals)) {
  for (const auto& wanted : std::span(info.pQueueCreateInfos, info.queueCreateInfoCount)) {
    if (wanted.queueFamilyIndex != 0 || queues.size() + wanted.queueCount > queue_count) {
      throw Failure{VK_ERROR_INITIALIZATION_FAILED,
                    text("the device has one queue family, number 0, with {} queues", queue_count)};
    }
    for (uint32_t i = 0; i < wanted.queueCount; ++i) {
      queues.push_back(std::make_unique<VkQueue_T>(*this));
    }
  }
}

Device::~Device() = default;

void Device::catch_up() {
  if (!runner->watches()) return;
  signals.wait([&] {
    return std::ranges::all_of(queues,
                               [](auto& queue) { return queue->is_idle() || queue->is_held(); });
  });
}

Entries device_entries() {
  static const Entry entries[] = {
      WAVEGRID_ENTRY(vkCreateDevice, create_device),
      WAVEGRID_ENTRY(vkDestroyDevice, destroy_device),
      WAVEGRID_ENTRY(vkGetDeviceQueue, get_queue),
      WAVEGRID_ENTRY(vkGetDeviceQueue2, get_queue2),
      WAVEGRID_ENTRY(vkDeviceWaitIdle, wait_idle),
  };
  return entries;
}

}  // namespace wavegrid::driver
