#pragma once

#include <cstdint>

#include <wavegrid/device.hpp>

#include "backend/cuda/api.hpp"
#include "backend/cuda/nvrtc.hpp"

namespace wavegrid::cuda {

/// What is known of a GPU before it is opened.
struct Adapter {
  /// Throws if wavegrid cannot use the GPU.
  Adapter(const Api& api, int index, const DeviceOptions& options);

  int ordinal;
  int device = 0;  ///< The driver's handle.
  int sm = 0;      ///< The compute capability, such as 90.
  std::uint32_t multiprocessors = 0;
  bool has_pools = false;
  /// Whether a copy from any host memory may still be reading it when the call returns.
  bool reads_pageable_memory = false;
  bool robust;
  Nvrtc nvrtc;
  DeviceInfo info;
};

}  // namespace wavegrid::cuda
