#include "driver/signals.hpp"

#include <chrono>

namespace wavegrid::driver {

VkResult Signals::change(const std::function<void()>& make_change) {
  const std::scoped_lock lock(mutex_);
  if (is_lost_) return VK_ERROR_DEVICE_LOST;
  make_change();
  changed_.notify_all();
  return VK_SUCCESS;
}

VkResult Signals::wait(const std::function<bool()>& is_met, std::uint64_t nanoseconds) {
  constexpr std::uint64_t for_ever = std::uint64_t{1} << 62;  // more would overflow the clock
  std::unique_lock lock(mutex_);
  const auto is_over = [&] { return is_lost_ || is_met(); };
  if (nanoseconds >= for_ever) {
    changed_.wait(lock, is_over);
  } else if (nanoseconds == 0
                 ? !is_over()
                 : !changed_.wait_for(lock, std::chrono::nanoseconds(nanoseconds), is_over)) {
    return VK_TIMEOUT;
  }
  return is_lost_ ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
}

void Signals::lose_device() {
  change([&] { is_lost_ = true; });
}

}  // namespace wavegrid::driver
