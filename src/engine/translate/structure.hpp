// A SPIR-V function's blocks, in the order in which the engine runs them.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "spirv/module.hpp"

namespace wavegrid::engine {

struct Function {
  struct Block {
    spirv::Id label = spirv::Id::none;
    std::span<const spirv::Instruction> body = {};  ///< After the label.
    std::vector<const spirv::Instruction*> phis = {};
    bool starts_loop = false;
  };

  const spirv::Instruction* declaration = nullptr;
  std::vector<spirv::Id> parameters;
  std::unordered_map<spirv::Id, Block> blocks;
  /// Each construct is contiguous and comes before its merge block. A loop's continue construct
  /// comes last in it.
  std::vector<spirv::Id> order;
};

Function structure_of(const spirv::Instructions& function);

}  // namespace wavegrid::engine
