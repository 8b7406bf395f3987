// Fences and semaphores. The device's Signals guard their state.
#pragma once

#include "driver/object.hpp"

namespace wavegrid::driver {

struct Device;

struct Fence : Object {
  Fence(Device*, const VkFenceCreateInfo& info)
      : is_signalled((info.flags & VK_FENCE_CREATE_SIGNALED_BIT) != 0) {}

  bool is_signalled;
};

struct Semaphore : Object {
  Semaphore(Device*, const VkSemaphoreCreateInfo& info);

  /// A binary one ignores the values, and the end of a wait takes its signal.
  void signal(std::uint64_t reached);
  bool has_reached(std::uint64_t awaited) const {
    return is_timeline ? value >= awaited : value != 0;
  }
  void end_wait() { value -= is_timeline ? 0 : 1; }

  bool is_timeline = false;
  std::uint64_t value = 0;
};

}  // namespace wavegrid::driver

WAVEGRID_HANDLE(Fence);
WAVEGRID_HANDLE(Semaphore);
