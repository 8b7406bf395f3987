// What all objects of one CUDA device share.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "backend/cuda/heap.hpp"
#include "runtime/backend.hpp"
#include "support/disk_cache.hpp"

namespace wavegrid::cuda {

class Context {
 public:
  /// `device` is asked for nothing: it says which scopes of OnStream are meant.
  Context(Adapter adapter, const backend::Device& device);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  /// Where this thread's work goes.
  Line& current_line();
  /// Waits for all work.
  void wait();
  /// Unloads it once no queued work can need it.
  void retire(CUmod_st* module) noexcept;

  const Gpu gpu;
  const Api& api = gpu.api;
  const DiskCache cache = DiskCache::from_environment();
  std::atomic<std::uint64_t> modules_compiled = 0;
  std::atomic<std::uint64_t> modules_cached = 0;

  std::mutex mutex;  ///< For all below.
  Queue queue{gpu};
  Heap heap{gpu, queue};
  std::uint64_t dispatches = 0;
  std::uint64_t bytes_allocated = 0;

 private:
  const backend::Device& device_;
  Line& own_line_ = queue.own();
  std::vector<CUmod_st*> retired_;
};

/// One thread's turn at the device.
struct Turn {
  explicit Turn(Context& context) : current(context.gpu), lock(context.mutex) {}

  Current current;
  std::unique_lock<std::mutex> lock;
};

class CudaStream final : public backend::Stream {
 public:
  explicit CudaStream(std::shared_ptr<Context> context);
  /// Of a stream that stays the caller's.
  CudaStream(std::shared_ptr<Context> context, CUstream_st* stream);
  ~CudaStream() override;

  Line& line() const { return *line_; }

 private:
  std::shared_ptr<Context> context_;
  Line* line_;
};

}  // namespace wavegrid::cuda
