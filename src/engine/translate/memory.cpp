// Pointers, loads, stores and atomics.
#include <algorithm>

#include "engine/translate/translator.hpp"
#include "support/fail.hpp"

namespace wavegrid::engine {
namespace {

using enum spv::Op;
using spv::Decoration;
using spv::StorageClass;
using std::size_t;
using std::uint32_t;
using std::uint64_t;

bool is_private(const Type& pointer) {
  return pointer.storage == StorageClass::Function || pointer.storage == StorageClass::Private ||
         pointer.storage == StorageClass::Input;
}

Space space_of(const Type& pointer) {
  if (is_private(pointer)) return Space::own;
  if (pointer.is_address()) return Space::address;
  return pointer.storage == StorageClass::Workgroup ? Space::shared : Space::bound;
}

uint32_t variable_of(const Graph& graph, Value region) {
  const auto number = graph.bits_of(region);
  if (!number) fail("invalid SPIR-V: it chooses between pointers to private variables");
  return static_cast<uint32_t>(*number);
}

/// `length` is 0 where only the region bounds the index.
Value indexed(Builder& build, Value base, Value index, uint64_t stride, uint32_t length) {
  const auto step = static_cast<uint32_t>(std::min<uint64_t>(stride, out_of_bounds));
  const uint32_t last = std::min(length - 1, out_of_bounds / std::max(step, 1U));
  return build.emit(Op::offset, {base, index}, Immediate(Indexing{step, last}));
}

}  // namespace

Arrangement Translator::arrangement_of(const Object& pointer) const {
  const bool is_shared = pointer.type->storage == StorageClass::Workgroup;
  return {is_shared ? has_shared_blocks_ : !is_private(*pointer.type), pointer.origin.row_major,
          pointer.origin.matrix_stride, is_shared && target_.metered};
}

Values Translator::region_and_offset(const Object& pointer) {
  if (!pointer.type->is_address()) return {pointer.scalars.at(0), pointer.scalars.at(1)};
  return {build_(Op::high, pointer.scalars.at(0)), build_(Op::low, pointer.scalars.at(0))};
}

void Translator::access_chain(const Instruction& chain) {
  Object pointer = object(chain, 0);
  const Type& pointer_type = *pointer.type;
  const Type* type = &pointer_type.inner();
  Arrangement arrangement = arrangement_of(pointer);
  Value& place = pointer.scalars.at(pointer_type.is_address() ? 0 : 1);
  // Indices are signed. To an offset a negative one is just too large, unless it is the first.
  const auto index = [&](size_t at, uint32_t bits) {
    return resized(build_, scalar(chain, at), type_of(chain, at).bits, bits, true);
  };
  const auto align = [&](uint64_t bytes) {
    bytes |= pointer.origin.alignment;
    pointer.origin.alignment = static_cast<std::uint8_t>(bytes & (~bytes + 1));
  };
  const auto move = [&](size_t at, uint64_t stride) {
    align(stride);
    place = build_(Op::add, place, build_(Op::mul, index(at, pointer_type.bits), stride));
  };

  size_t at = 1;
  if (chain.op == OpPtrAccessChain || chain.op == OpInBoundsPtrAccessChain) {
    const auto stride = index_.decoration(pointer_type.id, Decoration::ArrayStride);
    move(at++, arrangement.is_explicit ? stride.value_or(0) : type->size(arrangement.is_dense));
    pointer.origin.path = nullptr;
    pointer.origin.indices.clear();
  }
  uint64_t fixed = 0;  // comes last, so that neighbouring members share the rest
  for (; at < chain.operands.size(); ++at) {
    if (type->op == OpTypeStruct) {
      const auto member = static_cast<uint32_t>(literal(chain.id(at)));
      const uint64_t start = types_.enter(*type, member, arrangement);
      fixed += start;
      extend_path(pointer.origin, *type, member, start);
      pointer.origin.is_coherent |= index_.decoration(type->id, Decoration::Coherent, member) ||
                                    index_.decoration(type->id, Decoration::Volatile, member);
      type = type->members.at(member).type;
      continue;
    }
    const Type& element = type->inner();
    if (pointer_type.is_address()) {
      move(at, types_.stride(*type, arrangement));
    } else if (pointer_type.storage == StorageClass::UniformConstant ||
               (space_of(pointer_type) == Space::bound &&
                (index_.decoration(element.id, Decoration::Block) ||
                 index_.decoration(element.id, Decoration::BufferBlock)))) {
      pointer.scalars[0] = build_(Op::descriptor, pointer.scalars[0], word(chain, at));
      extend_path(pointer.origin, word(chain, at), 0, type->length);
    } else {
      const Value number = type_of(chain, at).bits < 32 && type_of(chain, at).is_signed
                               ? index(at, 32)
                               : word(chain, at);
      const uint64_t stride = types_.stride(*type, arrangement);
      extend_path(pointer.origin, number, stride, type->length);
      const auto known = build_.graph.bits_of(number);
      if (known && *known < type->length && stride < out_of_bounds) {
        fixed = std::min<uint64_t>(fixed + *known * stride, out_of_bounds);
      } else {
        align(stride);
        place = indexed(build_, place, number, stride, type->length);
      }
    }
    type = &element;
  }
  align(fixed);
  if (fixed != 0) {
    place = pointer_type.is_address() ? build_(Op::add, place, fixed)
                                      : indexed(build_, place, build_.word(1), fixed, 0);
  }
  pointer.origin.row_major = arrangement.row_major;
  pointer.origin.matrix_stride = arrangement.matrix_stride;
  define(chain, pointer.scalars, pointer.origin);
}

bool Translator::pointers(const Instruction& instruction) {
  switch (instruction.op) {
    case OpAccessChain:
    case OpInBoundsAccessChain:
    case OpPtrAccessChain:
    case OpInBoundsPtrAccessChain: access_chain(instruction); return true;
    case OpCopyObject:
    case OpCopyLogical:
    case OpExpectKHR:
      define(instruction, object(instruction, 0).scalars, object(instruction, 0).origin);
      return true;
    default: return false;
  }
}

Values Translator::load_descriptors(const Type& type, Value descriptor) {
  if (!type.is_array()) return {type.scalars, descriptor};
  Values all;
  for (uint32_t i = 0; i < type.length; ++i) {
    const Values one = load_descriptors(type.inner(), build_(Op::descriptor, descriptor, i));
    all.insert(all.end(), one.begin(), one.end());
  }
  return all;
}

Values Translator::load(const Object& pointer, bool polls) {
  const Type& type = pointer.type->inner();
  const std::vector<Leaf> leaves = types_.leaves(type, arrangement_of(pointer));
  const Values place = region_and_offset(pointer);
  if (pointer.type->storage == StorageClass::UniformConstant)
    return load_descriptors(type, place[0]);
  Object read = pointer;
  read.origin.is_coherent |= polls;
  const Watched watched =
      probe_access(read, space_of(*pointer.type), leaves, Probe::Kind::load, {});
  const std::vector<Access> how =
      accesses(read, leaves,
               {.space = space_of(*pointer.type),
                .polls = static_cast<std::uint8_t>(read.origin.is_coherent),
                .variable = pointer.origin.is_constant ? 0 : watched.probe},
               Probe::Kind::load);
  Values scalars;
  for (const Leaf& leaf : leaves) {
    if (is_private(*pointer.type)) {
      scalars.push_back(
          build_.load(variable_of(build_.graph, place[0]), place[1], leaf.offset, leaf.kind));
      continue;
    }
    const Access& access = how[scalars.size()];
    const Op op = pointer.origin.is_constant ? Op::load_constant : Op::load;
    scalars.push_back(
        build_.as_kind(build_.emit(op, place, Immediate(access), leaf.kind), leaf.kind));
  }
  return suspect_load(scalars, watched);
}

void Translator::store(const Object& pointer, const Values& scalars) {
  if (pointer.origin.is_constant) fail("invalid SPIR-V: it writes to uniforms");
  const Values place = region_and_offset(pointer);
  size_t next = 0;
  const std::vector<Leaf> leaves = types_.leaves(pointer.type->inner(), arrangement_of(pointer));
  const Watched watched =
      probe_access(pointer, space_of(*pointer.type), leaves, Probe::Kind::store, {});
  const std::vector<Access> how =
      accesses(pointer, leaves, {.space = space_of(*pointer.type), .variable = watched.probe},
               Probe::Kind::store);
  for (const Leaf& leaf : leaves) {
    const Access& access = how[next];
    const Value value = scalars.at(next++);
    if (build_.kind(value) != leaf.kind) fail("invalid SPIR-V: a store's types do not match");
    if (is_private(*pointer.type)) {
      build_.store(variable_of(build_.graph, place[0]), place[1], leaf.offset, value);
    } else {
      build_.emit(Op::store, {place[0], place[1], build_.as_number(value)}, Immediate(access));
    }
  }
}

Translator::Outcome Translator::memory(const Instruction& instruction) {
  switch (instruction.op) {
    case OpLoad: {
      using Mask = spv::MemoryAccessMask;
      constexpr auto fresh = static_cast<uint32_t>(Mask::Volatile | Mask::MakePointerVisible);
      return load(accessed(instruction, 1),
                  instruction.operands.size() > 1 && (instruction.word(1) & fresh) != 0);
    }
    case OpStore: store(accessed(instruction, 2), object(instruction, 1).scalars); return Values{};
    case OpCopyMemory: store(object(instruction, 0), load(object(instruction, 1))); return Values{};
    case OpArrayLength: {
      const Type& block = type_of(instruction, 0).inner();
      Arrangement arrangement{.is_explicit = true};
      const uint64_t start = types_.enter(block, instruction.word(1), arrangement);
      const Value size = build_(Op::region_size, scalar(instruction, 0, 0));
      const Value count =
          build_(Op::udiv, build_(Op::sub, build_(Op::umax, size, start), start),
                 types_.stride(*block.members[instruction.word(1)].type, arrangement));
      return Values{resized(build_, count, 32, result_type(instruction).bits, false)};
    }
    case OpPtrEqual:
    case OpPtrNotEqual: {
      const Values a = region_and_offset(object(instruction, 0));
      const Values b = region_and_offset(object(instruction, 1));
      const Value same = build_(Op::both, build_(Op::eq, a[0], b[0]), build_(Op::eq, a[1], b[1]));
      return Values{instruction.op == OpPtrEqual ? same : build_.negated(same)};
    }
    case OpPtrDiff: {
      const Object& a = object(instruction, 0);
      const uint64_t stride =
          arrangement_of(a).is_explicit
              ? index_.decoration(a.type->id, Decoration::ArrayStride).value_or(1)
              : a.type->inner().size(arrangement_of(a).is_dense);
      const Value bytes =
          build_(Op::sub, region_and_offset(a)[1], region_and_offset(object(instruction, 1))[1]);
      return Values{resized(build_, build_(Op::sdiv, bytes, stride), 32,
                            result_type(instruction).bits, true)};
    }
    default: return std::nullopt;
  }
}

Value Translator::atomic(const Instruction& instruction, Combine combine, Value value,
                         Value expected) {
  const Object& pointer = object(instruction, 0);
  const uint32_t bits = pointer.type->inner().bits;
  if (is_private(*pointer.type) || pointer.origin.is_constant || bits < 16 ||
      build_.kind(value) != kind_of(bits)) {
    refuse("an atomic on private memory, on uniforms or on bytes");
  }
  const Leaf leaf{kind_of(bits), static_cast<std::uint8_t>(bits / 8), 0};
  const Watched watched =
      probe_access(pointer, space_of(*pointer.type), {&leaf, 1}, Probe::Kind::atomic,
                   target_.observed ? ordering_of(instruction, 1) : Ordering{});
  const Access access = accesses(
      pointer, {&leaf, 1},
      {.space = space_of(*pointer.type), .polls = 1, .combine = combine, .variable = watched.probe},
      combine == Combine::load ? Probe::Kind::load : Probe::Kind::atomic)[0];
  const Values place = region_and_offset(pointer);
  const Value old =
      build_.emit(Op::atomic, {place[0], place[1], value, expected}, Immediate(access));
  build_.pass(Exit::pause);
  return old;
}

Translator::Outcome Translator::atomics(const Instruction& instruction) {
  const auto with = [&](Combine combine, Value value) {
    return Values{atomic(instruction, combine, value, value)};
  };
  const auto number = [&](uint64_t bits) {
    return build_.graph.constant(kind_of(result_type(instruction).bits), bits);
  };
  const auto given = [&](Combine combine) { return with(combine, scalar(instruction, 3)); };
  switch (instruction.op) {
    case OpAtomicLoad: return with(Combine::load, number(0));
    case OpAtomicStore:
    case OpAtomicExchange: return given(Combine::exchange);
    case OpAtomicCompareExchange:
      return Values{atomic(instruction, Combine::compare_exchange, scalar(instruction, 4),
                           scalar(instruction, 5))};
    case OpAtomicIIncrement: return with(Combine::add, number(1));
    case OpAtomicIDecrement: return with(Combine::add, number(~uint64_t{0}));
    case OpAtomicIAdd: return given(Combine::add);
    case OpAtomicISub:
      return with(Combine::add, build_(Op::sub, number(0), scalar(instruction, 3)));
    case OpAtomicSMin: return given(Combine::smin);
    case OpAtomicUMin: return given(Combine::umin);
    case OpAtomicSMax: return given(Combine::smax);
    case OpAtomicUMax: return given(Combine::umax);
    case OpAtomicAnd: return given(Combine::bit_and);
    case OpAtomicOr: return given(Combine::bit_or);
    case OpAtomicXor: return given(Combine::bit_xor);
    case OpAtomicFAddEXT: return given(Combine::fadd);
    case OpAtomicFMinEXT: return given(Combine::fmin);
    case OpAtomicFMaxEXT: return given(Combine::fmax);
    default: return std::nullopt;
  }
}

}  // namespace wavegrid::engine
