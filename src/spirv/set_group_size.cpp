#include "spirv/rewrite.hpp"

namespace wavegrid::spirv {

void set_group_size(Module& module, Extent size) {
  // A constant decorated as WorkgroupSize would override the mode. Undecorated, it keeps its value.
  std::erase_if(module.annotations, [](const Instruction& note) {
    return note.op == spv::Op::OpDecorate &&
           note.as<spv::Decoration>(1) == spv::Decoration::BuiltIn &&
           note.as<spv::BuiltIn>(2) == spv::BuiltIn::WorkgroupSize;
  });
  std::erase_if(module.modes, [](const Instruction& mode) {
    return mode.as<spv::ExecutionMode>(1) == spv::ExecutionMode::LocalSize ||
           mode.as<spv::ExecutionMode>(1) == spv::ExecutionMode::LocalSizeId;
  });
  module.modes.push_back(
      {.op = spv::Op::OpExecutionMode,
       .operands = {module.entry().id(1), spv::ExecutionMode::LocalSize, size.x, size.y, size.z}});
}

}  // namespace wavegrid::spirv
