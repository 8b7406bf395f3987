#pragma once

#include <utility>

#include "backend/cuda/adapter.hpp"

namespace wavegrid::cuda {

/// A hold on a GPU's primary context.
struct Gpu {
  explicit Gpu(Adapter described) : adapter(std::move(described)) {
    api.check(api.cuDevicePrimaryCtxRetain(&context, adapter.device), "opening the GPU");
  }
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  ~Gpu() { api.cuDevicePrimaryCtxRelease(adapter.device); }

  const Api& api = driver();
  const Adapter adapter;
  CUctx_st* context = nullptr;
};

/// While it lives, the thread's calls go to the GPU. It never throws: if the driver has shut down,
/// the calls say so.
class Current {
 public:
  explicit Current(const Gpu& gpu) : api_(gpu.api) {
    CUctx_st* before = nullptr;
    api_.cuCtxGetCurrent(&before);
    if (before == gpu.context) return;
    // The CUDA runtime gives the first GPU to a thread that has none, so that one may stay.
    if (before == nullptr && gpu.adapter.ordinal == 0) {
      api_.cuCtxSetCurrent(gpu.context);
    } else {
      pushed_ = api_.cuCtxPushCurrent(gpu.context) == Status::success;
    }
  }
  Current(const Current&) = delete;
  Current& operator=(const Current&) = delete;
  ~Current() {
    CUctx_st* popped = nullptr;
    if (pushed_) api_.cuCtxPopCurrent(&popped);
  }

 private:
  const Api& api_;
  bool pushed_ = false;
};

}  // namespace wavegrid::cuda
