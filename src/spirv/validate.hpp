#pragma once

#include <cstdint>
#include <span>

namespace wavegrid::spirv {

/// Throws unless the module is valid for a Vulkan device with every feature.
void validate(std::span<const std::uint32_t> words);
bool is_valid(std::span<const std::uint32_t> words);

/// Whether a valid module lays a block out more tightly than std430, which takes a feature.
bool needs_scalar_layout(std::span<const std::uint32_t> words);

}  // namespace wavegrid::spirv
