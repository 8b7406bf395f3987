// An instance, and the one GPU that it pretends to have.
#pragma once

#include <wavegrid/device_info.hpp>

#include "driver/features.hpp"
#include "driver/object.hpp"

namespace wavegrid::driver {

inline constexpr std::string_view debug_utils = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
inline constexpr std::uint32_t queue_count = 4;
/// In one set, counting each byte of an inline uniform block.
inline constexpr std::uint32_t max_set_descriptors = 1 << 20;
inline constexpr std::uint32_t max_inline_bytes = 4096;

/// The profile that WAVEGRID_AS names.
struct PhysicalDevice : Object {
  PhysicalDevice();

  const DeviceInfo info;
  const Names features = offered_features(info);
  const Names extensions = offered_extensions(features);
  std::atomic<std::uint64_t> bytes_in_use = 0;
};

inline std::uint32_t uniform_alignment(const Limits& limits) {
  return std::max(limits.buffer_alignment, 16U);
}

VkPhysicalDeviceProperties properties_of(const DeviceInfo& info);

/// Throws VK_ERROR_EXTENSION_NOT_PRESENT unless all are on offer.
Names requested_extensions(const Names& offered, std::span<const char* const> names);

}  // namespace wavegrid::driver

WAVEGRID_HANDLE(PhysicalDevice);
