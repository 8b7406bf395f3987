#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "backend/vulkan/gpu.hpp"
#include "backend/vulkan/queue.hpp"
#include "backend/vulkan/samplers.hpp"
#include "support/disk_cache.hpp"

namespace wavegrid::vulkan {

/// What all of one device's objects share. The last of them to go closes the device.
struct Context {
  explicit Context(std::unique_ptr<const Adapter> adapter)
      : gpu(std::move(adapter)), samplers(gpu), queue(gpu) {}

  Gpu gpu;
  Samplers samplers;  // before the queue, which waits for the work that uses them
  Queue queue;
  DiskCache cache = DiskCache::from_environment();
  std::atomic<std::uint64_t> pipelines_compiled = 0;
  std::atomic<std::uint64_t> pipelines_cached = 0;
  std::atomic<std::uint64_t> bytes_allocated = 0;
};

}  // namespace wavegrid::vulkan
