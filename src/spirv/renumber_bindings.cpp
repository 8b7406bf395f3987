#include <algorithm>

#include "spirv/index.hpp"
#include "spirv/rewrite.hpp"

namespace wavegrid::spirv {

void renumber_bindings(Module& module, std::span<const Resource* const> order) {
  const Index before(module);
  for (Instruction& note : module.annotations) {
    if (note.op != spv::Op::OpDecorate) continue;
    const auto decoration = note.as<spv::Decoration>(1);
    if (decoration == spv::Decoration::DescriptorSet) note.operands[2] = 0U;
    if (decoration != spv::Decoration::Binding) continue;
    const auto set = before.decoration(note.id(0), spv::Decoration::DescriptorSet);
    const auto found = std::ranges::find_if(order, [&](const Resource* resource) {
      return resource->set == set && resource->binding == note.word(2);
    });
    // Resources that the entry point does not use land past the binding that is kept free.
    note.operands[2] =
        static_cast<std::uint32_t>(found - order.begin() + (found == order.end() ? 1 : 0));
  }
}

}  // namespace wavegrid::spirv
