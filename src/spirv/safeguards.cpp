#include "spirv/safeguards.hpp"

#include <algorithm>
#include <unordered_map>

#include "support/fail.hpp"

namespace wavegrid::spirv {
namespace {

using enum spv::Op;

constexpr std::uint32_t max_depth = 1024;
constexpr std::uint64_t max_parts = 1 << 20;

bool holds_types(spv::Op op) {
  return op >= OpTypeVector && op <= OpTypeFunction;
}

void check_types(const Instructions& globals) {
  struct Tree {
    std::uint32_t depth = 0;
    std::uint64_t parts = 1;  // An array's element counts once.
  };
  std::unordered_map<Id, Tree> trees;
  for (const Instruction& type : globals) {
    if (!holds_types(type.op)) continue;
    Tree tree;
    for (const Operand& operand : type.operands) {
      if (!operand.is_id) continue;
      const Tree part = trees[Id{operand.word}];
      tree = {std::max(tree.depth, part.depth + 1), tree.parts + part.parts};
    }
    if (tree.depth > max_depth || tree.parts > max_parts) {
      fail("a type is over the limit of {} members nested {} deep; use arrays, not nested structs",
           max_parts, max_depth);
    }
    trees[type.result] = tree;
  }
}

void check_chains(const Instructions& function) {
  std::unordered_map<Id, std::uint32_t> depths;
  for (const Instruction& link : function) {
    if (!link.is_access_chain() && link.op != OpCopyObject) continue;
    const std::uint32_t depth = depths[link.id(0)] + 1;
    if (depth > max_depth) {
      fail("over {} access chains or copies follow from one another; run `spirv-opt -O` on it",
           max_depth);
    }
    depths[link.result] = depth;
  }
}

using Definitions = std::unordered_map<Id, const Instruction*>;

/// A scalar type itself, or that of a vector's components. Null for anything else.
const Instruction* scalar_of(const Definitions& definitions, Id type) {
  const auto found = definitions.find(type);
  if (found == definitions.end()) return nullptr;
  const Instruction& definition = *found->second;
  if (definition.op == OpTypeVector) return scalar_of(definitions, definition.id(0));
  return definition.op >= OpTypeBool && definition.op <= OpTypeFloat ? &definition : nullptr;
}

void check_match(const Definitions& definitions, const Instruction& match) {
  const Instruction& result = *definitions.at(match.type);
  const Instruction* word = scalar_of(definitions, match.type);
  if (result.op != OpTypeVector || result.word(1) != 4 || word == nullptr ||
      word->op != OpTypeInt || word->word(0) != 32 || word->word(1) != 0 ||
      scalar_of(definitions, definitions.at(match.id(0))->type) == nullptr) {
    fail(
        "invalid SPIR-V for Vulkan: OpGroupNonUniformPartitionNV takes a scalar or a vector, and "
        "gives four unsigned 32-bit integers");
  }
}

}  // namespace

void check_nesting(const Module& module) {
  check_types(module.globals);
  for (const Instructions& function : module.functions) check_chains(function);
}

void check_overlooked_rules(const Module& module) {
  Definitions definitions;
  const auto define = [&](const Instructions& instructions) {
    for (const Instruction& instruction : instructions) {
      if (instruction.result != Id::none) definitions[instruction.result] = &instruction;
    }
  };
  for (const Instructions* section :
       {&module.imports, &module.debug, &module.annotations, &module.globals}) {
    define(*section);
  }
  for (const Instructions& function : module.functions) define(function);
  for (const Instructions& function : module.functions) {
    for (const Instruction& instruction : function) {
      if (instruction.op == OpGroupNonUniformPartitionNV) check_match(definitions, instruction);
    }
  }
}

}  // namespace wavegrid::spirv
