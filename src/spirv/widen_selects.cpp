#include <map>

#include "spirv/builder.hpp"
#include "spirv/index.hpp"
#include "spirv/rewrite.hpp"

namespace wavegrid::spirv {

void widen_selects(Module& module) {
  using enum spv::Op;
  if (module.minor >= 4) return;
  std::map<Id, std::uint32_t> components;
  const Index index(module);
  for (const Instructions& function : module.functions) {
    for (const Instruction& select : function) {
      if (select.op == OpSelect && index[select.type].op == OpTypeVector &&
          index[index[select.id(0)].type].op == OpTypeBool) {
        components[select.result] = index[select.type].word(1);
      }
    }
  }

  Builder builder(module);
  for (Instructions& function : module.functions) {
    Instructions rewritten;
    for (Instruction& instruction : function) {
      if (const auto found = components.find(instruction.result); found != components.end()) {
        rewritten.push_back({OpCompositeConstruct, builder.bool_type(found->second),
                             module.new_id(), std::vector(found->second, instruction.operands[0])});
        instruction.operands[0] = rewritten.back().result;
      }
      rewritten.push_back(std::move(instruction));
    }
    function = std::move(rewritten);
  }
}

}  // namespace wavegrid::spirv
