// A compiled kernel as CUDA C++.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <wavegrid/grid.hpp>
#include <wavegrid/signature.hpp>
#include <wavegrid/source.hpp>

#include "spirv/module.hpp"

namespace wavegrid::port::cuda {

/// Changes whenever `translate` would write something else.
std::string identity();

/// In each, blocks have the kernel's full group size.
enum class Launch : std::uint32_t {
  /// A block is a group, and CUDA's grid is the whole grid.
  groups,
  /// CUDA's grid is the whole grid, of which edge blocks idle some threads.
  threads,
  /// As `threads`, for a box of groups within the grid.
  placed,
  /// Blocks along x take turns at the groups, whose counts are in memory. All must be resident.
  indirect,
};

struct Form {
  Launch launch = Launch::groups;
  bool robust = false;  ///< Accesses past the end of a variable do nothing, and read 0.
  /// A buffer that is only read overlaps one that is written.
  bool overlaps = false;

  auto operator<=>(const Form&) const = default;
};

struct Kernel {
  const spirv::Module& module;  ///< One entry point, with every constant settled.
  const Signature& signature;
  Extent group_size;
  std::uint32_t max_group_threads;
  std::uint32_t max_registers = 0;  ///< A thread's. With 0 the compiler chooses.
};

/// One parameter of the `__global__` function.
struct Parameter {
  enum class Kind {
    pointer,        ///< To a buffer, on a multiple of `alignment_of` its resource.
    size,           ///< Of that buffer in bytes, as 64 bits.
    table,          ///< A pointer to a TableEntry for each element of an array of buffers.
    block,          ///< Uniforms or push constants, padded to a multiple of 16 bytes.
    block_pointer,  ///< To the same, where they are too large for a parameter.
    thread_count,   ///< Of the whole grid, as three words.
    first_group,    ///< Three words.
    group_counts,   ///< A pointer to three words.
  };

  Kind kind;
  std::uint32_t resource = 0;  ///< Index into Signature::resources, for the first five kinds.
};

struct TableEntry {
  std::uint64_t pointer;
  std::uint64_t size;
};

/// Throws for a language that CUDA does not take.
void check_language(Language language);

/// Throws for a kind of parameter that CUDA does not take, and names the parameter.
void check_parameters(const Signature& signature);

/// In order. They take at most 4 KiB if the kernel has at most 64 buffers and 12 uniform blocks.
std::vector<Parameter> parameters_of(const Kernel& kernel, const Form& form);

/// The bytes, up to 16, on a multiple of which the buffer of this resource must start.
std::uint32_t alignment_of(const Resource& resource);

/// Whether Launch::indirect suits it. Its threads do not end, so none may skip a group barrier.
bool can_take_turns(const Kernel& kernel);

/// The name of the `extern "C" __global__` function.
std::string entry_of(const Kernel& kernel);

/// It includes no header, and compiles as C++17 with NVRTC or nvcc for compute capability 7.0 and
/// later. Its shared memory is static. Throws for an instruction that it cannot write, by name.
std::string translate(const Kernel& kernel, const Form& form);

}  // namespace wavegrid::port::cuda
