// The algorithms' kernels, as each device has loaded them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <wavegrid/device.hpp>

#include "support/embedded.hpp"

namespace wavegrid::algorithm {

/// As SPIR-V. The build generates this from shaders/algorithm.
std::span<const EmbeddedFile> kernel_files();

/// One form of a file in shaders/algorithm.
struct Program {
  std::string source;
  std::vector<Define> defines = {};
  /// The namespace `user`. With it, the kernel is compiled now, and not with the library.
  std::string user_code = {};
  std::uint32_t max_registers = 0;  ///< As in Tuning.

  /// Such as "reduce.WORDS-1.POSITIONS.spv". A macro with no value has an empty one.
  std::string file_name() const;
};

/// Loads it once for each device. Constants that this form has no use for are dropped. Buffers
/// other than `bound` share the binding of the first of those, which the kernel must write.
Kernel library_kernel(const Device& device, const Program& program, std::uint32_t threads,
                      const std::vector<ConstantValue>& constants,
                      const std::vector<std::string>& bound);

/// The width, if the device promises that such groups have only full waves. Else 0.
std::uint32_t promised_width(const Device& device, std::uint32_t threads);

}  // namespace wavegrid::algorithm
