#include "port/cuda/structure.hpp"

#include <algorithm>
#include <utility>

#include "support/fail.hpp"

namespace wavegrid::port::cuda {
namespace {

using enum spv::Op;
using spirv::Id;
using spirv::Instruction;
using Kind = Construct::Kind;

const Instruction* merge_of(std::span<const Instruction> block, spv::Op op) {
  const auto found = std::ranges::find(block, op, &Instruction::op);
  return found == block.end() ? nullptr : &*found;
}

/// The construct around `within` whose end a branch to `label` goes to, if there is one.
Construct* ended_by(Construct& within, Id label) {
  for (Construct* construct = &within; construct != nullptr; construct = construct->parent) {
    if (construct->end == label) return construct;
    if (construct->kind == Kind::cases &&
        std::ranges::count(construct->arms, label, &Arm::first) != 0)
      return construct;
  }
  return nullptr;
}

bool is_back_edge(const Construct& within, Id label) {
  return (within.kind == Kind::loop && within.header == label) ||
         (within.parent != nullptr && is_back_edge(*within.parent, label));
}

bool is_last_of_block(spv::Op op) {
  return op >= OpBranch && op <= OpUnreachable;
}

}  // namespace

Structure::Structure(const spirv::Index& index, bool returns_to_end)
    : returns_to_end_(returns_to_end) {
  const spirv::Module& module = index.module();
  const spirv::Instructions& function = *std::ranges::find(
      module.functions, module.entry().id(1), [](const auto& one) { return one.front().result; });
  const auto first = std::ranges::find(function, OpLabel, &Instruction::op);
  for (auto label = first, at = first; at != function.end(); ++at) {
    if (at->op == OpLabel) label = at;
    if (is_last_of_block(at->op)) blocks_[label->result] = {label, at + 1};
  }
  number_blocks(first->result);
  Construct& kernel = constructs_.emplace_back(Construct{Kind::kernel, 0, nullptr});
  follow(kernel, kernel.arms.emplace_back().steps, first->result, false);
}

std::vector<Id> Structure::targets_of(const Instruction& branch) const {
  std::vector<Id> targets;
  for (const spirv::Operand& operand : branch.operands) {
    if (operand.is_id && blocks_.contains(Id{operand.word})) targets.push_back(Id{operand.word});
  }
  return targets;
}

void Structure::number_blocks(Id first) {
  std::size_t finished = 0;
  std::vector<std::pair<Id, std::vector<Id>>> path{{first, targets_of(block(first).back())}};
  post_order_[first] = 0;
  while (!path.empty()) {
    auto& [label, targets] = path.back();
    if (targets.empty()) {
      post_order_[label] = finished++;
      path.pop_back();
      continue;
    }
    const Id next = targets.back();
    targets.pop_back();
    if (post_order_.emplace(next, 0).second)
      path.emplace_back(next, targets_of(block(next).back()));
  }
}

Construct& Structure::open(Kind kind, Construct& parent, std::vector<Step>& steps, Id header) {
  Construct& construct =
      constructs_.emplace_back(Construct{kind, constructs_.size(), &parent, header});
  steps.push_back({.kind = Step::Kind::nested, .construct = &construct});
  return construct;
}

/// Compilers merge a function's returns, which would hide that the lanes never meet again.
bool Structure::only_returns(Id label) const {
  return std::ranges::all_of(block(label), [](const Instruction& instruction) {
    const spv::Op op = instruction.op;
    return op == OpLabel || op == OpLine || op == OpNoLine || op == OpReturn || op == OpUnreachable;
  });
}

bool Structure::ends_here(Construct& within, std::vector<Step>& steps, Id label) {
  Construct* const ended = ended_by(within, label);
  // At the end of its own arm a thread gets there anyway.
  if (only_returns(label) && (ended != &within || within.kind == Kind::loop)) {
    steps.push_back(returns_to_end_
                        ? Step{.kind = Step::Kind::leave, .construct = &constructs_.front()}
                        : Step{Step::Kind::finish});
  } else if (ended != nullptr) {
    steps.push_back({.kind = Step::Kind::leave, .block = label, .construct = ended});
  } else {
    return is_back_edge(within, label);
  }
  return true;
}

void Structure::add_arm(Construct& construct, Id first) {
  std::vector<Step> steps{{Step::Kind::edge, first, construct.header}};
  if (!ends_here(construct, steps, first)) follow(construct, steps, first, false);
  construct.arms.push_back({first, std::move(steps)});
}

/// `is_in_loop` says that `label` is the header of the loop that was just opened.
void Structure::follow(Construct& within, std::vector<Step>& steps, Id label, bool is_in_loop) {
  do {
    const std::span<const Instruction> code = block(label);
    const Instruction& branch = code.back();
    const Instruction* const loop_merge = merge_of(code, OpLoopMerge);
    if (!std::exchange(is_in_loop, false) && loop_merge != nullptr) {
      Construct& loop = open(Kind::loop, within, steps, label);
      loop.instruction = loop_merge;
      loop.end = loop_merge->id(0);
      std::vector<Step>& repeated = loop.arms.emplace_back().steps;
      if (loop_merge->id(1) != label) {
        Construct& turn = open(Kind::turn, loop, repeated, label);
        turn.end = loop_merge->id(1);
        follow(turn, turn.arms.emplace_back().steps, label, true);
      }
      follow(loop, repeated, loop_merge->id(1), loop_merge->id(1) == label);
      label = loop.end;
      continue;
    }
    steps.push_back({Step::Kind::block, label});
    const Id from = label;
    if (branch.op == OpBranch) {
      label = branch.id(0);
      steps.push_back({Step::Kind::edge, label, from});
      continue;
    }
    if (branch.op != OpBranchConditional && branch.op != OpSwitch) {
      steps.push_back(returns_to_end_
                          ? Step{.kind = Step::Kind::leave, .construct = &constructs_.front()}
                          : Step{Step::Kind::finish});
      return;
    }
    Construct& selection =
        open(branch.op == OpSwitch ? Kind::cases : Kind::choice, within, steps, from);
    selection.instruction = &branch;
    if (const Instruction* const merge = merge_of(code, OpSelectionMerge))
      selection.end = merge->id(0);
    label = selection.end;
    if (branch.op == OpSwitch) {
      if (label == Id::none) fail("invalid SPIR-V: a switch has no merge block");
      std::vector<Id> firsts = targets_of(branch);
      std::erase(firsts, selection.end);
      std::ranges::sort(firsts, std::greater{}, [&](Id id) { return post_order_[id]; });
      firsts.erase(std::unique(firsts.begin(), firsts.end()), firsts.end());
      for (const Id first : firsts) selection.arms.push_back({first});
      for (Arm& arm : selection.arms) follow(selection, arm.steps, arm.first, false);
      continue;
    }
    // With no merge block, one side leaves, and the other is what comes after the choice.
    for (const Id side : {branch.id(1), branch.id(2)}) {
      const Construct* const ended = ended_by(within, side);
      const bool goes_on = selection.end == Id::none && label == Id::none &&
                           (ended == nullptr || (ended == &within && within.kind != Kind::loop));
      if (goes_on) label = side;
      goes_on ? selection.arms.push_back({side}) : add_arm(selection, side);
    }
    if (label == Id::none) return;
    if (selection.end == Id::none) steps.push_back({Step::Kind::edge, label, from});
  } while (!ends_here(within, steps, label));
}

}  // namespace wavegrid::port::cuda
