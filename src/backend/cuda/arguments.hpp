#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "backend/cuda/memory.hpp"
#include "port/cuda/cuda.hpp"

namespace wavegrid::cuda {

/// CUDA takes 4 KiB of parameters. An array of buffers counts as one.
inline constexpr std::size_t max_buffer_parameters = 64;

/// One launch's values, as cuLaunchKernel takes them.
class PackedArguments {
 public:
  /// It queues uploads of what does not fit a parameter, so the caller must not have its Turn.
  PackedArguments(const std::shared_ptr<Context>& context,
                  std::span<const port::cuda::Parameter> parameters,
                  std::span<const backend::Binding> bindings);
  PackedArguments(const PackedArguments&) = delete;
  PackedArguments& operator=(const PackedArguments&) = delete;

  void** pointers() { return pointers_.data(); }
  /// The memory that the kernel reads besides its bindings.
  std::span<const std::unique_ptr<Memory>> temporaries() const { return temporaries_; }

  // These may change between launches.
  Extent thread_count;
  Extent first_group;
  Address group_counts = 0;

 private:
  Address upload_temporary(const std::shared_ptr<Context>& context,
                           std::span<const std::byte> bytes);

  // Left unset, since clearing them would cost more than all the rest.
  std::array<void*, 2 * max_buffer_parameters + 16> pointers_;
  alignas(16) std::array<std::byte, 4096> values_;
  std::vector<std::unique_ptr<Memory>> temporaries_;
};

}  // namespace wavegrid::cuda
