#include "backend/vulkan/instance.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string_view>

#include "support/environment.hpp"
#include "support/fail.hpp"

namespace wavegrid::vulkan {
namespace {

#if defined(__APPLE__)
constexpr const char* loader_name = "libvulkan.1.dylib";
#else
constexpr const char* loader_name = "libvulkan.so.1";
#endif

constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";

VKAPI_ATTR VkBool32 VKAPI_CALL report(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                      VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                      const VkDebugUtilsMessengerCallbackDataEXT* data,
                                      void* /*user*/) {
  static_cast<void>(
      std::fprintf(stderr, "Vulkan validation: [%s] %s\n", data->pMessageIdName, data->pMessage));
  return VK_FALSE;
}

bool wants_validation() {
  return environment("WAVEGRID_VALIDATE").value_or("0") != "0";
}

/// What turns the validation layer on, with its checks of barriers.
struct Validation {
  VkBool32 on = VK_TRUE;
  std::array<VkLayerSettingEXT, 2> settings{{
      {validation_layer, "validate_sync", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &on},
      {validation_layer, "syncval_shader_accesses_heuristic", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1,
       &on},
  }};
  VkLayerSettingsCreateInfoEXT info{.sType = VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT,
                                    .settingCount = 2,
                                    .pSettings = settings.data()};
};

void report_validation(const Instance& instance) {
  const VkDebugUtilsMessengerCreateInfoEXT info{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                         VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = report};
  VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
  check(instance.vk.vkCreateDebugUtilsMessengerEXT(instance.handle, &info, nullptr, &messenger),
        "starting validation");
}

/// With a `driver`, the instance has that one alone. It has no devices if there is no driver.
Instance create(const SharedLibrary& loader, std::uint32_t minor, const SharedLibrary* driver) {
  const auto find = loader.function<PFN_vkGetInstanceProcAddr>("vkGetInstanceProcAddr");
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pEngineName = "wavegrid",
                                      .apiVersion = VK_MAKE_API_VERSION(0, 1, minor, 0)};
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .pApplicationInfo = &application};
  std::vector<const char*> extensions;

  const auto list_extensions = reinterpret_cast<PFN_vkEnumerateInstanceExtensionProperties>(
      find(nullptr, "vkEnumerateInstanceExtensionProperties"));
  for (const auto& offered : enumerate<VkExtensionProperties>(list_extensions, nullptr)) {
    if (std::string_view(offered.extensionName) == VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME) {
      extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
      info.flags |= VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    }
  }

  VkDirectDriverLoadingInfoLUNARG direct{.sType =
                                             VK_STRUCTURE_TYPE_DIRECT_DRIVER_LOADING_INFO_LUNARG};
  VkDirectDriverLoadingListLUNARG drivers{
      .sType = VK_STRUCTURE_TYPE_DIRECT_DRIVER_LOADING_LIST_LUNARG,
      .mode = VK_DIRECT_DRIVER_LOADING_MODE_EXCLUSIVE_LUNARG,
      .driverCount = 1,
      .pDrivers = &direct};
  if (driver != nullptr) {
    direct.pfnGetInstanceProcAddr =
        driver->function<PFN_vkGetInstanceProcAddrLUNARG>("vk_icdGetInstanceProcAddr");
    extensions.push_back(VK_LUNARG_DIRECT_DRIVER_LOADING_EXTENSION_NAME);
    chain(info, drivers);
  }

  Validation validation;
  const bool validate = wants_validation();
  if (validate) {
    info.enabledLayerCount = 1;
    info.ppEnabledLayerNames = &validation_layer;
    // The layer finds its settings without their extension, whose name older loaders refuse.
    extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    chain(info, validation.info);
  }
  info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
  info.ppEnabledExtensionNames = extensions.data();

  Instance instance{.minor = minor};
  const VkResult result = reinterpret_cast<PFN_vkCreateInstance>(find(nullptr, "vkCreateInstance"))(
      &info, nullptr, &instance.handle);
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER) return instance;
  if (result == VK_ERROR_LAYER_NOT_PRESENT) {
    fail_device(
        "WAVEGRID_VALIDATE is set, and {} cannot be loaded; add its folder to VK_ADD_LAYER_PATH",
        validation_layer);
  }
  check(result, "starting Vulkan");
  instance.vk = InstanceApi(find, instance.handle);
  if (validate) report_validation(instance);
  instance.devices =
      enumerate<VkPhysicalDevice>(instance.vk.vkEnumeratePhysicalDevices, instance.handle);
  return instance;
}

bool offers_gpu(const Instance& instance) {
  return std::ranges::any_of(instance.devices, [&](VkPhysicalDevice device) {
    VkPhysicalDeviceProperties properties{};
    instance.vk.vkGetPhysicalDeviceProperties(device, &properties);
    return properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
  });
}

/// Mesa 26 keeps lavapipe's image code on disk under a key that leaves the vector width out, so
/// after a run at 8 lanes, one at 16 reads and writes only half of its texels.
void keep_widths_out_of_mesas_cache() {
  if (environment("LP_NATIVE_VECTOR_WIDTH") && !environment("MESA_SHADER_CACHE_DISABLE")) {
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
  }
}

std::string bundled_loader() {
  return bundled_file(loader_name).value_or(loader_name).string();
}

Instance create_from_system(std::uint32_t minor) {
  keep_widths_out_of_mesas_cache();
  SharedLibrary loader(loader_name);
  if (!loader) loader = SharedLibrary(bundled_loader());
  if (!loader)
    fail_device("there is no Vulkan loader ({}); install your GPU's Vulkan driver", loader.error());
  return create(loader, minor, nullptr);
}

/// With no GPU, a lavapipe that came with wavegrid is preferred to the system's, which may be old
/// enough to miscount partial waves. Drivers that the user has named are left alone.
Instance best_of(const Instance& system) {
  const auto lavapipe = bundled_file("libvulkan_lvp.so");
  if (!lavapipe || offers_gpu(system) || environment("VK_DRIVER_FILES") ||
      environment("VK_ICD_FILENAMES")) {
    return system;
  }
  const SharedLibrary driver(lavapipe->string());
  const SharedLibrary recent_loader(bundled_loader());
  return driver && recent_loader ? create(recent_loader, system.minor, &driver) : system;
}

const Instance& kept_instance(std::uint32_t minor, bool is_the_systems) {
  static std::recursive_mutex mutex;
  static auto& instances = *new std::map<std::pair<std::uint32_t, bool>, Instance>;
  const std::scoped_lock lock(mutex);
  const std::pair key(minor, is_the_systems);
  if (!instances.contains(key)) {
    instances.emplace(
        key, is_the_systems ? create_from_system(minor) : best_of(kept_instance(minor, true)));
  }
  return instances[key];
}

}  // namespace

const Instance& instance_for(std::uint32_t minor) {
  const Instance& instance = kept_instance(minor, false);
  if (instance.devices.empty()) {
    fail_device(
        "Vulkan finds no device; install your GPU's Vulkan driver, or use the device `cpu`");
  }
  return instance;
}

const Instance* system_instance() try {
  return &kept_instance(newest_minor, true);
} catch (const Error&) {
  if (wants_validation()) throw;  // which would otherwise be skipped without a word
  return nullptr;
}

}  // namespace wavegrid::vulkan
