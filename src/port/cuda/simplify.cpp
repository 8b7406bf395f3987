#include "port/cuda/simplify.hpp"

#include <map>

#include <spirv-tools/optimizer.hpp>

#include "spirv/constants.hpp"
#include "spirv/rewrite.hpp"
#include "support/fail.hpp"

namespace wavegrid::port::cuda {
namespace {

using enum spv::Op;
using spirv::Id;
using spirv::Instruction;

Instruction literal_constant(const Instruction& type, Id result, std::uint64_t value) {
  if (type.op == OpTypeBool)
    return {value != 0 ? OpConstantTrue : OpConstantFalse, type.result, result};
  const std::uint32_t bits = type.word(0);
  // A narrow signed literal fills its word with its sign.
  if (bits < 32 && type.word(1) != 0 && value >> (bits - 1) != 0) value |= ~0U << bits;
  Instruction constant{OpConstant, type.result, result, {static_cast<std::uint32_t>(value)}};
  if (bits == 64) constant.operands.emplace_back(static_cast<std::uint32_t>(value >> 32));
  return constant;
}

void freeze_constants(spirv::Module& module, bool keeps_edges) {
  const auto stays_open = [&](std::uint32_t id) {
    return keeps_edges && id - spirv::missing_threads_id < 3;
  };
  const spirv::Index index(module);
  const spirv::Constants constants(index);
  spirv::Instructions frozen;
  for (Instruction global : module.globals) {
    const auto id = index.decoration(global.result, spv::Decoration::SpecId);
    if (global.op >= OpSpecConstantTrue && global.op <= OpSpecConstantOp &&
        !(id && stays_open(*id))) {
      if (const auto value = constants.find(global.result)) {
        global = literal_constant(index[global.type], global.result, *value);
      } else if (global.op == OpSpecConstant) {
        global.op = OpConstant;
      }
    }
    // A constant may have changed an array's length since its list was written.
    const bool is_list = global.op == OpConstantComposite || global.op == OpSpecConstantComposite;
    if (is_list && index[global.type].op == OpTypeArray) {
      const std::uint64_t length = constants.get(index[global.type].id(1), "an array's length");
      if (length > global.operands.size())
        frozen.push_back({OpConstantNull, index[global.type].id(0), module.new_id()});
      global.operands.resize(length, frozen.back().result);
    }
    frozen.push_back(std::move(global));
  }
  module.globals = std::move(frozen);
  std::erase_if(module.annotations, [&](const Instruction& note) {
    return note.op == OpDecorate && note.as<spv::Decoration>(1) == spv::Decoration::SpecId &&
           !stays_open(note.word(2));
  });
}

}  // namespace

spirv::Module simplified(spirv::Module module, bool keeps_edges) {
  freeze_constants(module, keeps_edges);
  for (spirv::Instructions& function : module.functions) {
    function.front().operands.front() = spv::FunctionControlMask::MaskNone;  // as not DontInline
  }
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  std::string messages;
  optimizer.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&,
                                   const char* message) { messages += text("\n{}", message); });
  if (module.functions.size() > 1) {
    optimizer.RegisterPass(spvtools::CreateDeadBranchElimPass())
        .RegisterPass(spvtools::CreateMergeReturnPass())
        .RegisterPass(spvtools::CreateInlineExhaustivePass())
        .RegisterPass(spvtools::CreateEliminateDeadFunctionsPass());
  }
  optimizer.RegisterPass(spvtools::CreatePrivateToLocalPass())
      .RegisterPass(spvtools::CreateScalarReplacementPass())
      .RegisterPass(spvtools::CreateSSARewritePass())
      .RegisterPass(spvtools::CreateCCPPass())
      .RegisterPass(spvtools::CreateDeadBranchElimPass())
      .RegisterPass(spvtools::CreateSimplificationPass())
      .RegisterPass(spvtools::CreateDeadBranchElimPass())
      .RegisterPass(spvtools::CreateAggressiveDCEPass())
      .RegisterPass(spvtools::CreateBlockMergePass());
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  const std::vector<std::uint32_t> words = spirv::serialize(module);
  std::vector<std::uint32_t> result;
  if (!optimizer.Run(words.data(), words.size(), &result, options)) {
    fail("its functions cannot be inlined for CUDA{}", messages);
  }
  return spirv::parse(result);
}

}  // namespace wavegrid::port::cuda
