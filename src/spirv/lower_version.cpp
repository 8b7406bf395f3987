#include <utility>

#include "spirv/builder.hpp"
#include "spirv/constants.hpp"
#include "spirv/index.hpp"
#include "spirv/rewrite.hpp"

namespace wavegrid::spirv {
namespace {

using enum spv::Op;

constexpr std::uint64_t max_parts = 65532;  // that one instruction has room for
constexpr std::size_t max_instructions = 1 << 18;

/// Spells out the selects and copies that SPIR-V 1.4 does on whole composites.
class Expander {
 public:
  explicit Expander(Module& module)
      : module_(module), before_(module), index_(before_), constants_(index_) {}

  void run() {
    for (Instructions& function : module_.functions) {
      for (Instruction& instruction : function) {
        if (instruction.op == OpCopyLogical) {
          copy(instruction.type, index_[instruction.id(0)].type, instruction.id(0));
        } else if (instruction.op == OpSelect &&
                   index_[index_[instruction.id(0)].type].op == OpTypeBool) {
          select(instruction.type, instruction.id(0), instruction.id(1), instruction.id(2));
        } else {
          code_.push_back(std::move(instruction));
          continue;
        }
        code_.back().result = instruction.result;
      }
      function = std::exchange(code_, {});
    }
  }

 private:
  Id emit(spv::Op op, Id type, std::vector<Operand> operands) {
    code_.push_back({op, type, module_.new_id(), std::move(operands)});
    return code_.back().result;
  }

  /// The types of the members of a struct, an array or a matrix. None where there are too many to
  /// spell out, which leaves the module invalid.
  std::vector<Id> parts_of(Id id) const {
    const Instruction& type = index_[id];
    std::vector<Id> parts;
    if (code_.size() > max_instructions) return parts;
    if (type.op == OpTypeArray) {
      const std::uint64_t length = constants_.get(type.id(1), "an array's length");
      if (length <= max_parts) parts.assign(length, type.id(0));
    }
    if (type.op == OpTypeMatrix) parts.assign(type.word(1), type.id(0));
    for (std::size_t i = 0; type.op == OpTypeStruct && i < type.operands.size(); ++i)
      parts.push_back(type.id(i));
    return parts;
  }

  Id copy(Id to, Id from, Id value) {
    if (to == from) return value;
    const std::vector<Id> to_parts = parts_of(to);
    const std::vector<Id> from_parts = parts_of(from);
    std::vector<Operand> parts;
    parts.reserve(to_parts.size());
    for (std::uint32_t i = 0; i < to_parts.size(); ++i) {
      parts.emplace_back(
          copy(to_parts[i], from_parts[i], emit(OpCompositeExtract, from_parts[i], {value, i})));
    }
    return emit(OpCompositeConstruct, to, parts);
  }

  Id select(Id type, Id condition, Id yes, Id no) {
    if (index_[type].op == OpTypeVector) {
      const std::uint32_t count = index_[type].word(1);
      condition = emit(OpCompositeConstruct, Builder(module_).bool_type(count),
                       std::vector<Operand>(count, condition));
    }
    const std::vector<Id> types = parts_of(type);
    if (types.empty()) return emit(OpSelect, type, {condition, yes, no});
    std::vector<Operand> parts;
    for (std::uint32_t i = 0; i < types.size(); ++i) {
      const Id yes_part = emit(OpCompositeExtract, types[i], {yes, i});
      const Id no_part = emit(OpCompositeExtract, types[i], {no, i});
      parts.emplace_back(select(types[i], condition, yes_part, no_part));
    }
    return emit(OpCompositeConstruct, type, parts);
  }

  Module& module_;
  const Module before_;
  const Index index_;
  const Constants constants_;
  Instructions code_;
};

/// An image's type says the same as these flags.
void drop_extension_flags(Instruction& instruction) {
  const std::size_t at = instruction.op == OpImageRead ? 2 : 3;
  if ((instruction.op != OpImageRead && instruction.op != OpImageWrite) ||
      instruction.operands.size() <= at)
    return;
  instruction.operands[at].word &= ~static_cast<std::uint32_t>(spv::ImageOperandsMask::SignExtend |
                                                               spv::ImageOperandsMask::ZeroExtend);
}

}  // namespace

void lower_version(Module& module) {
  Expander(module).run();
  for (Instructions& function : module.functions) {
    for (Instruction& instruction : function) drop_extension_flags(instruction);
  }
  const Index index(module);
  std::erase_if(module.entry().operands, [&](const Operand& operand) {
    if (!operand.is_id) return false;
    const Instruction& listed = index[Id{operand.word}];
    return listed.op == OpVariable && listed.as<spv::StorageClass>(0) != spv::StorageClass::Input;
  });
  module.minor = 3;
}

}  // namespace wavegrid::spirv
