#include <algorithm>
#include <unordered_map>
#include <utility>

#include "spirv/rewrite.hpp"
#include "support/fail.hpp"

namespace wavegrid::spirv {

void flatten_decorations(Module& module) {
  using enum spv::Op;
  constexpr std::size_t max_decorations = 1 << 20;
  std::unordered_map<Id, Instructions> groups;
  for (const Instruction& note : module.annotations) {
    if (note.op == OpDecorationGroup) groups[note.result];
  }
  if (groups.empty()) return;
  const auto is_of_group = [&](const Instruction& note) {
    return !note.operands.empty() && note.operands[0].is_id && groups.contains(note.id(0));
  };
  std::erase_if(module.debug, is_of_group);

  Instructions uses;
  for (Instruction& note : std::exchange(module.annotations, {})) {
    if (note.op == OpDecorationGroup) continue;
    const bool is_use = note.op == OpGroupDecorate || note.op == OpGroupMemberDecorate;
    (is_use              ? uses
     : is_of_group(note) ? groups[note.id(0)]
                         : module.annotations)
        .push_back(std::move(note));
  }
  for (const Instruction& use : uses) {
    const bool of_members = use.op == OpGroupMemberDecorate;
    for (std::size_t at = 1; at < use.operands.size(); at += of_members ? 2 : 1) {
      for (Instruction note : groups[use.id(0)]) {
        note.operands[0] = use.operands[at];
        if (of_members) {
          note.op = note.op == OpDecorateString ? OpMemberDecorateString : OpMemberDecorate;
          note.operands.insert(note.operands.begin() + 1, use.word(at + 1));
        }
        module.annotations.push_back(std::move(note));
      }
      if (module.annotations.size() > max_decorations) {
        fail("its decoration groups come to over the limit of {} decorations", max_decorations);
      }
    }
  }
}

}  // namespace wavegrid::spirv
