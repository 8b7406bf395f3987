// Faults of Vulkan drivers that tests must steer around.
#pragma once

#include <wavegrid/device_info.hpp>

namespace wavegrid::test {

inline bool is_lavapipe(const DeviceInfo& device) {
  return device.id.starts_with("vulkan") && device.driver.starts_with("llvmpipe");
}

/// wavegrid's own driver says that it is a GPU, and is as slow as the engine.
inline bool is_real_gpu(const DeviceInfo& device) {
  return device.kind < DeviceInfo::Kind::software && !device.driver.starts_with("wavegrid");
}

/// The faults that tests name are those of driver 580.
inline bool is_nvidia(const DeviceInfo& device) {
  return device.id.starts_with("vulkan") && device.driver.starts_with("NVIDIA");
}

/// At 16 lanes, Mesa 26.2 overruns its stack when it compiles a 64-bit value made of two words.
inline bool crashes_on_joined_words(const DeviceInfo& device) {
  return is_lavapipe(device) && device.limits.width == 16;
}

/// Where a wave of floats is wider than the processor's vectors, Mesa 26.2 rounds 7.5 to 7.
inline bool misrounds_ties(const DeviceInfo& device, std::uint32_t bits) {
#ifdef __x86_64__
  const std::uint32_t host_bits = __builtin_cpu_supports("avx512f") ? 512 : 256;
#else
  const std::uint32_t host_bits = 128;
#endif
  // As Vulkan 1.1 with no extensions, it names no driver.
  return device.name.starts_with("llvmpipe") && device.limits.width * bits > host_bits;
}

}  // namespace wavegrid::test
