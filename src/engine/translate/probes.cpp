// What observed code has besides. Metered code has the paths too, and other code nothing.
#define SPV_ENABLE_UTILITY_CODE  // for the names of instructions

#include <algorithm>

#include "engine/translate/translator.hpp"
#include "support/fail.hpp"

namespace wavegrid::engine {
namespace {

using enum spv::Op;
using std::size_t;
using std::uint32_t;
using std::uint64_t;

Scope scope_named(uint64_t number) {
  switch (static_cast<spv::Scope>(number)) {
    case spv::Scope::Invocation: return Scope::thread;
    case spv::Scope::Subgroup: return Scope::wave;
    case spv::Scope::Workgroup: return Scope::group;
    default: return Scope::device;
  }
}

/// Compilers make up names that start with these.
bool is_users(const std::string& name) {
  return !name.empty() && !name.starts_with("__") && !name.starts_with("_m") && name != "_data";
}

}  // namespace

void Translator::note_instruction(const Instruction& instruction) {
  if (!target_.observed) return;
  constexpr std::array sums{OpFAdd, OpFSub, OpDot, OpGroupNonUniformFAdd, OpAtomicFAddEXT};
  if (std::ranges::count(sums, instruction.op) != 0 && result_type(instruction).bits == 16) {
    build_.graph.declarations.probes.adds_halves = true;
  }
  if (has_lines_) return;
  std::string shown = spv::OpToString(instruction.op);
  if (instruction.result != Id::none) {
    shown = text("%{} = {}", static_cast<uint32_t>(instruction.result), shown);
  }
  for (size_t at = 0; at < instruction.operands.size() && at < 6; ++at) {
    shown += text(" {}{}", instruction.operands[at].is_id ? "%" : "", instruction.word(at));
  }
  auto& sites = build_.graph.declarations.sites;
  if (sites.size() > 4 * Graph::max_nodes) Graph::fail_too_large();
  build_.site = static_cast<uint32_t>(sites.size());
  sites.push_back({.file = nullptr, .caller = call_site_, .instruction = std::move(shown)});
}

void Translator::start_path(Origin& origin, Id variable) const {
  if (!target_.is_traced()) return;
  auto path = std::make_shared<Path>();
  path->variable = index_.name(variable);
  // glslang's names for the copies that it makes of arrays and arguments.
  if (index_[variable].op == OpVariable &&
      index_[variable].as<spv::StorageClass>(0) == spv::StorageClass::Function &&
      (path->variable == "indexable" || path->variable == "param")) {
    path->variable.clear();
  }
  origin.path = std::move(path);
}

void Translator::extend_path(Origin& origin, const Type& type, uint32_t member,
                             uint64_t offset) const {
  if (!origin.path) return;
  Path path = *origin.path;
  path.fixed += offset;
  const std::string name = index_.name(type.id, member);
  if (is_users(name) && path.variable.empty() && path.indices.empty()) {
    path.variable = name;
  } else if (is_users(name) || type.members.size() > 1) {
    path.after += "." + (name.empty() ? std::to_string(member) : name);
  }
  origin.path = std::make_shared<Path>(std::move(path));
}

void Translator::extend_path(Origin& origin, Value index, uint64_t stride, uint32_t length) const {
  if (!origin.path) return;
  Path path = *origin.path;
  if (const auto known = build_.graph.bits_of(index); known && *known < length) {
    path.after += text("[{}]", *known);
    path.fixed += *known * stride;
  } else {
    path.indices.push_back({std::exchange(path.after, {}),
                            static_cast<uint32_t>(std::min<uint64_t>(stride, out_of_bounds)),
                            length});
    origin.indices.push_back(index);
  }
  origin.path = std::make_shared<Path>(std::move(path));
}

void Translator::inherit_path(const Instruction& instruction) {
  if (!target_.is_traced()) return;
  const bool loads_a_descriptor =
      instruction.op == OpLoad &&
      type_of(instruction, 0).storage == spv::StorageClass::UniformConstant;
  if (!loads_a_descriptor && instruction.op != OpSampledImage && instruction.op != OpImage &&
      instruction.op != OpImageTexelPointer) {
    return;
  }
  const Origin from = object(instruction, 0).origin;
  Origin& origin = objects_.at(instruction.result).origin;
  origin = {.is_coherent = from.is_coherent, .path = from.path};
  if (instruction.op == OpImageTexelPointer) {
    const Values place = coordinates(instruction, Id::none);
    origin.indices.assign(place.begin() + 1, place.end());
  }
}

Ordering Translator::ordering_of(const Instruction& instruction, size_t scope_at) {
  using Mask = spv::MemorySemanticsMask;
  const uint64_t semantics = literal(instruction.id(scope_at + 1));
  const auto has = [&](Mask bits) { return (semantics & static_cast<uint32_t>(bits)) != 0; };
  const Mask both = Mask::AcquireRelease | Mask::SequentiallyConsistent;
  Ordering ordering{scope_named(literal(instruction.id(scope_at))), has(both | Mask::Acquire),
                    has(both | Mask::Release), has(Mask::WorkgroupMemory),
                    has(Mask::UniformMemory | Mask::ImageMemory)};
  const bool is_fence = instruction.op == OpControlBarrier || instruction.op == OpMemoryBarrier;
  // Compilers leave out what the instruction implies.
  if (is_fence && !ordering.acquires && !ordering.releases) {
    ordering.acquires = ordering.releases = true;
  } else if (!is_fence && !ordering.covers_shared && !ordering.covers_buffers) {
    ordering.covers_shared = ordering.covers_buffers = true;
  }
  return ordering;
}

uint32_t Translator::add_probe(Probe probe) {
  probe.site = build_.site;
  Probes& probes = build_.graph.declarations.probes;
  if (probes.all.size() >= Graph::max_nodes) Graph::fail_too_large();
  return probes.add(std::move(probe));
}

void Translator::probe_control(const Instruction& instruction) {
  if (!target_.observed) return;
  Probe probe{.kind = instruction.op == OpReturn ? Probe::Kind::exit : Probe::Kind::fence};
  if (instruction.op == OpControlBarrier) {
    probe.waits_for = std::min(scope_named(literal(instruction.id(0))), Scope::group);
  }
  if (instruction.op != OpReturn) {
    probe.ordering = ordering_of(instruction, instruction.op == OpControlBarrier ? 1 : 0);
  }
  build_.emit(Op::notify, {}, Immediate(add_probe(probe)));
}

void Translator::fault_if(Value condition, uint32_t probe, Values details) {
  details.resize(5, build_.word(0));
  details.insert(details.begin(), condition);
  build_.emit(Op::fault, details, Immediate(probe));
}

Translator::Watched Translator::probe_access(const Object& pointer, Space space,
                                             std::span<const Leaf> leaves, Probe::Kind kind,
                                             Ordering ordering) {
  if (!target_.observed) return {};
  uint64_t end = 0;
  for (const Leaf& leaf : leaves) end = std::max(end, uint64_t{leaf.offset} + leaf.bytes);
  end = std::min<uint64_t>(end, out_of_bounds);
  Values details = region_and_offset(pointer);
  const auto region = build_.graph.bits_of(details[0]);
  Value size = Value::none;
  if (space == Space::own) {
    size = build_.word(build_.graph.variables.at(region.value_or(0)).bytes);
  } else if (space == Space::shared && region) {
    size = build_.word(build_.graph.declarations.shared.at(*region).size);
  } else if (pointer.origin.is_constant && region && pointer.origin.indices.empty() &&
             !(target_.has_partial_uniforms &&
               pointer.type->storage == spv::StorageClass::Uniform)) {
    return {};  // the runtime gives uniforms whole
  } else {
    size = build_.emit(Op::region_size, {details[0]}, Immediate(space));
  }
  const Value outside = build_(Op::either, build_(Op::ult, size, end),
                               build_(Op::ult, build_(Op::sub, size, end), details[1]));
  if (space == Space::own && build_.graph.bits_of(outside) == 0) return {};
  const uint32_t probe = add_probe({.kind = kind,
                                    .space = space,
                                    .is_image = pointer.type->storage == spv::StorageClass::Image,
                                    .is_coherent = pointer.origin.is_coherent,
                                    .ordering = ordering,
                                    .bytes = static_cast<uint32_t>(end),
                                    .path = pointer.origin.path});
  details.insert(details.end(), pointer.origin.indices.begin(), pointer.origin.indices.end());
  fault_if(outside, probe, details);
  return {probe, space == Space::bound || space == Space::address ? outside : Value::none};
}

Translator::Watched Translator::probe_texel(const Instruction& instruction,
                                            const Values& operands) {
  if (!target_.observed) return {};
  const Values place(operands.begin(), operands.begin() + 5);
  const Origin& origin = object(instruction, 0).origin;
  const uint32_t probe =
      add_probe({.kind = operands.size() > place.size() ? Probe::Kind::store : Probe::Kind::load,
                 .is_image = true,
                 .is_coherent = origin.is_coherent,
                 .path = origin.path});
  const Value offset = build_.emit(Op::texel_offset, place);
  const Value outside = build_(Op::eq, offset, out_of_bounds);
  fault_if(outside, probe, place);
  Value digest = build_.word(0);
  for (size_t at = place.size(); at < operands.size(); ++at) {
    digest = build_(Op::bit_xor, digest, build_(Op::shr, digest, 15));
    digest = build_(Op::add, build_(Op::mul, digest, 0x9e3779b1), operands[at]);
  }
  build_.emit(Op::observe, {place[0], offset, digest}, Immediate(Access{.variable = probe}));
  return {probe, outside};
}

void Translator::probe_component(const Instruction& instruction, size_t index_at) {
  if (!target_.observed) return;
  const uint32_t length = type_of(instruction, 0).length;
  Origin origin;
  start_path(origin, instruction.id(0));
  const Value index = word(instruction, index_at);
  extend_path(origin, index, 4, length);
  const uint32_t probe = add_probe({.kind = index_at == 1 ? Probe::Kind::load : Probe::Kind::store,
                                    .space = Space::own,
                                    .path = origin.path});
  fault_if(build_(Op::ule, build_.word(length), index), probe,
           {build_.word(0), build_.word(0), index});
}

Values Translator::suspect(Values values, Value condition, Value detail, Cause cause) {
  if (build_.graph.bits_of(condition) == 0) return values;
  if (cause.probe == 0) cause.probe = add_probe({});
  const Immediate number(build_.graph.declarations.probes.add(cause));
  for (Value& value : values) value = build_.emit(Op::suspect, {value, condition, detail}, number);
  return values;
}

Values Translator::suspect_load(Values values, const Watched& watched) {
  if (watched.outside == Value::none) return values;
  return suspect(std::move(values), watched.outside, build_.word(0),
                 {Cause::Kind::outside, watched.probe});
}

Values Translator::suspect_arithmetic(const Instruction& instruction, Values values) {
  // A constant must stay one, since it may size an array.
  if (!target_.observed || call_depth_ == 0) return values;
  const spv::Op op = instruction.op;
  const bool shifts = op >= OpShiftRightLogical && op <= OpShiftLeftLogical;
  if (!shifts && op != OpUDiv && op != OpSDiv && op != OpUMod && op != OpSRem && op != OpSMod) {
    return values;
  }
  const uint32_t bits = type_of(instruction, 0).bits;
  for (size_t i = 0; i < values.size(); ++i) {
    const Value right = word(instruction, 1, i);
    values[i] = shifts ? suspect({values[i]}, build_(Op::ule, build_.word(bits), right), right,
                                 {Cause::Kind::wide_shift, 0, bits, Cause::last_count})[0]
                       : suspect({values[i]}, build_(Op::eq, right, 0), right,
                                 {Cause::Kind::zero_divisor})[0];
  }
  return values;
}

Values Translator::suspect_shuffle(const Instruction& instruction, Values values, Value source) {
  if (!target_.observed || source == Value::none) return values;
  Builder& build = build_;
  const spv::Op op = instruction.op;
  if (op == OpGroupNonUniformBroadcast || op == OpGroupNonUniformQuadBroadcast ||
      op == OpGroupNonUniformRotateKHR || op == OpSubgroupReadInvocationKHR) {
    const Value named = word(instruction, op == OpSubgroupReadInvocationKHR ? 1 : 2);
    const Value first =
        build.graph.bits_of(named)
            ? named
            : collective(Op::first, {named},
                         {.width = static_cast<std::uint8_t>(
                              op == OpGroupNonUniformQuadBroadcast ? 4 : target_.width)});
    fault_if(build(Op::ne, named, first), add_probe({.kind = Probe::Kind::divergent_lane}),
             {named, first});
  }
  const Value is_absent = build(Op::eq, collective(Op::shuffle, {build.word(1), source}), 0);
  const Value wave = build(Op::sub, build.input(Input::Name::lane), lane());
  const Value lanes = build(Op::sub, build.input(Input::Name::thread_count), wave);
  const Value is_past_group =
      build(Op::both, build(Op::ult, source, target_.width), build(Op::ule, lanes, source));
  const Value detail = build(Op::select, is_past_group, build(Op::add, source, Cause::past_group),
                             build(Op::umin, source, Cause::last_lane));
  return suspect(
      std::move(values), is_absent, detail,
      {.kind = Cause::Kind::absent_lane, .last_detail = Cause::past_group + Cause::last_lane});
}

void Translator::forget(const Instruction& variable, uint32_t number) {
  const Type& type = result_type(variable).inner();
  // Arrays keep what an earlier call left, which lets one that holds constants become a table.
  if (!target_.observed || call_depth_ < 2 || type.is_array() || type.scalars > 64) return;
  store(object(variable.result), undefined(type, number));
}

Values Translator::undefined(const Type& type, uint32_t variable) {
  Values scalars;
  for (const Leaf& leaf : types_.leaves(type)) {
    scalars.push_back(type.op == OpTypePointer ? build_.graph.constant(leaf.kind, leaf.null)
                                               : build_.graph.unwritten(leaf.kind, variable));
  }
  return scalars;
}

}  // namespace wavegrid::engine
