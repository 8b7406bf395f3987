// A queue has a thread of its own, since its work may wait for what the host does later.
#pragma once

#include <deque>
#include <thread>
#include <vector>

#include "driver/command_buffer.hpp"

namespace wavegrid::driver {

struct Submission {
  struct Point {
    VkSemaphore semaphore;
    std::uint64_t value;
  };

  std::vector<Point> waits = {};
  std::vector<std::shared_ptr<const Commands>> work = {};
  std::vector<Point> signals = {};
  VkFence fence = nullptr;
};

class Queue : public Object {
 public:
  explicit Queue(Device& device);
  /// Loses the device, which ends whatever still runs or waits.
  ~Queue();

  VkResult submit(std::vector<Submission> submissions, VkFence fence);
  /// Runs a command after those that have been submitted.
  void submit(const Command& command);
  VkResult wait_idle();

  /// Only under the device's Signals.
  bool is_idle() const { return pending_.empty(); }
  /// Likewise. Whether it waits for a semaphore or an event that is not signalled.
  bool is_held() const { return execution_.awaited != nullptr && !(*execution_.awaited)(); }

 private:
  void serve();

  Execution execution_;
  std::deque<Submission> pending_;  // the first stays until it is done
  std::thread thread_;
};

}  // namespace wavegrid::driver

WAVEGRID_HANDLE(Queue);
