// The rewrites. Each takes a valid module and leaves it valid, and each has a file of its name.
// All but the first two need a module with one entry point.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <wavegrid/grid.hpp>
#include <wavegrid/number.hpp>
#include <wavegrid/signature.hpp>

#include "spirv/module.hpp"

namespace wavegrid::spirv {

/// Replaces decoration groups by plain decorations, which is all that the rest can read.
void flatten_decorations(Module& module);

/// Keeps one compute entry point: `name`, or with no name the only one.
void select_entry(Module& module, std::string_view name);

/// The same choice among names. Throws if there is no such entry point, or more than one.
std::size_t choose_entry(std::span<const std::string> names, std::string_view name);

/// Makes `value` the default of the specialization constants with this id.
void specialize(Module& module, std::uint32_t id, Number value);

/// Launches groups of `size`. What the kernel reads as its compile-time group size stays as it is.
void set_group_size(Module& module, Extent size);

/// Moves the resource at `order[i]` to binding i of set 0.
void renumber_bindings(Module& module, std::span<const Resource* const> order);

/// Turns SPIR-V 1.4 into 1.3, for Vulkan 1.1. Unlike the others, it leaves a module invalid if that
/// uses one of the few things in 1.4 that have no older form.
void lower_version(Module& module);

/// Turns the NVIDIA match instruction into one ballot a bit.
void emulate_match(Module& module);

/// Asks for maximal reconvergence, unless the control flow is not of the form that this needs.
void request_reconvergence(Module& module);

/// The `wavegrid` Slang module reads, from the specialization constants with this id and the next
/// two, how many threads the last group lacks along each axis. They are 0 unless `place_in_grid`
/// replaces them, so a module that runs elsewhere sees whole groups.
inline constexpr std::uint32_t missing_threads_id = 0x57470000;
/// From these three it reads the size of a full group.
inline constexpr std::uint32_t full_group_size_id = missing_threads_id + 3;

/// What a kernel that went through `place_in_grid` is told at each native dispatch.
struct Placement {
  Extent first_group;
  Extent thread_count;  ///< Of the whole grid.
};

struct PlaceOptions {
  Extent group_size;                      ///< Of a full group.
  bool guard = false;                     ///< Threads past the grid's end do nothing.
  std::uint32_t push_constant_bytes = 0;  ///< That the kernel itself uses.
  std::uint32_t max_push_constant_bytes = 0;
  std::uint32_t free_binding = 0;  ///< In set 0.
};

/// Makes a kernel see its ids and counts as part of a larger grid. Returns the offset of the
/// Placement in the push constants, or nothing if it is a uniform buffer at the free binding.
std::optional<std::uint32_t> place_in_grid(Module& module, const PlaceOptions& options);

}  // namespace wavegrid::spirv
