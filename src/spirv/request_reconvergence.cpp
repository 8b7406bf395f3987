#include <map>
#include <set>

#include "spirv/rewrite.hpp"

namespace wavegrid::spirv {
namespace {

using enum spv::Op;

/// SPV_KHR_maximal_reconvergence lets paths meet only at the blocks that structure names.
bool joins_are_structured(const Instructions& function) {
  std::map<Id, std::set<Id>> predecessors;
  std::set<Id> may_join;
  Id block = Id::none;
  for (const Instruction& instruction : function) {
    switch (instruction.op) {
      case OpLabel: block = instruction.result; break;
      case OpLoopMerge: may_join.insert({block, instruction.id(0), instruction.id(1)}); break;
      case OpSelectionMerge: may_join.insert(instruction.id(0)); break;
      case OpBranch: predecessors[instruction.id(0)].insert(block); break;
      case OpBranchConditional:
        if (instruction.id(1) == instruction.id(2)) return false;
        predecessors[instruction.id(1)].insert(block);
        predecessors[instruction.id(2)].insert(block);
        break;
      case OpSwitch:
        for (const Operand& target : instruction.operands) {
          if (target.is_id) may_join.insert(Id{target.word});
        }
        break;
      default: break;
    }
  }
  for (const auto& [target, sources] : predecessors) {
    if (sources.size() > 1 && !may_join.contains(target)) return false;
  }
  return true;
}

}  // namespace

void request_reconvergence(Module& module) {
  constexpr auto wanted = spv::ExecutionMode::MaximallyReconvergesKHR;
  for (const Instruction& mode : module.modes) {
    if (mode.as<spv::ExecutionMode>(1) == wanted) return;
  }
  for (const Instructions& function : module.functions) {
    if (!joins_are_structured(function)) return;
  }
  module.add_extension("SPV_KHR_maximal_reconvergence");
  module.modes.push_back({.op = OpExecutionMode, .operands = {module.entry().id(1), wanted}});
}

}  // namespace wavegrid::spirv
