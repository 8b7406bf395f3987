// Globals, operands, and the choice of an instruction's family.
#define SPV_ENABLE_UTILITY_CODE  // for the names of instructions

#include "engine/translate/translator.hpp"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include "spirv/rewrite.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::engine {

using enum spv::Op;
using std::size_t;
using std::uint32_t;
using std::uint64_t;

Translator::Translator(const spirv::Module& module, const Target& target)
    : module_(module), target_(target), index_(module), types_(index_) {}

Graph Translator::run() {
  build_.graph.declarations.group_size = target_.group_size;
  build_.graph.declarations.width = target_.width;
  build_.graph.declarations.is_observed = target_.observed;
  build_.graph.declarations.is_metered = target_.metered;
  for (const Instruction& note : module_.debug) {
    if (note.op == OpString) strings_[note.result] = std::make_shared<std::string>(note.string(0));
  }
  for (const spirv::Instructions& function : module_.functions) {
    functions_.emplace(function.front().result, structure_of(function));
  }
  for (const Instruction& global : module_.globals) add_global(global);
  call(module_.entry().id(1), {});
  return std::move(build_.graph);
}

void Translator::refuse(const std::string& what) {
  fail(
      "it uses {}, which the CPU engine does not run; do without that, or choose a GPU that has it",
      what);
}

void Translator::add_global(const Instruction& global) {
  switch (global.op) {
    case OpLine:
    case OpNoLine:
    case OpExtInst:
    case OpExtInstWithForwardRefsKHR:
    // These may be huge, so they wait for their first use.
    case OpUndef:
    case OpConstantNull:
    case OpConstantComposite:
    case OpSpecConstantComposite: return;
    case OpVariable:
      if (!index_.users(global.result).empty()) add_variable(global);
      return;
    case OpSpecConstantOp:
      return translate({global.as<spv::Op>(0),
                        global.type,
                        global.result,
                        {global.operands.begin() + 1, global.operands.end()}});
    default: break;
  }
  if (global.type != Id::none) return define(global, constant(global), {});
  types_.add(global, global.op == OpTypeArray ? literal(global.id(1)) : 0);
}

Values Translator::constant(const Instruction& declaration) {
  const Type& type = result_type(declaration);
  Values scalars;
  switch (declaration.op) {
    case OpConstantTrue:
    case OpSpecConstantTrue: return {build_.bit(true)};
    case OpConstantFalse:
    case OpSpecConstantFalse: return {build_.bit(false)};
    case OpSpecConstant:
      if (const auto id = index_.decoration(declaration.result, spv::Decoration::SpecId);
          id && *id - spirv::missing_threads_id < 3) {
        return {build_.input(Input::Name::missing_threads, *id - spirv::missing_threads_id)};
      }
      [[fallthrough]];
    case OpConstant:
      if (type.bits < 64) return {wrapped(build_, build_.word(declaration.word(0)), type.bits)};
      return {build_.graph.constant(Kind::wide,
                                    declaration.word(0) | uint64_t{declaration.word(1)} << 32)};
    case OpUndef:
      if (target_.observed && call_depth_ != 0) return undefined(type, ~0U);
      [[fallthrough]];
    case OpConstantNull:
      for (const Leaf& leaf : types_.leaves(type)) {
        scalars.push_back(build_.graph.constant(leaf.kind, leaf.null));
      }
      return scalars;
    case OpConstantComposite:
    case OpSpecConstantComposite:
      // A constant may have changed an array's length since the list was written.
      scalars = constant({.op = OpConstantNull, .type = declaration.type});
      for (size_t at = 0, filled = 0; at < declaration.operands.size(); ++at) {
        for (const Value part : object(declaration, at).scalars) {
          if (filled < scalars.size()) scalars[filled++] = part;
        }
      }
      return scalars;
    default: refuse(spv::OpToString(declaration.op));
  }
}

const Translator::Object& Translator::object(Id id) {
  if (!objects_.contains(id)) define(index_[id], constant(index_[id]), {});
  return objects_.at(id);
}

void Translator::define(const Instruction& instruction, Values scalars, const Origin& origin) {
  const Type& type = result_type(instruction);
  if (scalars.size() != type.scalars) {
    fail("invalid SPIR-V: with these constants, the result of {} does not fit its type",
         spv::OpToString(instruction.op));
  }
  charge(scalars.size());
  objects_[instruction.result] = {&type, std::move(scalars), origin};
}

void Translator::translate(const Instruction& instruction) {
  switch (instruction.op) {
    case OpNop:
    case OpNoLine:
    case OpAssumeTrueKHR:
    case OpExtInstWithForwardRefsKHR: return;
    case OpLine: return note_line(instruction.id(0), instruction.word(1));
    case OpVariable: return add_variable(instruction);
    case OpUndef: return define(instruction, constant(instruction), {});
    default: break;
  }
  if (pointers(instruction)) return;
  for (const auto family :
       {&Translator::memory, &Translator::composites, &Translator::integers, &Translator::floats,
        &Translator::extended, &Translator::atomics, &Translator::waves, &Translator::images}) {
    if (Outcome scalars = (this->*family)(instruction)) {
      if (instruction.type == Id::none) return;
      define(instruction, suspect_arithmetic(instruction, std::move(*scalars)), {});
      return inherit_path(instruction);
    }
  }
  refuse(spv::OpToString(instruction.op));
}

void Translator::charge(uint64_t work) {
  work_ += work;
  if (work_ > 32 * Graph::max_nodes) Graph::fail_too_large();
}

void Translator::note_line(Id file, uint64_t line) {
  auto& sites = build_.graph.declarations.sites;
  if (target_.metered) {
    // Sites stay in the order of the code, which is all that tells where an inlined call was made.
    if (sites.size() > 4 * Graph::max_nodes) Graph::fail_too_large();
    build_.site = static_cast<uint32_t>(sites.size());
    sites.push_back({strings_[file], static_cast<uint32_t>(line), call_site_});
    return build_.note_work(0);
  }
  const auto [known, is_new] = sites_.emplace(std::tuple(file, line, call_site_), sites.size());
  if (is_new) sites.push_back({strings_[file], static_cast<uint32_t>(line), call_site_});
  has_lines_ = true;
  build_.site = known->second;
}

Translator::Outcome Translator::extended(const Instruction& instruction) {
  if (instruction.op != OpExtInst) return std::nullopt;
  const std::string set = index_[instruction.id(0)].string(0);
  if (set == "GLSL.std.450") return glsl(instruction);
  if (!set.starts_with("NonSemantic.")) refuse("the instruction set " + quote(set));
  if (set == "NonSemantic.DebugPrintf") print(instruction);
  if (set.starts_with("NonSemantic.Shader.DebugInfo.") &&
      instruction.word(1) == NonSemanticShaderDebugInfo100DebugLine) {
    note_line(index_[instruction.id(2)].id(2), literal(instruction.id(3)));
  }
  return constant({.op = OpConstantNull, .type = instruction.type});
}

Value Translator::scalar(const Instruction& from, size_t at, size_t component) {
  const Values& scalars = object(from, at).scalars;
  return scalars.at(scalars.size() == 1 ? 0 : component);
}

Value Translator::word(const Instruction& from, size_t at, size_t component) {
  const Value value = scalar(from, at, component);
  if (build_.kind(value) != Kind::wide) return value;
  return build_(Op::low, build_(Op::umin, value, out_of_bounds));
}

Real Translator::real(const Instruction& from, size_t at, size_t component) {
  return Real::load(build_, scalar(from, at, component), type_of(from, at).bits);
}

Reals Translator::reals(const Instruction& from, size_t at) {
  Reals all;
  for (size_t i = 0; i < type_of(from, at).scalars; ++i) all.push_back(real(from, at, i));
  return all;
}

uint64_t Translator::literal(Id constant) {
  const auto bits = build_.graph.bits_of(object(constant).scalars.at(0));
  if (!bits) fail("a length, a member's number or a cluster's size is not a constant");
  return *bits;
}

Values Translator::each(const Instruction& from, const std::function<Value(size_t)>& component) {
  Values scalars;
  for (size_t i = 0; i < result_type(from).scalars; ++i) {
    if (i > Types::max_scalars) Graph::fail_too_large();
    scalars.push_back(component(i));
  }
  return scalars;
}

Values Translator::each_real(const Instruction& from,
                             const std::function<Real(size_t)>& component) {
  return each(from, [&](size_t i) { return component(i).store(result_type(from).bits); });
}

}  // namespace wavegrid::engine
