#pragma once

#include <cstdint>

#include "spirv/layout.hpp"

namespace wavegrid::spirv {

/// The shared memory that the entry point uses, as Vulkan's limit counts it.
std::uint64_t shared_bytes(const Index& index, const Layouts& layouts);

}  // namespace wavegrid::spirv
