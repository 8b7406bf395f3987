#include "driver/instance.hpp"

#include <vector>

#include "driver/entry.hpp"
#include "driver/registry.hpp"
#include "engine/identity.hpp"
#include "support/environment.hpp"
#include "support/strings.hpp"

namespace wavegrid::driver {

struct Instance : Object {
  VkPhysicalDevice_T gpu;
};

}  // namespace wavegrid::driver

WAVEGRID_HANDLE(Instance);

namespace wavegrid::driver {
namespace {

using std::uint32_t;

DeviceInfo chosen_profile() {
  const std::optional<std::string> choice = environment("WAVEGRID_AS");
  try {
    return engine::describe(choice ? "cpu:" + *choice : "cpu");
  } catch (const Error& error) {
    throw Failure{VK_ERROR_INITIALIZATION_FAILED,
                  text("WAVEGRID_AS is what follows `cpu:` in a device's name: {}", error.what())};
  }
}

Names instance_extensions() {
  return {std::string(debug_utils),
          "VK_KHR_device_group_creation",
          "VK_KHR_external_fence_capabilities",
          "VK_KHR_external_memory_capabilities",
          "VK_KHR_external_semaphore_capabilities",
          "VK_KHR_get_physical_device_properties2"};
}

VkResult list_extensions(const Names& names, const char* layer, uint32_t* count,
                         VkExtensionProperties* properties) {
  if (layer != nullptr) return VK_ERROR_LAYER_NOT_PRESENT;
  std::vector<VkExtensionProperties> all;
  for (const registry::Extension& extension : registry::extensions()) {
    if (!names.contains(extension.name)) continue;
    all.push_back({.specVersion = extension.version});
    extension.name.copy(all.back().extensionName, VK_MAX_EXTENSION_NAME_SIZE - 1);
  }
  return enumerate<VkExtensionProperties>(all, count, properties);
}

VkResult list_instance_extensions(const char* layer, uint32_t* count,
                                  VkExtensionProperties* properties) {
  return list_extensions(instance_extensions(), layer, count, properties);
}

VkResult list_device_extensions(VkPhysicalDevice gpu, const char* layer, uint32_t* count,
                                VkExtensionProperties* properties) {
  return list_extensions(gpu->extensions, layer, count, properties);
}

void get_version(uint32_t* version) {
  *version = VK_API_VERSION_1_3;
}

void create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks*,
                     VkInstance* instance) {
  requested_extensions(instance_extensions(),
                       {info->ppEnabledExtensionNames, info->enabledExtensionCount});
  *instance = new VkInstance_T();
}

void destroy_instance(VkInstance instance, const VkAllocationCallbacks*) {
  delete instance;
}

VkResult list_gpus(VkInstance instance, uint32_t* count, VkPhysicalDevice* gpus) {
  VkPhysicalDevice gpu = &instance->gpu;
  return enumerate<VkPhysicalDevice>({&gpu, 1}, count, gpus);
}

VkResult list_groups(VkInstance instance, uint32_t* count,
                     VkPhysicalDeviceGroupProperties* groups) {
  if (groups == nullptr || *count == 0) {
    *count = groups == nullptr ? 1 : 0;
    return groups == nullptr ? VK_SUCCESS : VK_INCOMPLETE;
  }
  *count = 1;
  *groups = {groups->sType, groups->pNext, 1, {&instance->gpu}, VK_FALSE};
  return VK_SUCCESS;
}

void get_features(VkPhysicalDevice gpu, VkPhysicalDeviceFeatures* features) {
  write_features(gpu->features, *features);
}

void get_features2(VkPhysicalDevice gpu, VkPhysicalDeviceFeatures2* features) {
  write_features(gpu->features, features->features);
  write_features(gpu->features, gpu->extensions, features->pNext);
}

void list_families(VkPhysicalDevice, uint32_t* count, VkQueueFamilyProperties* families) {
  const VkQueueFamilyProperties family{
      VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT, queue_count, 64, {1, 1, 1}};
  enumerate<VkQueueFamilyProperties>({&family, 1}, count, families);
}

void list_families2(VkPhysicalDevice gpu, uint32_t* count, VkQueueFamilyProperties2* families) {
  list_families(gpu, count, families != nullptr ? &families->queueFamilyProperties : nullptr);
}

/// No memory, fence or semaphore can be shared with another device or process.
constexpr auto share_nothing = [](VkPhysicalDevice, const auto*, auto* properties) {
  *properties = {properties->sType, properties->pNext};
};

constexpr auto list_nothing = [](VkPhysicalDevice, uint32_t* count, auto*) { *count = 0; };

}  // namespace

PhysicalDevice::PhysicalDevice() : info(chosen_profile()) {}

Names requested_extensions(const Names& offered, std::span<const char* const> names) {
  for (const char* name : names) {
    if (!offered.contains(name)) {
      throw Failure{VK_ERROR_EXTENSION_NOT_PRESENT, "the driver lacks " + quote(name)};
    }
  }
  return {names.begin(), names.end()};
}

Entries instance_entries() {
  static const Entry entries[] = {
      WAVEGRID_ENTRY(vkEnumerateInstanceVersion, get_version),
      WAVEGRID_ENTRY(vkEnumerateInstanceExtensionProperties, list_instance_extensions),
      WAVEGRID_ENTRY(vkEnumerateDeviceExtensionProperties, list_device_extensions),
      WAVEGRID_ENTRY(vkEnumerateDeviceLayerProperties, list_nothing),
      WAVEGRID_ENTRY(vkCreateInstance, create_instance),
      WAVEGRID_ENTRY(vkDestroyInstance, destroy_instance),
      WAVEGRID_ENTRY(vkEnumeratePhysicalDevices, list_gpus),
      WAVEGRID_ENTRY(vkEnumeratePhysicalDeviceGroups, list_groups),
      WAVEGRID_ENTRY(vkGetPhysicalDeviceFeatures, get_features),
      WAVEGRID_ENTRY(vkGetPhysicalDeviceFeatures2, get_features2),
      WAVEGRID_ENTRY(vkGetPhysicalDeviceQueueFamilyProperties, list_families),
      WAVEGRID_ENTRY(vkGetPhysicalDeviceQueueFamilyProperties2, list_families2),
      WAVEGRID_ENTRY(vkGetPhysicalDeviceExternalBufferProperties, share_nothing),
      WAVEGRID_ENTRY(vkGetPhysicalDeviceExternalFenceProperties, share_nothing),
      WAVEGRID_ENTRY(vkGetPhysicalDeviceExternalSemaphoreProperties, share_nothing),
      WAVEGRID_ENTRY(vkGetPhysicalDeviceToolProperties, list_nothing),
  };
  return entries;
}

}  // namespace wavegrid::driver
