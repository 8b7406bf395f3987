// What a valid module with one entry point says about itself.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <wavegrid/grid.hpp>
#include <wavegrid/signature.hpp>

#include "spirv/index.hpp"
#include "spirv/module.hpp"

namespace wavegrid::spirv {

/// Throws for a kind of parameter that is not supported.
Signature reflect(const Module& module);

std::vector<Constant> specialization_constants(const Module& module);

/// Whether two variables have the same set and binding.
bool has_shared_binding(const Module& module);

/// Whether a constant makes an array's length 0, which SPIR-V does not allow.
bool has_empty_array(const Module& module);

struct DeclaredGroupSize {
  Extent size;
  /// Of the constants that are an axis. None if any axis is computed from a constant.
  std::array<std::optional<std::uint32_t>, 3> spec_ids;
};

DeclaredGroupSize declared_group_size(const Module& module);

/// The Vulkan features that the module needs, sorted. A capability that wavegrid knows no feature
/// for is listed as "SPIR-V capability X", which no device has. Match needs only ballots.
std::vector<std::string> required_features(const Index& index);

/// A reduction or scan within each part of a partition, which only NVIDIA's extension has.
bool is_partitioned_arithmetic(const Instruction& instruction);

/// Whether the instruction is one of those that lanes of a wave run together.
bool is_wave_operation(const Instruction& instruction);

}  // namespace wavegrid::spirv
