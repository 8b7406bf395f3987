// Buffer addresses. The high word of one numbers its buffer, so the engine can check each access.
#pragma once

#include <deque>
#include <mutex>
#include <vector>

#include "driver/memory.hpp"
#include "engine/launch.hpp"

namespace wavegrid::driver {

class Addresses {
 public:
  /// What a dispatch can reach. It stays as it is while other threads make and free buffers.
  struct Snapshot {
    std::vector<engine::Region> regions;
    std::vector<std::shared_ptr<std::byte>> pins;
  };

  std::uint32_t add(const Range& range);
  void remove(std::uint32_t number);

  std::shared_ptr<const Snapshot> snapshot();
  /// So that it keeps no freed memory alive.
  void forget_snapshot();

 private:
  std::mutex mutex_;
  std::vector<Range> ranges_{1};            // the first is for null addresses
  std::deque<std::uint32_t> free_numbers_;  // the longest free first
  std::shared_ptr<const Snapshot> snapshot_;
};

/// Empty if the memory is gone. It stays until `pins` does.
engine::Region pin_region(const Range& range, std::vector<std::shared_ptr<std::byte>>& pins);

}  // namespace wavegrid::driver
