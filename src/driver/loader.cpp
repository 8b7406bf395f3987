// What the loader sees: the exported functions, and the look-up of all others by name.
#include <algorithm>

#include "driver/device.hpp"
#include "driver/entry.hpp"
#include "driver/registry.hpp"

namespace wavegrid::driver {
namespace {

std::string_view without_suffix(std::string_view name) {
  if (name.ends_with("KHR") || name.ends_with("EXT")) name.remove_suffix(3);
  return name;
}

const registry::Command* find_command(std::string_view name) {
  const auto found = std::ranges::find(registry::commands(), name, &registry::Command::name);
  return found != registry::commands().end() ? &*found : nullptr;
}

PFN_vkVoidFunction find_function(std::string_view name) {
  for (const auto entries : {instance_entries, property_entries,       device_entries,
                             memory_entries,   buffer_entries,         format_entries,
                             image_entries,    view_entries,           image_transfer_entries,
                             layout_entries,   descriptor_set_entries, descriptor_update_entries,
                             pipeline_entries, pipeline_cache_entries, command_buffer_entries,
                             dispatch_entries, transfer_entries,       sync_entries,
                             query_entries,    queue_entries,          annotation_entries,
                             graphics_entries}) {
    for (const Entry& entry : entries()) {
      if (without_suffix(entry.name) == without_suffix(name)) return entry.function;
    }
  }
  return nullptr;
}

PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
  if (name == std::string_view("vkGetDeviceProcAddr")) {
    return reinterpret_cast<PFN_vkVoidFunction>(device_function);
  }
  const registry::Command* command = find_command(name);
  if (command == nullptr || !command->is_of_device) return nullptr;
  // The loader keeps some of an instance's extensions to itself.
  const bool is_enabled =
      is_provided(command->providers, device->extensions) || command->providers == debug_utils;
  return is_enabled ? find_function(name) : nullptr;
}

}  // namespace
}  // namespace wavegrid::driver

// NOLINTBEGIN(readability-identifier-naming): the loader names these
#pragma GCC visibility push(default)
extern "C" {

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t* version) {
  // With an older one, the driver would have to make surfaces or judge the program's API version.
  constexpr uint32_t spoken = 5;
  if (*version < spoken) return VK_ERROR_INCOMPATIBLE_DRIVER;
  *version = spoken;
  return VK_SUCCESS;
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance /*instance*/, const char* name) {
  using namespace wavegrid::driver;
  if (name == std::string_view("vkGetInstanceProcAddr")) {
    return reinterpret_cast<PFN_vkVoidFunction>(vk_icdGetInstanceProcAddr);
  }
  if (name == std::string_view("vkGetDeviceProcAddr")) return device_function(nullptr, name);
  return find_command(name) != nullptr ? find_function(name) : nullptr;
}

PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char* name) {
  const bool is_physical = std::string_view(name).starts_with("vkGetPhysicalDevice");
  return is_physical ? vk_icdGetInstanceProcAddr(instance, name) : nullptr;
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
