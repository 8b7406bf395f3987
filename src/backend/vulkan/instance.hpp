#pragma once

#include <cstdint>
#include <vector>

#include "backend/vulkan/api.hpp"

namespace wavegrid::vulkan {

/// Nothing newer than Vulkan 1.3 is used, except through extensions.
inline constexpr std::uint32_t newest_minor = 3;

struct Instance {
  InstanceApi vk;
  VkInstance handle = VK_NULL_HANDLE;
  std::uint32_t minor = 0;
  std::vector<VkPhysicalDevice> devices;
};

/// The process's instance for Vulkan 1.`minor`, which is never destroyed: drivers are slow to load,
/// and some do not survive being unloaded. Throws if there is no loader or no driver.
const Instance& instance_for(std::uint32_t minor);

/// With the system's drivers alone, and perhaps no device. Null if Vulkan does not start.
const Instance* system_instance();

}  // namespace wavegrid::vulkan
