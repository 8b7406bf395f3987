// Branches and calls. Every call is inlined, and phis and results pass through variables, which
// `promote_variables` makes values again.
#include "engine/translate/translator.hpp"
#include "support/fail.hpp"

namespace wavegrid::engine {
namespace {

using enum spv::Op;
using std::size_t;
using std::uint32_t;

constexpr uint32_t max_call_depth = 128;

}  // namespace

struct Translator::Call {
  const Function& function;
  std::unordered_map<Id, Label> labels = {};
  Label after = {};
  Id block = Id::none;
};

void Translator::store_temporary(Id owner, const Values& scalars) {
  if (!variables_.contains(owner)) variables_[owner] = build_.add_variable(out_of_bounds);
  for (uint32_t i = 0; i < scalars.size(); ++i) {
    build_.store(variables_[owner], build_.word(0), 8 * i, scalars[i]);
  }
}

Values Translator::load_temporary(Id owner, const Type& type) {
  Values scalars;
  for (const Leaf& leaf : types_.leaves(type)) {
    const auto offset = static_cast<uint32_t>(8 * scalars.size());
    scalars.push_back(build_.load(variables_.at(owner), build_.word(0), offset, leaf.kind));
  }
  return scalars;
}

Values Translator::call(Id function, const std::vector<Object>& arguments) {
  if (++call_depth_ > max_call_depth) fail("its calls nest over the limit of {}", max_call_depth);
  Call call{functions_.at(function)};
  for (size_t i = 0; i < call.function.parameters.size(); ++i) {
    objects_[call.function.parameters[i]] = arguments.at(i);
  }
  for (const Id label : call.function.order) {
    const Function::Block& block = call.function.blocks.at(label);
    if (call.block != Id::none) build_.place(call.labels[label], block.starts_loop);
    call.block = label;
    charge(block.body.size());
    for (const Instruction& instruction : block.body) {
      if (!build_.is_open()) break;
      note_instruction(instruction);
      if (!control_flow(instruction, call)) translate(instruction);
    }
  }
  --call_depth_;
  build_.place(call.after);
  if (!build_.is_open()) return {};
  return load_temporary(function, types_[call.function.declaration->type]);
}

void Translator::feed_phis(Id target, Call& call) {
  for (const Instruction* phi : call.function.blocks.at(target).phis) {
    charge(phi->operands.size());
    for (size_t at = 0; at + 1 < phi->operands.size(); at += 2) {
      if (phi->id(at + 1) == call.block) store_temporary(phi->result, object(*phi, at).scalars);
    }
  }
}

void Translator::translate_switch(const Instruction& instruction, Call& call) {
  const Value selector = scalar(instruction, 0);
  const uint32_t bits = type_of(instruction, 0).bits;
  std::map<Id, Value> conditions;
  for (size_t at = 2; at < instruction.operands.size(); ++at) {
    std::uint64_t literal = instruction.word(at++);
    if (bits == 64) literal |= std::uint64_t{instruction.word(at++)} << 32;
    if (instruction.id(at) == instruction.id(1)) continue;
    Value& condition = conditions.emplace(instruction.id(at), build_.bit(false)).first->second;
    const Value wanted = wrapped(build_, build_.like(selector, literal), bits);
    condition = build_(Op::either, condition, build_(Op::eq, selector, wanted));
  }
  for (const auto& [target, condition] : conditions) {
    Label next;
    feed_phis(target, call);
    build_.branch(condition, call.labels[target], next);
    build_.place(next);
    if (!build_.is_open()) return;
  }
  feed_phis(instruction.id(1), call);
  build_.jump(call.labels[instruction.id(1)]);
}

bool Translator::control_flow(const Instruction& instruction, Call& call) {
  switch (instruction.op) {
    case OpSelectionMerge: break;
    case OpLoopMerge: call.labels[call.block].site = build_.site; break;
    case OpPhi:
      define(instruction, load_temporary(instruction.result, result_type(instruction)), {});
      break;
    case OpBranch:
      feed_phis(instruction.id(0), call);
      build_.jump(call.labels[instruction.id(0)]);
      break;
    case OpBranchConditional:
      feed_phis(instruction.id(1), call);
      feed_phis(instruction.id(2), call);
      build_.branch(scalar(instruction, 0), call.labels[instruction.id(1)],
                    call.labels[instruction.id(2)]);
      break;
    case OpSwitch: translate_switch(instruction, call); break;
    case OpReturnValue:
      store_temporary(call.function.declaration->result, object(instruction, 0).scalars);
      [[fallthrough]];
    case OpReturn:
      if (call_depth_ == 1) probe_control(instruction);
      call_depth_ > 1 ? build_.jump(call.after) : build_.end();
      break;
    case OpUnreachable: build_.end(); break;
    case OpFunctionCall: {
      std::vector<Object> arguments;
      for (size_t at = 1; at < instruction.operands.size(); ++at) {
        arguments.push_back(object(instruction, at));
        charge(arguments.back().scalars.size());
      }
      const uint32_t site = build_.site;
      const uint32_t outer = std::exchange(call_site_, target_.is_traced() ? site : 0);
      Values result = this->call(instruction.id(0), arguments);
      call_site_ = outer;
      build_.site = site;
      if (build_.is_open()) define(instruction, std::move(result), {});
      break;
    }
    case OpControlBarrier:
    case OpMemoryBarrier:
      probe_control(instruction);
      build_.emit(Op::fence, {});
      // A wave's active lanes are always together, so its own barrier has nothing to wait for.
      if (instruction.op == OpControlBarrier &&
          literal(instruction.id(0)) != static_cast<uint32_t>(spv::Scope::Subgroup)) {
        build_.pass(Exit::barrier);
      }
      break;
    default: return false;
  }
  return true;
}

}  // namespace wavegrid::engine
