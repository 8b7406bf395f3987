// Faults of Vulkan drivers that tests must steer around.
#pragma once

#include <wavegrid/device_info.hpp>

namespace wavegrid::test {

inline bool is_lavapipe(const DeviceInfo& device) {
  return device.id.starts_with("vulkan") && device.driver.starts_with("llvmpipe");
}

/// The faults that tests name are those of driver 580.
inline bool is_nvidia(const DeviceInfo& device) {
  return device.id.starts_with("vulkan") && device.driver.starts_with("NVIDIA");
}

/// At 16 lanes, Mesa 26.2 overruns its stack when it compiles a 64-bit value made of two words.
inline bool crashes_on_joined_words(const DeviceInfo& device) {
  return is_lavapipe(device) && device.limits.width == 16;
}

}  // namespace wavegrid::test
