// Runs SPIR-V on the CPU, as a GPU of any width would.
#pragma once

#include <cstdint>

#include "engine/code/code.hpp"
#include "engine/launch.hpp"
#include "engine/run/thread_pool.hpp"
#include "spirv/module.hpp"

namespace wavegrid::engine {

struct Target {
  Extent group_size;  ///< Of a full group, up to 1024 threads.
  std::uint32_t width = 32;
  bool observed = false;  ///< Code that is not pays nothing for observers.
  bool metered = false;   ///< For a Meter, in place of an observer.
  /// Whether a uniform buffer may end before its block does, as a Vulkan program's may.
  bool has_partial_uniforms = false;

  /// Whether the code must know the source's names and calls.
  bool is_traced() const { return observed || metered; }
};

/// Takes a valid module with one entry point, with its constants at their defaults. Throws for an
/// instruction that the engine lacks, and for a kernel that is too large.
Code compile(const spirv::Module& module, const Target& target);

/// Returns when the grid has run. Throws if it runs out of steps or is interrupted.
void run(const Code& code, const Launch& launch, ThreadPool& pool);

}  // namespace wavegrid::engine
