#include "spirv/builder.hpp"

#include <algorithm>
#include <utility>

namespace wavegrid::spirv {

using enum spv::Op;

Id Builder::shared(spv::Op op, Id type, std::vector<Operand> operands) {
  for (const Instruction& global : module_.globals) {
    if (global.op == op && global.type == type && global.operands == operands) return global.result;
  }
  return declare(op, type, std::move(operands));
}

Id Builder::declare(spv::Op op, Id type, std::vector<Operand> operands) {
  module_.globals.push_back({op, type, module_.new_id(), std::move(operands)});
  return module_.globals.back().result;
}

Id Builder::bool_type(std::uint32_t components) {
  const Id scalar = shared(OpTypeBool, Id::none, {});
  return components == 1 ? scalar : shared(OpTypeVector, Id::none, {scalar, components});
}

Id Builder::uint_type(std::uint32_t components) {
  const Id scalar = shared(OpTypeInt, Id::none, {32U, 0U});
  return components == 1 ? scalar : shared(OpTypeVector, Id::none, {scalar, components});
}

Id Builder::pointer_type(spv::StorageClass storage, Id pointee) {
  return shared(OpTypePointer, Id::none, {storage, pointee});
}

Id Builder::constant(std::uint32_t value) {
  return shared(OpConstant, uint_type(), {value});
}

Id Builder::constant(const std::vector<std::uint32_t>& values) {
  std::vector<Operand> parts;
  parts.reserve(values.size());
  for (const std::uint32_t value : values) parts.emplace_back(constant(value));
  // Never shared: an equal constant may be the one that is decorated as the group size.
  return declare(OpConstantComposite, uint_type(static_cast<std::uint32_t>(values.size())), parts);
}

Id Builder::variable(spv::StorageClass storage, Id pointee) {
  const Id id = declare(OpVariable, pointer_type(storage, pointee), {storage});
  if (module_.minor >= 4 || storage == spv::StorageClass::Input) {
    module_.entry().operands.emplace_back(id);
  }
  return id;
}

std::vector<Id> Builder::begin_function(Id result_type, const std::vector<Id>& parameter_types) {
  std::vector<Operand> types{result_type};
  types.insert(types.end(), parameter_types.begin(), parameter_types.end());
  std::vector<Id> ids{
      emit(OpFunction, result_type,
           {spv::FunctionControlMask::Inline, shared(OpTypeFunction, Id::none, types)})};
  for (const Id type : parameter_types) ids.push_back(emit(OpFunctionParameter, type, {}));
  label(module_.new_id());
  return ids;
}

Id Builder::emit(spv::Op op, Id type, std::vector<Operand> operands) {
  function_.push_back(
      {op, type, type == Id::none ? Id::none : module_.new_id(), std::move(operands)});
  return function_.back().result;
}

void Builder::label(Id id) {
  function_.push_back({.op = OpLabel, .result = id});
}

void Builder::end_function() {
  emit(OpFunctionEnd, Id::none, {});
  module_.functions.push_back(std::exchange(function_, {}));
}

void replace_uses(Module& module, Id from, Id to) {
  for (Instructions& function : module.functions) {
    for (Instruction& instruction : function) {
      std::ranges::replace(instruction.operands, Operand(from), Operand(to));
    }
  }
}

}  // namespace wavegrid::spirv
