#include "engine/translate/structure.hpp"

#include <algorithm>
#include <unordered_set>

namespace wavegrid::engine {
namespace {

using enum spv::Op;
using spirv::Id;

/// What a depth-first search finishes first ends up last, and it takes these from the back: so the
/// merge block goes there, and the continue target next to it.
std::vector<Id> successors_of(const Function::Block& block) {
  std::vector<Id> successors;
  std::vector<Id> closing;
  for (const spirv::Instruction& instruction : block.body) {
    const spv::Op op = instruction.op;
    if (op == OpLoopMerge) closing = {instruction.id(1), instruction.id(0)};
    if (op == OpSelectionMerge) closing = {instruction.id(0)};
    if (op != OpBranch && op != OpBranchConditional && op != OpSwitch) continue;
    for (std::size_t at = op == OpBranch ? 0 : 1; at < instruction.operands.size(); ++at) {
      if (instruction.operands[at].is_id) successors.push_back(instruction.id(at));
    }
  }
  successors.insert(successors.end(), closing.begin(), closing.end());
  return successors;
}

}  // namespace

Function structure_of(const spirv::Instructions& function) {
  Function found{.declaration = &function.front()};
  Function::Block* block = nullptr;
  std::vector<std::pair<Id, std::vector<Id>>> path;
  for (const spirv::Instruction& instruction : function) {
    if (instruction.op == OpFunctionEnd) break;
    if (instruction.op == OpFunctionParameter) found.parameters.push_back(instruction.result);
    if (instruction.op == OpLabel) {
      if (block == nullptr) path.push_back({Id::none, {instruction.result}});
      block = &found.blocks[instruction.result];
      *block = {.label = instruction.result, .body = {&instruction + 1, 0}};
    } else if (block != nullptr) {
      block->body = {block->body.data(), block->body.size() + 1};
      block->starts_loop |= instruction.op == OpLoopMerge;
      if (instruction.op == OpPhi) block->phis.push_back(&instruction);
    }
  }

  std::unordered_set<Id> seen;
  while (!path.empty()) {
    auto& [label, unvisited] = path.back();
    if (unvisited.empty()) {
      if (label != Id::none) found.order.push_back(label);
      path.pop_back();
      continue;
    }
    const Id next = unvisited.back();
    unvisited.pop_back();
    if (seen.insert(next).second) path.emplace_back(next, successors_of(found.blocks.at(next)));
  }
  std::ranges::reverse(found.order);
  return found;
}

}  // namespace wavegrid::engine
