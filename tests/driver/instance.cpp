#include <cstdlib>

#include "driver/fixture.hpp"

namespace wavegrid::test {
namespace {

VkBool32 complain(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                  const VkDebugUtilsMessengerCallbackDataEXT* message, void*) {
  ADD_FAILURE() << "Vulkan validation: " << message->pMessage;
  return VK_FALSE;
}

// So that the program also runs without ctest. Loading the layer for each instance would be slow.
const bool is_environment_set = []() noexcept {
  setenv("VK_DRIVER_FILES", WAVEGRID_DRIVER_MANIFEST, 1);
  setenv("VK_ADD_LAYER_PATH", WAVEGRID_LAYER_DIR, 1);
  setenv("VK_LOADER_LAYERS_DISABLE", "~implicit~", 1);
  setenv("VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING", "1", 1);
  return true;
}();

}  // namespace

void must(VkResult result) {
  if (result != VK_SUCCESS) throw std::runtime_error("VkResult " + std::to_string(result));
}

std::string said_by(const std::function<void()>& action) {
  testing::internal::CaptureStderr();
  EXPECT_NO_THROW(action());
  return testing::internal::GetCapturedStderr();
}

Instance::Instance(const Options& options) {
  setenv("WAVEGRID_AS", options.as.c_str(), 1);
  const char* layer = "VK_LAYER_KHRONOS_validation";
  const char* extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  const VkBool32 on = VK_TRUE;
  const VkLayerSettingEXT setting{layer, "validate_sync", VK_LAYER_SETTING_TYPE_BOOL32_EXT, 1, &on};
  const VkLayerSettingsCreateInfoEXT settings{VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT,
                                              nullptr, 1, &setting};
  const VkDebugUtilsMessengerCreateInfoEXT listener{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT |
                         VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = complain};
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pNext = options.validate ? &settings : nullptr,
                                  .pApplicationInfo = &application,
                                  .enabledLayerCount = options.validate ? 1U : 0U,
                                  .ppEnabledLayerNames = &layer,
                                  .enabledExtensionCount = 1,
                                  .ppEnabledExtensionNames = &extension};
  must(vkCreateInstance(&info, nullptr, &instance));
  must(reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(
      instance, "vkCreateDebugUtilsMessengerEXT"))(instance, &listener, nullptr, &messenger_));
  std::uint32_t count = 1;
  must(vkEnumeratePhysicalDevices(instance, &count, &physical));
}

Instance::~Instance() {
  reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(
      instance, "vkDestroyDebugUtilsMessengerEXT"))(instance, messenger_, nullptr);
  vkDestroyInstance(instance, nullptr);
}

}  // namespace wavegrid::test
