// How the driver's functions become Vulkan's entry points. Each file lists its own.
#pragma once

#include <span>
#include <string_view>
#include <type_traits>

#include <vulkan/vulkan_core.h>

#include "support/fail.hpp"

namespace wavegrid::driver {

/// It also serves the same name with KHR or EXT added or taken away.
struct Entry {
  std::string_view name;
  PFN_vkVoidFunction function;
};

using Entries = std::span<const Entry>;

Entries instance_entries();
Entries property_entries();
Entries device_entries();
Entries memory_entries();
Entries buffer_entries();
Entries format_entries();
Entries image_entries();
Entries view_entries();
Entries image_transfer_entries();
Entries layout_entries();
Entries descriptor_set_entries();
Entries descriptor_update_entries();
Entries pipeline_entries();
Entries pipeline_cache_entries();
Entries command_buffer_entries();
Entries dispatch_entries();
Entries transfer_entries();
Entries sync_entries();
Entries query_entries();
Entries queue_entries();
Entries annotation_entries();
Entries graphics_entries();

/// Is thrown to end a call with this result. The reason, if there is one, is told to the user. An
/// Error is told too, and gives VK_ERROR_UNKNOWN.
struct Failure {
  VkResult result;
  std::string reason = {};
};

/// Writes a line to standard error.
void tell(std::string_view message) noexcept;

/// Tells of the exception that is being handled, and returns its result.
VkResult handle_failure(std::string_view context) noexcept;

/// Makes vkEndCommandBuffer return `result`.
void spoil(VkCommandBuffer buffer, VkResult result) noexcept;

template <class Result, class... Arguments>
Result result_of(Result (*)(Arguments...));

/// A function that cannot fail but by throwing may return nothing in place of VK_SUCCESS.
template <class Result, class Function, class First, class... Rest>
Result guarded(const char* name, Function function, First first, Rest... rest) noexcept {
  try {
    if constexpr (std::is_void_v<decltype(function(first, rest...))>) {
      function(first, rest...);
    } else {
      return function(first, rest...);
    }
  } catch (...) {
    [[maybe_unused]] const VkResult result = handle_failure(name);
    if constexpr (std::is_same_v<Result, VkResult>) {
      return result;
    } else if constexpr (std::is_same_v<First, VkCommandBuffer>) {
      spoil(first, result);
    }
  }
  return Result();
}

#define WAVEGRID_ENTRY(name, function)                                                      \
  Entry {                                                                                   \
    #name, reinterpret_cast<PFN_vkVoidFunction>(static_cast<PFN_##name>([](auto... given) { \
      return guarded<decltype(result_of(PFN_##name()))>(#name, function, given...);         \
    }))                                                                                     \
  }

/// For a call that the engine has no use for, such as a barrier: it runs commands one at a time.
inline constexpr auto do_nothing = [](auto...) {};

inline constexpr auto destroy = [](VkDevice, auto* object, const VkAllocationCallbacks*) {
  delete object;
};

/// For an object that is made of its device and its create-info.
inline constexpr auto create = []<class Made>(VkDevice device, const auto* info,
                                              const VkAllocationCallbacks*, Made** made) {
  *made = nullptr;
  *made = new Made(device, *info);
};

}  // namespace wavegrid::driver
