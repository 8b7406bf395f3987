// Where the host and the queues wait for each other.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>

#include <vulkan/vulkan_core.h>

namespace wavegrid::driver {

/// Guards the state of a device's queues, fences, semaphores, events and queries. Once the device
/// is lost, the program may destroy those at any time, so the functions are no longer called.
class Signals {
 public:
  VkResult change(const std::function<void()>& make_change);

  /// VK_SUCCESS, VK_TIMEOUT or VK_ERROR_DEVICE_LOST.
  VkResult wait(const std::function<bool()>& is_met, std::uint64_t nanoseconds = UINT64_MAX);

  void lose_device();
  bool is_lost() const { return is_lost_; }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<bool> is_lost_ = false;
};

}  // namespace wavegrid::driver
