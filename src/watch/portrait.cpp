#include "watch/portrait.hpp"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include <algorithm>
#include <ranges>

#include "spirv/index.hpp"
#include "support/fail.hpp"

namespace wavegrid::watch {
namespace {

using enum spv::Op;
using spirv::Id;
using spirv::Index;
using spirv::Instruction;
using spv::Decoration;
using spv::StorageClass;

const Instruction& element_type(const Index& index, const Instruction& variable) {
  const Instruction* type = &index.pointee(variable.result);
  while (type->op == OpTypeArray || type->op == OpTypeRuntimeArray) type = &index[type->id(0)];
  return *type;
}

std::pair<std::uint32_t, std::uint32_t> binding_of(const Index& index, Id variable) {
  return {index.decoration(variable, Decoration::DescriptorSet).value_or(0),
          index.decoration(variable, Decoration::Binding).value_or(0)};
}

/// Empty for a variable that needs none.
std::string stand_in_name(const Index& index, const Instruction& variable) {
  // The members of a block with no name of its own are spelt by theirs.
  const Instruction& type = index.pointee(variable.result);
  if (!index.name(variable.result).empty() || !index.name(type.result, 0).empty()) return {};
  const auto storage = variable.as<StorageClass>(0);
  if (storage == StorageClass::PushConstant) return "push_constants";
  if (storage == StorageClass::Workgroup)
    return text("shared_{}", static_cast<std::uint32_t>(variable.result));
  if (!index.decoration(variable.result, Decoration::Binding)) return {};
  const auto [set, binding] = binding_of(index, variable.result);
  return set == 0 ? text("binding_{}", binding) : text("set_{}_binding_{}", set, binding);
}

bool Kernel::* robustness_flag(const Index& index, const Instruction& variable) {
  const Instruction* type = &element_type(index, variable);
  if (type->op == OpTypeSampledImage) type = &index[type->id(0)];
  bool is_storage = variable.as<StorageClass>(0) == StorageClass::StorageBuffer ||
                    index.decoration(type->result, Decoration::BufferBlock);
  if (type->op == OpTypeImage) {
    if (type->as<spv::Dim>(1) != spv::Dim::Buffer) return &Kernel::has_robust_images;
    is_storage = type->word(5) == 2;
  }
  return is_storage ? &Kernel::has_robust_storage : &Kernel::has_robust_uniforms;
}

std::string string_at(const spirv::Module& module, Id id) {
  const auto found = std::ranges::find(module.debug, id, &Instruction::result);
  return found != module.debug.end() && found->op == OpString ? found->string(0) : "";
}

/// The file of the entry point's last line, else the one that the module names. Its first lines may
/// set the globals of included files.
std::string source_file(const Index& index) {
  const spirv::Module& module = index.module();
  for (const spirv::Instructions& function : module.functions) {
    if (function.front().result != module.entry().id(1)) continue;
    for (const Instruction& step : function | std::views::reverse) {
      if (step.op == OpLine) return string_at(module, step.id(0));
      if (step.op == OpExtInst && step.word(1) == NonSemanticShaderDebugInfo100DebugLine &&
          index[step.id(0)].string(0).starts_with("NonSemantic.Shader.DebugInfo.")) {
        return string_at(module, index[step.id(2)].id(2));
      }
    }
  }
  for (const Instruction& note : module.debug) {
    if (note.op == OpSource && note.operands.size() > 2) return string_at(module, note.id(2));
  }
  return {};
}

std::string title_of(const Index& index, const Kernel& kernel) {
  const Instruction& entry = kernel.module.entry();
  for (const std::string& name : {entry.string(2), index.name(entry.id(1))}) {
    if (!name.empty() && name != "main") return name;
  }
  // A compiler that is given only text makes up a name such as <stdin>.
  std::string file = source_file(index);
  file.erase(0, file.find_last_of("/\\") + 1);
  return file.empty() || file.starts_with('<') ? short_hash(kernel) : file;
}

}  // namespace

void name_variables(spirv::Module& module) {
  std::map<Id, std::string> names;
  {
    const Index index(module);
    for (const Instruction& global : module.globals) {
      if (global.op != OpVariable) continue;
      if (std::string name = stand_in_name(index, global); !name.empty())
        names.emplace(global.result, std::move(name));
    }
  }
  std::erase_if(module.debug, [&](const Instruction& note) {
    return note.op == OpName && names.contains(note.id(0));
  });
  for (const auto& [id, name] : names) {
    Instruction note{.op = OpName, .operands = spirv::string_operands(name)};
    note.operands.insert(note.operands.begin(), id);
    module.debug.insert(std::ranges::find(module.debug, OpModuleProcessed, &Instruction::op), note);
  }
}

std::string short_hash(const Kernel& kernel) {
  return kernel.hash.substr(0, 12);
}

Portrait::Portrait(const Kernel& kernel) : title_(short_hash(kernel)) {
  try {
    if (kernel.module.entry_points.empty()) return;
    const Index index(kernel.module);
    title_ = title_of(index, kernel);
    for (const Instruction& global : kernel.module.globals) {
      if (global.op == OpVariable && index.decoration(global.result, Decoration::Binding) &&
          !index.users(global.result).empty()) {
        flags_[binding_of(index, global.result)] = robustness_flag(index, global);
      }
    }
  } catch (const std::exception&) {  // NOLINT: a refused module may be invalid, and has its hash
  }
}

std::vector<checker::Leeway> Portrait::leeways(const Kernel& kernel) const {
  using enum checker::Leeway;
  std::vector<checker::Leeway> all;
  for (const engine::Slot& slot : kernel.code.slots) {
    const auto flag = flags_.find({slot.set, slot.binding});
    const bool is_inline = kernel.inline_blocks.contains({slot.set, slot.binding});
    all.push_back(slot.is_push_constants || is_inline || flag == flags_.end() ? none
                  : kernel.*flag->second                                      ? robust
                  : flag->second == &Kernel::has_robust_images                ? writes
                                                                              : none);
  }
  return all;
}

}  // namespace wavegrid::watch
