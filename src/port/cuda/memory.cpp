// Variables, pointers, loads and stores.
#include <algorithm>
#include <cstring>
#include <utility>

#include "port/cuda/writer.hpp"
#include "support/arithmetic.hpp"
#include "support/fail.hpp"

namespace wavegrid::port::cuda {

using enum spv::Op;
using spv::Decoration;
using spv::StorageClass;

namespace {

bool is_own(StorageClass storage) {
  return storage == StorageClass::Function || storage == StorageClass::Private;
}

/// The largest power of two that divides both.
std::uint64_t common_alignment(std::uint64_t a, std::uint64_t b) {
  return (a | b) & (~(a | b) + 1);
}

/// How many scalars from the first on one instruction can move: 1, 2 or 4.
std::size_t run_of(std::span<const Leaf> leaves, std::uint64_t alignment) {
  const std::uint64_t bytes = leaves.front().scalar.bytes();
  std::size_t dense = 1;
  while (dense < std::min<std::size_t>(leaves.size(), 4) && leaves[dense].scalar.bytes() == bytes &&
         leaves[dense].offset == leaves.front().offset + dense * bytes) {
    ++dense;
  }
  return dense == 4 && alignment >= 4 * bytes ? 4 : dense >= 2 && alignment >= 2 * bytes ? 2 : 1;
}

std::string vector_name(Scalar scalar, std::size_t count) {
  const std::uint32_t bits = scalar.bits;
  return text("{}{}",
              bits == 8    ? "uchar"
              : bits == 16 ? "ushort"
              : bits == 32 ? "uint"
                           : "ulonglong",
              count);
}

std::string from_bits(Scalar scalar, const std::string& bits) {
  if (scalar.is_bool()) return text("({} != 0)", bits);
  return scalar.is_real() ? text("wg::as<{}>({})", scalar.name(), bits) : bits;
}

}  // namespace

void Writer::Pointer::advance(const std::string& count, std::uint64_t stride) {
  steps += text("{}{}ull * {}", steps.empty() ? "" : " + ", stride, count);
  alignment = common_alignment(alignment, stride);
}

std::string Writer::Pointer::offset(std::uint64_t more) const {
  if (steps.empty()) return text("{}ull", fixed + more);
  return fixed + more == 0 ? steps : text("{} + {}ull", steps, fixed + more);
}

Writer::Pointer Writer::resource(const Instruction& variable) const {
  const auto storage = variable.as<StorageClass>(0);
  const auto decoration = [&](Decoration which) {
    return index_.decoration(variable.result, which);
  };
  const std::vector<Parameter> parameters = parameters_of(kernel_, form_);
  const auto found = std::ranges::find_if(parameters, [&](const Parameter& parameter) {
    const Resource& bound = kernel_.signature.resources.at(parameter.resource);
    if (bound.kind == Resource::Kind::push_constants) return storage == StorageClass::PushConstant;
    return bound.binding == decoration(Decoration::Binding) &&
           bound.set == decoration(Decoration::DescriptorSet).value_or(0);
  });
  if (found == parameters.end()) fail_internal("a variable has no parameter");
  const Resource& bound = kernel_.signature.resources[found->resource];
  const std::string& name = names_[found->resource];
  const bool is_buffer = bound.kind == Resource::Kind::buffer;
  return {.storage = is_buffer ? StorageClass::StorageBuffer : StorageClass::PushConstant,
          .base = found->kind == Parameter::Kind::block ? "&" + name : name,
          .alignment = is_buffer ? alignment_of(bound) : 1,
          .size = is_buffer ? name + "bytes" : text("{}", bound.size),
          .arrangement = {.is_explicit = true},
          .is_coherent = decoration(Decoration::Coherent) || decoration(Decoration::Volatile),
          .is_table = found->kind == Parameter::Kind::table};
}

bool Writer::is_only_read(Id pointer, const Instruction* but) const {
  return std::ranges::all_of(index_.users(pointer), [&](const Instruction* user) {
    return user == but || user->op == OpLoad ||
           (user->is_access_chain() && is_only_read(user->result, nullptr));
  });
}

/// Compilers copy a constant array to a variable to index it, which would give each thread its own.
std::optional<Writer::Pointer> Writer::constant_table(const Instruction& variable) {
  const Instruction* filling = nullptr;
  if (variable.operands.size() == 1) {
    const auto& users = index_.users(variable.result);
    const auto found = std::ranges::find(users, OpStore, &Instruction::op);
    if (found == users.end()) return std::nullopt;
    filling = *found;
  }
  const Id type = index_.pointee(variable.result).result;
  if (index_[type].op != OpTypeArray || !is_only_read(variable.result, filling))
    return std::nullopt;
  const std::vector<std::uint64_t> bits =
      constant_bits((filling != nullptr ? *filling : variable).id(1));
  if (bits.empty()) return std::nullopt;
  table_stores_.insert(filling);
  std::vector<std::uint32_t> words(divide_up(types_.packed_size(type), 4));
  const std::vector<Leaf> leaves = types_.leaves(type);
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    std::memcpy(reinterpret_cast<char*>(words.data()) + leaves[i].offset, &bits.at(i),
                leaves[i].scalar.bytes());
  }
  const std::string name = text("{}_table{}", entry_of(kernel_), ++serial_);
  tables_ += text("__align__(16) static __device__ const unsigned {}[] = {{", name);
  for (std::size_t i = 0; i < words.size(); ++i)
    tables_ += text("{}{:#010x},", i % 8 == 0 ? "\n    " : " ", words[i]);
  tables_ += "};\n\n";
  return Pointer{
      .storage = StorageClass::Private, .base = name, .size = text("{}", 4 * words.size())};
}

Writer::Pointer Writer::variable(const Instruction& variable) {
  const Id id = variable.result;
  const auto storage = variable.as<StorageClass>(0);
  if (const auto which = index_.decoration(id, Decoration::BuiltIn))
    return {
        .storage = storage, .base = {}, .built_in = built_in(static_cast<spv::BuiltIn>(*which))};
  if (storage != StorageClass::Workgroup && !is_own(storage)) return resource(variable);
  const Id type = index_.pointee(id).result;
  if (is_own(storage)) {
    if (std::optional<Pointer> table = constant_table(variable)) return std::move(*table);
  } else if (index_.decoration(type, Decoration::Block) || variable.operands.size() > 1) {
    fail("its shared memory has a layout or an initial value, which wavegrid cannot write as CUDA");
  }
  const std::uint64_t size = std::max<std::uint64_t>(types_.packed_size(type), 1);
  // Padding between small variables could take shared memory past what reflection counted.
  const Pointer made{
      .storage = storage,
      .base = text("{}{}", identifier(index_.name(id)), static_cast<std::uint32_t>(id)),
      .alignment = common_alignment(size, is_own(storage) ? 8 : 16),
      .size = text("{}", size)};
  storage_ +=
      text("  {}__align__({}) {} {}[{}];\n", is_own(storage) ? "" : "__shared__ ", made.alignment,
           size % 4 == 0 ? "unsigned" : "wg::u8", made.base, size % 4 == 0 ? size / 4 : size);
  if (variable.operands.size() > 1) store(made, type, values(variable.id(1)));
  return made;
}

/// One that went through a phi or through memory is only an address.
Writer::Pointer Writer::pointer(Id id) {
  if (const auto known = pointers_.find(id); known != pointers_.end()) return known->second;
  const auto storage = index_[index_[id].type].as<StorageClass>(0);
  return {.storage = storage,
          .base = text("wg::address({})", scalar(id)),
          .arrangement = {.is_explicit = storage != StorageClass::Workgroup && !is_own(storage)}};
}

Writer::Pointer Writer::access_chain(const Instruction& chain) {
  Pointer at = pointer(chain.id(0));
  if (!at.built_in.empty()) {
    if (chain.operands.size() > 1) at.built_in = {pick(at.built_in, chain.id(1))};
    return at;
  }
  Id type = index_.pointee(chain.id(0)).result;
  const auto move = [&](Id count, std::uint64_t stride, bool is_signed) {
    const auto known = constants_.find(count);
    if (known && *known >> (scalar_of(count).bits - 1) == 0) {
      at.fixed += *known * stride;
    } else if (at.storage == StorageClass::StorageBuffer && !is_signed) {
      at.advance(buffer_index(count, stride), stride);
    } else {
      at.advance(is_signed ? text("wg::sign({})", scalar(count)) : scalar(count), stride);
    }
  };
  std::size_t next = 1;
  if (!chain.is_access_chain()) {
    const auto stride = index_.decoration(index_[chain.id(0)].type, Decoration::ArrayStride);
    move(chain.id(next++),
         at.arrangement.is_explicit ? stride.value_or(0) : types_.packed_size(type), true);
  }
  for (; next < chain.operands.size(); ++next) {
    const Id part = chain.id(next);
    std::uint32_t member = 0;
    if (std::exchange(at.is_table, false)) {
      at.size = text("{}[{}].size", at.base, scalar(part));
      at.base = text("{}[{}].pointer", at.base, scalar(part));
    } else if (index_[type].op == OpTypeStruct) {
      member = static_cast<std::uint32_t>(literal(part));
      at.fixed += types_.enter(type, member, at.arrangement);
      at.is_coherent |= index_.decoration(type, Decoration::Coherent, member) ||
                        index_.decoration(type, Decoration::Volatile, member);
    } else {
      move(part, types_.stride(type, at.arrangement),
           at.storage == StorageClass::PhysicalStorageBuffer);
    }
    type = index_[type].id(member);
  }
  return at;
}

/// With what the memory operands from `at` on say.
Writer::Pointer Writer::with_access(Pointer pointer, const Instruction& access,
                                    std::size_t at) const {
  using Mask = spv::MemoryAccessMask;
  const Mask given = at < access.operands.size() ? access.as<Mask>(at) : Mask::MaskNone;
  const auto has = [&](Mask any) { return (given & any) != Mask::MaskNone; };
  pointer.is_coherent |=
      has(Mask::Volatile | Mask::MakePointerAvailable | Mask::MakePointerVisible);
  if (has(Mask::Aligned) && pointer.storage == StorageClass::PhysicalStorageBuffer)
    pointer.alignment = common_alignment(common_alignment(access.word(at + 1), pointer.fixed), 16);
  if (pointer.is_coherent || is_own(pointer.storage)) pointer.alignment = 1;
  return pointer;
}

/// The condition under which an access may happen, or nothing if it always may.
std::string Writer::guard(const Pointer& at, std::uint64_t offset, std::uint64_t bytes) const {
  const bool is_known_to_fit = at.steps.empty() && at.storage != StorageClass::StorageBuffer;
  if (!form_.robust || at.size.empty() || is_known_to_fit) return {};
  return text("wg::fits({}, {}, {})", at.offset(offset), bytes, at.size);
}

Writer::Values Writer::load(const Pointer& from, Id type) {
  const std::vector<Leaf> leaves = types_.leaves(type, from.arrangement);
  Values scalars;
  while (scalars.size() < leaves.size()) {
    const auto rest = std::span(leaves).subspan(scalars.size());
    const auto [first, offset] = rest.front();
    const std::size_t count = run_of(rest, common_alignment(from.alignment, from.fixed + offset));
    const std::string held = count > 1 ? vector_name(first, count)
                                       : (first.is_bool() ? first.as_integer() : first).name();
    const std::string fits = guard(from, offset, count * first.bytes());
    const std::string read = text("wg::load{}<{}>({}, {})", from.is_coherent ? "_fresh" : "", held,
                                  from.base, from.offset(offset));
    const std::string name =
        let(held, fits.empty() ? read : text("{} ? {} : wg::zero<{}>()", fits, read, held));
    if (count == 1) scalars.push_back(first.is_bool() ? from_bits(first, name) : name);
    for (std::size_t i = 0; count > 1 && i < count; ++i)
      scalars.push_back(from_bits(rest[i].scalar, text("{}.{}", name, "xyzw"[i])));
  }
  return scalars;
}

void Writer::store(const Pointer& to, Id type, const Values& scalars) {
  const std::vector<Leaf> leaves = types_.leaves(type, to.arrangement);
  for (std::size_t done = 0; done < leaves.size();) {
    const auto [first, offset] = leaves[done];
    const std::size_t count =
        run_of(std::span(leaves).subspan(done), common_alignment(to.alignment, to.fixed + offset));
    std::string value = first.is_bool() ? text("wg::bits({})", scalars.at(done)) : scalars.at(done);
    if (count > 1) {
      value = vector_name(first, count) + "{";
      for (std::size_t i = 0; i < count; ++i)
        value += text("wg::bits({}){}", scalars.at(done + i), i + 1 < count ? ", " : "}");
    }
    const std::string fits = guard(to, offset, count * first.bytes());
    line(text("{}wg::store{}({}, {}, {});", fits.empty() ? "" : "if (" + fits + ") ",
              to.is_coherent ? "_fresh" : "", to.base, to.offset(offset), value));
    done += count;
  }
}

Writer::Outcome Writer::memory(const Instruction& instruction) {
  const auto pointee = [&] { return index_.pointee(instruction.id(0)).result; };
  switch (instruction.op) {
    case OpVariable: pointers_.emplace(instruction.result, variable(instruction)); return Values{};
    case OpAccessChain:
    case OpInBoundsAccessChain:
    case OpPtrAccessChain:
    case OpInBoundsPtrAccessChain:
      pointers_.emplace(instruction.result, access_chain(instruction));
      return Values{};
    case OpCopyObject:
      if (!pointers_.contains(instruction.id(0))) return std::nullopt;
      pointers_.emplace(instruction.result, pointer(instruction.id(0)));
      return Values{};
    case OpLoad: {
      if (is_long_copy(instruction)) return Values{};
      const Pointer from = with_access(pointer(instruction.id(0)), instruction, 1);
      return from.built_in.empty() ? load(from, pointee()) : from.built_in;
    }
    case OpStore:
      if (!table_stores_.contains(&instruction) && !store_in_a_loop(instruction))
        store(with_access(pointer(instruction.id(0)), instruction, 2), pointee(),
              values(instruction.id(1)));
      return Values{};
    case OpCopyMemory: {
      const Pointer from =
          with_access(pointer(instruction.id(1)), instruction, instruction.operands.size());
      store(with_access(pointer(instruction.id(0)), instruction, 2), pointee(),
            from.built_in.empty() ? load(from, index_.pointee(instruction.id(1)).result)
                                  : from.built_in);
      return Values{};
    }
    case OpArrayLength: {
      Pointer block = pointer(instruction.id(0));
      if (block.size.empty())
        fail(
            "it asks for the length of an array that it reaches by a pointer, which CUDA cannot "
            "tell");
      const std::uint64_t start = types_.enter(pointee(), instruction.word(1), block.arrangement);
      const std::uint64_t stride =
          types_.stride(index_[pointee()].id(instruction.word(1)), block.arrangement);
      return each(instruction, [&](std::size_t) {
        return text("{0} > {1} ? ({0} - {1}) / {2} : 0", block.size, start, stride);
      });
    }
    case OpPtrDiff: {
      const auto stride =
          index_.decoration(index_[instruction.id(0)].type, Decoration::ArrayStride);
      return by_pattern(
          instruction, 0,
          text("wg::sign({{0}} - {{1}}) / {}", stride.value_or(types_.packed_size(pointee()))));
    }
    default: return std::nullopt;
  }
}

}  // namespace wavegrid::port::cuda
