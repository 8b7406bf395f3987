// Control flow, and the masks that give wave operations maximal reconvergence.
//
// A construct that parts lanes and has wave operations keeps a mask of the lanes that are together
// in it. Where lanes may jump out of it alone, the others must learn that they are gone. So those
// lanes note where they are `leaving` for, and go there one construct at a time, with a ballot
// after each. A mask may also name lanes that have ended, which CUDA excuses.
#include <algorithm>
#include <array>
#include <utility>

#include "port/cuda/writer.hpp"
#include "support/fail.hpp"

namespace wavegrid::port::cuda {

using enum spv::Op;
using Kind = Construct::Kind;

namespace {

std::size_t arm_number(const Construct& cases, spirv::Id label) {
  return static_cast<std::size_t>(std::ranges::find(cases.arms, label, &Arm::first) -
                                  cases.arms.begin());
}

bool has_loop(const Arm& arm) {
  return std::ranges::any_of(arm.steps, [](const Step& step) {
    return step.kind == Step::Kind::nested && step.construct->kind == Kind::loop;
  });
}

const Construct* loop_around(const Construct* construct) {
  while (construct != nullptr && construct->kind != Kind::loop) construct = construct->parent;
  return construct;
}

}  // namespace

bool Writer::has_mask(const Construct& construct) const {
  return divergence_.parts(construct) && divergence_.has_waves(construct);
}

std::string Writer::mask_of(const Construct* construct) const {
  while (construct != nullptr && !has_mask(*construct)) construct = construct->parent;
  return construct == nullptr ? "wg::all_lanes" : text("mask{}", construct->number);
}

void Writer::write(const Construct& construct) {
  if (has_mask(construct)) declare("unsigned", mask_of(&construct));
  if (construct.kind == Kind::choice) return write_choice(construct);
  if (construct.kind == Kind::cases) return write_cases(construct);
  if (has_mask(construct)) line(text("{} = {};", mask_of(&construct), mask_of(construct.parent)));
  if (construct.kind == Kind::loop) {
    using Control = spv::LoopControlMask;
    const auto asks = [&](Control hint) {
      return (construct.instruction->as<Control>(2) & hint) == hint;
    };
    if (asks(Control::Unroll)) line("#pragma unroll");
    if (asks(Control::DontUnroll) && !asks(Control::Unroll)) line("#pragma unroll 1");
    open("for (;;) {");
  }
  write_arm(construct, construct.arms.front());
  if (construct.kind == Kind::loop) close();
  place_end(construct);
}

void Writer::write_choice(const Construct& choice) {
  const std::string condition = scalar(choice.instruction->id(0));
  const std::string mask = mask_of(&choice);
  const std::string outer = mask_of(choice.parent);
  if (has_mask(choice)) line(text("{} = __ballot_sync({}, {});", mask, outer, condition));
  std::array<std::string, 2> arms;
  const std::string before = std::exchange(code_, {});
  ++depth_;
  for (std::size_t side = 0; side < 2; ++side) {
    write_arm(choice, choice.arms[side]);
    // Two loops are often a fast way and a guarded one, which CUDA would merge once unrolled.
    if (side == 0 && std::ranges::all_of(choice.arms, has_loop)) line("asm volatile(\"\");");
    arms.at(side) = std::exchange(code_, {});
  }
  if (has_mask(choice) && !arms[1].empty()) line(text("{0} = {1} & ~{0};", mask, outer));
  arms[1].insert(0, std::exchange(code_, before));
  --depth_;
  line(text("if ({}{}) {{", arms[0].empty() ? "!" : "", condition));
  code_ += arms[0];
  if (!arms[0].empty() && !arms[1].empty()) line("} else {");
  code_ += arms[1];
  line("}");
  place_end(choice);
}

/// The arms follow each other, so lanes that fall through join those that start at the next.
void Writer::write_cases(const Construct& cases) {
  const Instruction& branch = *cases.instruction;
  const std::string which = declare("unsigned", text("case{}", cases.number));
  const auto choose = [&](Id target) {
    line(text("{} = {};", which, arm_number(cases, target)));
    write_edge(cases.header, target);
  };
  const bool selects = branch.operands.size() > 2;
  if (selects) {
    const Scalar type = scalar_of(branch.id(0));
    const std::size_t words = type.bits == 64 ? 2 : 1;
    open(text("switch ({}) {{", scalar(branch.id(0))));
    for (std::size_t at = 2; at < branch.operands.size(); at += words + 1) {
      const std::uint64_t high = words == 2 ? branch.word(at + 1) : 0;
      open(text("case {}:", type.literal(high << 32 | branch.word(at))));
      choose(branch.id(at + words));
      line("break;");
      --depth_;
    }
    open("default:");
    choose(branch.id(1));
    --depth_;
    close();
  } else {
    write_edge(cases.header, branch.id(1));
  }
  for (std::size_t i = 0; i < cases.arms.size(); ++i) {
    const std::string outer = mask_of(cases.parent);
    if (has_mask(cases)) {
      line(text("{} = {};", mask_of(&cases),
                selects ? text("__ballot_sync({}, {} == {})", outer, which, i) : outer));
    }
    if (selects) open(text("if ({} == {}) {{", which, i));
    write_arm(cases, cases.arms[i]);
    if (selects) close();
    place_end(cases);
  }
}

void Writer::write_arm(const Construct& construct, const Arm& arm) {
  for (const Step& step : arm.steps) {
    within_ = &construct;
    switch (step.kind) {
      case Step::Kind::block: write_block(step.block); break;
      case Step::Kind::edge: write_edge(step.from, step.block); break;
      case Step::Kind::leave: leave(construct, step); break;
      case Step::Kind::finish:
        if (construct.parent != nullptr) line("return;");
        break;
      case Step::Kind::nested:
        write(*step.construct);
        if (!left_early_.contains(step.construct->number)) break;
        line(text("{0} = __ballot_sync({0}, leaving == 0);", mask_of(&construct)));
        open("if (leaving != 0) {");
        go_to_end(construct, construct);
        close();
    }
  }
}

void Writer::leave(const Construct& within, const Step& step) {
  const Construct& target = *step.construct;
  if (target.kind == Kind::cases && step.block != target.end)
    line(text("case{} = {};", target.number, arm_number(target, step.block)));
  const Construct* next = &target;
  if (divergence_.leaves_apart(within, target) && divergence_.has_waves(target)) {
    if (awaited_.empty()) storage_ += "  unsigned leaving = 0;\n";
    awaited_.insert(target.number);
    line(text("leaving = {};", target.number + 1));
    // No one asks about the lanes within a construct that has no wave operations.
    next = &within;
    while (!divergence_.has_waves(*next->parent)) next = next->parent;
    for (const Construct* left = next; left != &target; left = left->parent)
      left_early_.insert(left->number);
  }
  if (next != &within || within.kind == Kind::loop) go_to_end(*next, within);
}

void Writer::go_to_end(const Construct& construct, const Construct& from) {
  if (&construct == loop_around(&from)) return line("break;");
  std::string& label = ends_[construct.number];
  if (label.empty()) label = text("end{}", ++serial_);
  line(text("goto {};", label));
}

void Writer::place_end(const Construct& construct) {
  if (const auto label = ends_.extract(construct.number)) line(label.mapped() + ":;");
  if (awaited_.contains(construct.number))
    line(text("if (leaving == {}) leaving = 0;", construct.number + 1));
}

/// A loop's phis may read each other, so they get their values through a second set of variables.
void Writer::write_edge(Id from, Id to) {
  const auto code = structure_.block(to);
  const bool is_loop = std::ranges::count(code, OpLoopMerge, &Instruction::op) != 0;
  for (const Instruction& phi : code) {
    if (phi.op != OpPhi) continue;
    if (!incoming_.contains(phi.result)) {
      const Values& own = values_[phi.result] = declare_values(phi);
      incoming_[phi.result] = is_loop ? declare_values(phi, "next") : own;
    }
    const Values& targets = incoming_[phi.result];
    for (std::size_t at = 0; at < phi.operands.size(); at += 2) {
      if (phi.id(at + 1) != from || index_[phi.id(at)].op == OpUndef) continue;
      for (std::size_t i = 0; i < targets.size(); ++i)
        line(text("{} = {};", targets[i], values(phi.id(at)).at(i)));
    }
  }
}

void Writer::write_block(Id label) {
  const auto code = structure_.block(label);
  for (const Instruction& instruction : code.subspan(1, code.size() - 2)) {
    if (instruction.op == OpLoopMerge || instruction.op == OpSelectionMerge) continue;
    if (instruction.op != OpPhi) {
      write(instruction);
      note_terms(instruction);
      continue;
    }
    // A block that nothing reaches has had no edge.
    if (!values_.contains(instruction.result))
      values_[instruction.result] = declare_values(instruction);
    note_terms(instruction);
    const Values& incoming = incoming_[instruction.result];
    for (std::size_t i = 0; i < incoming.size(); ++i) {
      const std::string& own = values_[instruction.result][i];
      if (own != incoming[i]) line(text("{} = {};", own, incoming[i]));
    }
  }
}

}  // namespace wavegrid::port::cuda
