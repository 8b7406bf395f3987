// A kernel of a Vulkan program, as the driver runs it and the checker tells of it.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <utility>

#include "engine/code/code.hpp"
#include "spirv/module.hpp"

namespace wavegrid::watch {

struct Kernel {
  /// With one entry point, and the program's constants as its defaults.
  spirv::Module module;
  /// A digest of the SPIR-V as the program gave it, and so the same at every width.
  std::string hash;
  /// What the program set, such as "BLOCK_SIZE=32, 1=4". Empty if it set none.
  std::string constants;
  // What the device or the pipeline makes legal.
  bool has_robust_storage = false;   ///< Storage buffers and storage texel buffers.
  bool has_robust_uniforms = false;  ///< Uniform buffers and uniform texel buffers.
  bool has_robust_images = false;
  /// The set and binding of each inline uniform block, which no robustness covers.
  std::set<std::pair<std::uint32_t, std::uint32_t>> inline_blocks;
  engine::Code code;  ///< Observed, if there is a Watcher.
};

}  // namespace wavegrid::watch
