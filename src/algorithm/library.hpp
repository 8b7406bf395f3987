// The kernels that are compiled into the library, and checks that the algorithms share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <wavegrid/device.hpp>

#include "support/embedded.hpp"

namespace wavegrid::algorithm {

/// As SPIR-V. The build generates this from shaders/algorithm.
std::span<const EmbeddedFile> kernel_files();

/// A library kernel with these constants, loaded once for each device.
Kernel library_kernel(const Device& device, std::string_view name, std::uint32_t threads,
                      std::vector<ConstantValue> constants);

/// Leaves room above every index and count for a tile, and for the look-back's encoding.
inline constexpr std::size_t max_elements = (std::size_t{1} << 32) - (1 << 20);

/// Throws unless a kernel on `device` can bind the whole buffer.
void check_bindable(const char* role, const AnyBuffer& buffer, const Device& device);

/// A slice as a kernel can bind it without a copy: from an earlier start, which the kernel skips.
struct Extended {
  Buffer<std::byte> bytes;
  std::size_t skip = 0;  ///< In units.
};
Extended extend_to_alignment(const AnyBuffer& slice, std::size_t unit);

void check_apart(const char* roles, const AnyBuffer& a, const AnyBuffer& b);

}  // namespace wavegrid::algorithm
