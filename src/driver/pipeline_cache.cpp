// A pipeline cache holds nothing but its header: the engine's code has the host's addresses in it.
#include <cstring>

#include "driver/device.hpp"
#include "driver/entry.hpp"

namespace wavegrid::driver {

struct PipelineCache : Object {
  PipelineCache(Device*, const VkPipelineCacheCreateInfo&) {}
};

}  // namespace wavegrid::driver

WAVEGRID_HANDLE(PipelineCache);

namespace wavegrid::driver {
namespace {

VkResult get_data(VkDevice device, VkPipelineCache, std::size_t* size, void* data) {
  const VkPhysicalDeviceProperties properties = properties_of(device->gpu.info);
  VkPipelineCacheHeaderVersionOne header{sizeof header, VK_PIPELINE_CACHE_HEADER_VERSION_ONE,
                                         properties.vendorID, properties.deviceID};
  std::ranges::copy(properties.pipelineCacheUUID, header.pipelineCacheUUID);
  if (data != nullptr && *size < sizeof header) {
    *size = 0;
    return VK_INCOMPLETE;
  }
  *size = sizeof header;
  if (data != nullptr) std::memcpy(data, &header, sizeof header);
  return VK_SUCCESS;
}

}  // namespace

Entries pipeline_cache_entries() {
  static const Entry entries[] = {
      WAVEGRID_ENTRY(vkCreatePipelineCache, create),
      WAVEGRID_ENTRY(vkDestroyPipelineCache, destroy),
      WAVEGRID_ENTRY(vkGetPipelineCacheData, get_data),
      WAVEGRID_ENTRY(vkMergePipelineCaches, do_nothing),
  };
  return entries;
}

}  // namespace wavegrid::driver
