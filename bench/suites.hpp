// Each suite prints a Markdown table, and throws if any output is wrong.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <wavegrid/device.hpp>

#include "bench/side.hpp"

namespace wavegrid::bench {

using Words = std::vector<std::uint32_t>;

/// The cases that `only` names, as `cases` takes it. `peer` may be null, and `json_file` empty.
void compare_algorithms(const Device& device, Side* peer, std::span<const std::size_t> sizes,
                        std::string_view only, std::string_view json_file);

/// Times many tunings of the algorithms, to fill in the table in src/algorithm/tuning.cpp.
void sweep_tunings(const Device& device, std::size_t size, std::string_view only = {});

void compare_dispatch(const Device& device);

/// Runs those of `launch`, `promise` and `algorithms` that `parts` lists, or all if it is empty.
/// The last two also run through Vulkan, if that has the GPU.
void compare_cuda(const Device& cuda, std::span<const std::size_t> sizes, std::string_view parts,
                  std::string_view only);

void compare_cuda_launch(const Device& device);

/// A kernel that wants many registers, with a tight and a loose `max_group_threads`.
void compare_promises(std::span<const Device> devices);

/// `tune` beside an exhaustive search and the default, on three kernels.
void compare_tuning(const Device& device, std::size_t size);

/// The frames of examples/particles, by the timestamps in its own command buffers.
void time_particles(std::size_t count);

/// A divergent kernel with and without `Team.regroup`.
void compare_regrouping(const Device& device, std::size_t size);

/// The CPU engine beside lavapipe, on every workload or on the one named `only`.
void compare_engine(std::size_t size, std::string_view only = {});

/// The checker beside the engine alone, likewise, and beside Oclgrind.
void compare_checker(std::size_t size, std::string_view only = {});

/// The profiler beside the engine alone, likewise.
void compare_profiler(std::size_t size, std::string_view only = {});

}  // namespace wavegrid::bench
