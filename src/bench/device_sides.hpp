// The sides that run on a wavegrid Device.
#pragma once

#include <memory>

#include <wavegrid/device.hpp>

#include "bench/side.hpp"

namespace wavegrid::bench {

struct DeviceSides {
  std::unique_ptr<Side> algorithms;
  std::unique_ptr<Side> plain_atomics;  ///< A scatter with one atomic a thread.
};

/// `always_ahead` is the Stopwatch's.
DeviceSides open_sides(const Device& device, bool always_ahead = false);

}  // namespace wavegrid::bench
