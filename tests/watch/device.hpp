// The test program's device, through the loader that it finds at run time.
#pragma once

#define VK_NO_PROTOTYPES

#include <dlfcn.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <string>

#include <vulkan/vulkan_core.h>

inline PFN_vkGetInstanceProcAddr find_function = nullptr;
inline VkInstance instance = VK_NULL_HANDLE;
inline VkDevice device = VK_NULL_HANDLE;
inline std::uint32_t width = 0;
inline std::uint32_t mappable_type = 0;

#define VK(name) reinterpret_cast<PFN_vk##name>(find_function(instance, "vk" #name))
#define MUST(name, ...) must(VK(name)(__VA_ARGS__), #name)

inline void must(int result, const char* what) {
  if (result == 0) return;
  std::printf("%s gave %d\n", what, result);
  static_cast<void>(std::fflush(stdout));
  _exit(9);
}

template <class Info>
Info blank(VkStructureType type, void* next = nullptr) {
  Info info{};
  info.sType = type;
  info.pNext = next;
  return info;
}
#define INFO(type, name, ...) blank<Vk##type>(VK_STRUCTURE_TYPE_##name __VA_OPT__(, ) __VA_ARGS__)

inline void open_device(const std::string& robustness) {
  void* const loader = dlopen("libvulkan.so.1", RTLD_NOW);
  must(loader == nullptr ? -1 : 0, "dlopen");
  find_function =
      reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(loader, "vkGetInstanceProcAddr"));
  auto application = INFO(ApplicationInfo, APPLICATION_INFO);
  application.apiVersion = VK_API_VERSION_1_3;
  const char* const extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  auto wanted = INFO(InstanceCreateInfo, INSTANCE_CREATE_INFO);
  wanted.pApplicationInfo = &application;
  wanted.enabledExtensionCount = 1;
  wanted.ppEnabledExtensionNames = &extension;
  MUST(CreateInstance, &wanted, nullptr, &instance);
  std::uint32_t count = 1;
  VkPhysicalDevice gpu = VK_NULL_HANDLE;
  MUST(EnumeratePhysicalDevices, instance, &count, &gpu);  // fails if there is a second
  auto waves = INFO(PhysicalDeviceSubgroupProperties, PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
  auto properties = INFO(PhysicalDeviceProperties2, PHYSICAL_DEVICE_PROPERTIES_2, &waves);
  VK(GetPhysicalDeviceProperties2)(gpu, &properties);
  width = waves.subgroupSize;
  VkPhysicalDeviceMemoryProperties memory{};
  VK(GetPhysicalDeviceMemoryProperties)(gpu, &memory);
  while ((memory.memoryTypes[mappable_type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) ==
         0)
    ++mappable_type;

  auto pipelines = INFO(PhysicalDevicePipelineRobustnessFeaturesEXT,
                        PHYSICAL_DEVICE_PIPELINE_ROBUSTNESS_FEATURES_EXT);
  auto newest =
      INFO(PhysicalDeviceVulkan13Features, PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, &pipelines);
  auto newer = INFO(PhysicalDeviceVulkan12Features, PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &newest);
  auto features = INFO(PhysicalDeviceFeatures2, PHYSICAL_DEVICE_FEATURES_2, &newer);
  VK(GetPhysicalDeviceFeatures2)(gpu, &features);
  features.features.robustBufferAccess = robustness == "robust" ? VK_TRUE : VK_FALSE;
  newest.robustImageAccess = robustness == "robust_images" ? VK_TRUE : VK_FALSE;
  const float priority = 1;
  auto queue = INFO(DeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO);
  queue.queueCount = 1;
  queue.pQueuePriorities = &priority;
  auto info = INFO(DeviceCreateInfo, DEVICE_CREATE_INFO, &features);
  info.queueCreateInfoCount = 1;
  info.pQueueCreateInfos = &queue;
  const char* const robust_pipelines = VK_EXT_PIPELINE_ROBUSTNESS_EXTENSION_NAME;
  info.enabledExtensionCount = 1;
  info.ppEnabledExtensionNames = &robust_pipelines;
  MUST(CreateDevice, gpu, &info, nullptr, &device);
}

inline VkDeviceMemory allocate(const VkMemoryRequirements& needs) {
  auto flags = INFO(MemoryAllocateFlagsInfo, MEMORY_ALLOCATE_FLAGS_INFO);
  flags.flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT;
  auto info = INFO(MemoryAllocateInfo, MEMORY_ALLOCATE_INFO, &flags);
  info.allocationSize = needs.size;
  info.memoryTypeIndex = mappable_type;
  VkDeviceMemory memory = VK_NULL_HANDLE;
  MUST(AllocateMemory, device, &info, nullptr, &memory);
  return memory;
}
