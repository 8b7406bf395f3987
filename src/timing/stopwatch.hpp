#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include <wavegrid/device.hpp>

namespace wavegrid {

/// Times work by the device's clock, without the host's time to queue it. A Vulkan command buffer
/// is whole before it starts. CUDA starts each command at once, so there a slow kernel runs first
/// and gives the host a head start.
class Stopwatch {
 public:
  /// With `always_ahead`, any device runs that kernel, to be compared with CUDA.
  explicit Stopwatch(Device device, bool always_ahead = false);

  double milliseconds(const std::function<void()>& work) const;

 private:
  Device device_;
  std::optional<Kernel> hold_;
  Buffer<std::uint32_t> word_;
};

}  // namespace wavegrid
