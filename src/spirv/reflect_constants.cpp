// What a module's constants settle: their own defaults, and the size of its groups.
#include <algorithm>

#include "spirv/constants.hpp"
#include "spirv/layout.hpp"
#include "spirv/reflect.hpp"
#include "spirv/rewrite.hpp"
#include "support/fail.hpp"

namespace wavegrid::spirv {

using enum spv::Op;
using spv::Decoration;

std::vector<Constant> specialization_constants(const Module& module) {
  const Index index(module);
  std::vector<Constant> constants;
  for (const Instruction& global : module.globals) {
    const auto id = index.decoration(global.result, Decoration::SpecId);
    if (!id || *id - missing_threads_id < 6) continue;  // wavegrid's own
    Constant constant{.name = index.name(global.result), .id = id};
    if (global.op == OpSpecConstant) {
      const std::array words{global.word(0), global.operands.back().word};
      constant.scalar = scalar_type(index[global.type]);
      constant.value = Number::load(constant.scalar, reinterpret_cast<const std::byte*>(&words));
    } else {
      constant.is_bool = true;
      constant.value = global.op == OpSpecConstantTrue;
    }
    const auto twin = std::ranges::find(constants, id, &Constant::id);
    if (twin != constants.end() && twin->name.empty()) {
      *twin = constant;
    } else if (twin == constants.end() || !constant.name.empty()) {
      constants.push_back(constant);
    }
  }
  return constants;
}

DeclaredGroupSize declared_group_size(const Module& module) {
  const Index index(module);
  DeclaredGroupSize declared;
  std::vector<Operand> sizes;
  for (const Instruction& mode : module.modes) {
    const auto kind = mode.as<spv::ExecutionMode>(1);
    if (kind == spv::ExecutionMode::LocalSize || kind == spv::ExecutionMode::LocalSizeId) {
      sizes.assign(mode.operands.begin() + 2, mode.operands.end());
    }
  }
  for (const Instruction& global : module.globals) {
    if (index.decoration(global.result, Decoration::BuiltIn) ==
        static_cast<std::uint32_t>(spv::BuiltIn::WorkgroupSize)) {
      sizes = global.operands;
    }
  }
  if (sizes.size() != 3) fail("the entry point does not say how large its groups are");
  const Constants constants(index);
  bool is_computed = false;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    declared.size[axis] = sizes[axis].word;
    if (!sizes[axis].is_id) continue;
    const Id id{sizes[axis].word};
    declared.size[axis] = detail::axis(constants.get(id, "the group size"));
    declared.spec_ids.at(axis) = index.decoration(constants.origin(id), Decoration::SpecId);
    is_computed |= index[constants.origin(id)].op == OpSpecConstantOp;
  }
  if (is_computed) declared.spec_ids = {};
  return declared;
}

}  // namespace wavegrid::spirv
