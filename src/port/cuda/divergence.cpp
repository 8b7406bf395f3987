#include "port/cuda/divergence.hpp"

#include <algorithm>

#include "spirv/reflect.hpp"

namespace wavegrid::port::cuda {
namespace {

using enum spv::Op;
using spirv::Id;
using spirv::Instruction;

bool is_the_same(spv::BuiltIn built_in, bool for_group) {
  using enum spv::BuiltIn;
  return built_in == WorkgroupId || built_in == NumWorkgroups ||
         (built_in == SubgroupId && !for_group) || built_in == NumSubgroups ||
         built_in == SubgroupSize;
}

}  // namespace

Divergence::Divergence(const spirv::Index& index, const Structure& structure, bool of_group)
    : index_(index),
      structure_(structure),
      of_group_(of_group),
      parts_(structure.constructs().size()),
      has_waves_(structure.constructs().size()) {
  do {
    has_changed_ = false;
    early_ends_ = 0;
    visit(structure.constructs().front());
  } while (has_changed_);
}

bool Divergence::leaves_apart(const Construct& within, const Construct& target) const {
  return &within != &target && (parts(within) || leaves_apart(*within.parent, target));
}

void Divergence::part(const Construct& construct) {
  if (parts(construct)) return;
  has_changed_ = parts_[construct.number] = true;
  meetings_.insert(construct.end);
  if (construct.kind != Construct::Kind::cases) return;
  for (const Arm& arm : construct.arms) meetings_.insert(arm.first);
}

void Divergence::visit(const Construct& construct) {
  const bool selects =
      construct.kind == Construct::Kind::choice || construct.kind == Construct::Kind::cases;
  if (selects && varies(construct.instruction->id(0))) part(construct);
  const std::size_t barriers = barriers_;
  for (const Arm& arm : construct.arms) {
    for (const Step& step : arm.steps) {
      if (step.kind == Step::Kind::block) {
        for (const Instruction& one : structure_.block(step.block))
          visit(one, step.block, construct);
      } else if (step.kind == Step::Kind::nested) {
        visit(*step.construct);
        if (has_waves(*step.construct)) has_waves_[construct.number] = true;
      } else if (step.kind == Step::Kind::finish) {
        if (leaves_apart(construct, structure_.constructs().front())) ++early_ends_;
      } else if (step.kind == Step::Kind::leave && leaves_apart(construct, *step.construct)) {
        for (const Construct* left = &construct; left != step.construct->parent;
             left = left->parent)
          part(*left);
      }
    }
  }
  const bool has_lost_some = construct.kind == Construct::Kind::loop && early_ends_ != 0;
  parts_at_barrier_ |= barriers_ != barriers && (parts(construct) || has_lost_some);
}

void Divergence::visit(const Instruction& instruction, Id block, const Construct& within) {
  if (spirv::is_wave_operation(instruction) ||
      (instruction.op == OpControlBarrier &&
       index_[instruction.id(0)].as<spv::Scope>(0) == spv::Scope::Subgroup)) {
    has_waves_[within.number] = true;
  } else if (instruction.op == OpControlBarrier) {
    ++barriers_;
    parts_at_barrier_ |= early_ends_ != 0;
  }
  // Lanes that leave a loop in different turns take different values with them.
  for (const spirv::Operand& operand : instruction.operands) {
    const auto defined = operand.is_id ? defined_in_.find(Id{operand.word}) : defined_in_.end();
    if (defined == defined_in_.end()) continue;
    for (const Construct* left = defined->second; !within.lies_in(*left); left = left->parent) {
      if (left->kind == Construct::Kind::loop && parts(*left)) vary(defined->first);
    }
  }
  if (instruction.type == Id::none) return;
  has_changed_ |= defined_in_.emplace(instruction.result, &within).second;
  if (result_varies(instruction) || (instruction.op == OpPhi && meetings_.contains(block)))
    vary(instruction.result);
}

/// Lanes that read memory which others write may do so at different times.
bool Divergence::reads_what_varies(Id pointer) const {
  using enum spv::StorageClass;
  const Instruction& source = index_[pointer];
  if (source.is_access_chain() || source.op == OpCopyObject) return reads_what_varies(source.id(0));
  if (source.op != OpVariable) return true;
  if (const auto built_in = index_.decoration(pointer, spv::Decoration::BuiltIn))
    return !is_the_same(static_cast<spv::BuiltIn>(*built_in), of_group_);
  if (of_group_ && index_.decoration(pointer, spv::Decoration::NonWritable)) return false;
  const auto storage = source.as<spv::StorageClass>(0);
  return storage != PushConstant &&
         (storage != Uniform ||
          !index_.decoration(index_.pointee(pointer).result, spv::Decoration::Block));
}

bool Divergence::result_varies(const Instruction& instruction) const {
  const spv::Op op = instruction.op;
  if (of_group_ && spirv::is_wave_operation(instruction)) return true;
  const auto reduces = [&] {
    return instruction.as<spv::GroupOperation>(1) == spv::GroupOperation::Reduce;
  };
  if (op >= OpGroupNonUniformIAdd && op <= OpGroupNonUniformLogicalXor) return !reduces();
  switch (op) {
    case OpGroupNonUniformAll:
    case OpGroupNonUniformAny:
    case OpGroupNonUniformAllEqual:
    case OpGroupNonUniformBallot:
    case OpGroupNonUniformBroadcastFirst: return false;
    case OpGroupNonUniformBroadcast:
    case OpGroupNonUniformShuffle: return varies(instruction.id(2));
    case OpGroupNonUniformBallotBitCount: return !reduces() || varies(instruction.id(2));
    case OpGroupNonUniformBallotFindLSB:
    case OpGroupNonUniformBallotFindMSB: return varies(instruction.id(1));
    case OpLoad: return varies(instruction.id(0)) || reads_what_varies(instruction.id(0));
    case OpReadClockKHR:
    case OpAtomicFAddEXT:
    case OpAtomicFMinEXT:
    case OpAtomicFMaxEXT: return true;
    default: break;
  }
  return spirv::is_wave_operation(instruction) || (op >= OpAtomicLoad && op <= OpAtomicXor) ||
         std::ranges::any_of(instruction.operands, [&](const spirv::Operand& operand) {
           return operand.is_id && varies(Id{operand.word});
         });
}

}  // namespace wavegrid::port::cuda
