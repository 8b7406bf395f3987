// Wraps the entry point in a function that works out the built-ins as the whole grid would give
// them, and leaves them in private variables that the kernel reads in place of the real ones.
#include <algorithm>
#include <array>
#include <map>

#include "spirv/builder.hpp"
#include "spirv/index.hpp"
#include "spirv/rewrite.hpp"
#include "support/arithmetic.hpp"

namespace wavegrid::spirv {
namespace {

using enum spv::Op;
using spv::BuiltIn;
using spv::Decoration;
using spv::StorageClass;

constexpr std::uint32_t placement_words = sizeof(Placement) / 4;

struct Variable {
  Id id = Id::none;
  Id type = Id::none;  // of what it holds
};

/// What the rewrite needs to know, gathered before it changes anything.
struct Survey {
  std::map<BuiltIn, std::vector<Variable>> built_ins;
  std::array<Id, 3> missing_threads{};
  Variable push_constants;
  std::vector<Operand> push_members;
  bool push_can_grow = true;
};

Survey survey(const Module& module) {
  const Index index(module);
  Survey found;
  for (const BuiltIn built_in :
       {BuiltIn::GlobalInvocationId, BuiltIn::WorkgroupId, BuiltIn::NumWorkgroups,
        BuiltIn::LocalInvocationId, BuiltIn::LocalInvocationIndex}) {
    for (const Id id : index.built_ins(built_in)) {
      found.built_ins[built_in].push_back({id, index.pointee(id).result});
    }
  }
  for (const Instruction& global : module.globals) {
    const auto& users = index.users(global.result);
    if (users.empty()) continue;
    const std::uint32_t axis =
        index.decoration(global.result, Decoration::SpecId).value_or(0) - missing_threads_id;
    if (axis < 3) found.missing_threads.at(axis) = global.result;
    if (global.op == OpVariable && global.as<StorageClass>(0) == StorageClass::PushConstant) {
      found.push_constants = {global.result, index.pointee(global.result).result};
      found.push_members = index.pointee(global.result).operands;
      // A block that is only ever read member by member does not notice more members.
      found.push_can_grow = std::ranges::all_of(users, [](const Instruction* user) {
        return user->is_access_chain() && user->operands.size() > 1;
      });
    }
  }
  return found;
}

class Placer {
 public:
  Placer(Module& module, const PlaceOptions& options)
      : module_(module), options_(options), found_(survey(module)), b_(module) {}

  std::optional<std::uint32_t> run() {
    // 32 clears the padding that may follow any last member.
    std::optional push_offset =
        static_cast<std::uint32_t>(round_up(options_.push_constant_bytes, 32));
    if (!found_.push_can_grow ||
        *push_offset + sizeof(Placement) > options_.max_push_constant_bytes) {
      push_offset.reset();
    }
    declare_block(push_offset);
    wrap_entry();
    return push_offset;
  }

 private:
  void decorate(std::vector<Operand> operands, spv::Op op = OpDecorate) {
    module_.annotations.push_back({.op = op, .operands = std::move(operands)});
  }

  void declare_block(std::optional<std::uint32_t> push_offset) {
    storage_ = push_offset ? StorageClass::PushConstant : StorageClass::Uniform;
    std::vector<Operand> members;
    if (push_offset) members = found_.push_members;
    first_member_ = static_cast<std::uint32_t>(members.size());
    members.insert(members.end(), placement_words, b_.uint_type());
    const Id type = b_.declare(OpTypeStruct, Id::none, members);
    block_ = b_.variable(storage_, type);

    decorate({type, Decoration::Block});
    for (std::uint32_t i = 0; i < placement_words; ++i) {
      decorate({type, first_member_ + i, Decoration::Offset, push_offset.value_or(0) + 4 * i},
               OpMemberDecorate);
    }
    if (!push_offset) {
      decorate({block_, Decoration::DescriptorSet, 0U});
      decorate({block_, Decoration::Binding, options_.free_binding});
      return;
    }
    for (Instruction note : Instructions(module_.annotations)) {
      if (note.op != OpMemberDecorate || note.id(0) != found_.push_constants.type) continue;
      note.operands[0] = type;
      module_.annotations.push_back(note);
    }
    replace_uses(module_, found_.push_constants.id, block_);
    // An entry point may list only one block of push constants, even if it reads neither.
    for (const Instruction& global : module_.globals) {
      if (global.op == OpVariable && global.result != block_ &&
          global.as<StorageClass>(0) == StorageClass::PushConstant) {
        std::erase(module_.entry().operands, Operand(global.result));
      }
    }
  }

  Id vector(spv::Op op, Id a, Id b) { return b_.emit(op, b_.uint_type(3), {a, b}); }
  Id scalar(spv::Op op, Id a, Id b) { return b_.emit(op, b_.uint_type(), {a, b}); }
  Id along(Id value, std::uint32_t axis) {
    return b_.emit(OpCompositeExtract, b_.uint_type(), {value, axis});
  }

  Id load_placement(std::uint32_t first) {
    std::vector<Operand> parts;
    for (std::uint32_t member = first; member < first + 3; ++member) {
      const Id pointer = b_.emit(OpAccessChain, b_.pointer_type(storage_, b_.uint_type()),
                                 {block_, b_.constant(first_member_ + member)});
      parts.emplace_back(b_.emit(OpLoad, b_.uint_type(), {pointer}));
    }
    return b_.emit(OpCompositeConstruct, b_.uint_type(3), parts);
  }

  Id load_native(BuiltIn built_in) {
    const auto& variables = found_.built_ins[built_in];
    const Variable variable = variables.empty() ? declare_native(built_in) : variables.front();
    const Id value = b_.emit(OpLoad, variable.type, {variable.id});
    return variable.type == b_.uint_type(3) ? value : b_.emit(OpBitcast, b_.uint_type(3), {value});
  }

  /// A module may list each built-in only once, so one that it lists but never reads is dropped.
  Variable declare_native(BuiltIn built_in) {
    for (const Instruction& note : module_.annotations) {
      if (note.op == OpDecorate && note.as<Decoration>(1) == Decoration::BuiltIn &&
          note.as<BuiltIn>(2) == built_in) {
        std::erase(module_.entry().operands, note.operands[0]);
      }
    }
    const Id id = b_.variable(StorageClass::Input, b_.uint_type(3));
    decorate({id, Decoration::BuiltIn, built_in});
    return {id, b_.uint_type(3)};
  }

  /// Makes the kernel read `value`, of `components` unsigned integers, as the built-in.
  void override(BuiltIn built_in, Id value, std::uint32_t components) {
    for (const Variable& variable : found_.built_ins[built_in]) {
      const Id copy = b_.variable(StorageClass::Private, variable.type);
      const bool is_unsigned = variable.type == b_.uint_type(components);
      b_.emit(OpStore, Id::none,
              {copy, is_unsigned ? value : b_.emit(OpBitcast, variable.type, {value})});
      replace_uses(module_, variable.id, copy);
      make_derived_pointers_private(copy);
    }
  }

  void make_derived_pointers_private(Id base) {
    for (Instructions& function : module_.functions) {
      for (Instruction& instruction : function) {
        if (!instruction.is_access_chain() && instruction.op != OpCopyObject) continue;
        if (instruction.id(0) != base) continue;
        const auto old = std::ranges::find(module_.globals, instruction.type, &Instruction::result);
        instruction.type = b_.pointer_type(StorageClass::Private, old->id(1));
        make_derived_pointers_private(instruction.result);
      }
    }
  }

  /// Makes the kernel read `value` in place of a constant, through a load in each function.
  void override(Id constant, Id value) {
    if (constant == Id::none) return;
    const Id copy = b_.variable(StorageClass::Private, b_.uint_type());
    b_.emit(OpStore, Id::none, {copy, value});
    for (Instructions& function : module_.functions) {
      const Id loaded = module_.new_id();
      for (Instruction& instruction : function) {
        std::ranges::replace(instruction.operands, Operand(constant), Operand(loaded));
      }
      // Variables must open the first block.
      auto at = std::ranges::find(function, OpLabel, &Instruction::op);
      for (auto next = at; next != function.end(); ++next) {
        if (next->op == OpVariable) at = next;
      }
      function.insert(at + 1, {OpLoad, b_.uint_type(), loaded, {copy}});
    }
  }

  /// The flat index that a thread would have in a group of the actual size.
  Id dense_index(Id local, Id size, Id threads_left) {
    const Id is_short = b_.emit(OpULessThan, b_.bool_type(3), {threads_left, size});
    const Id actual = b_.emit(OpSelect, b_.uint_type(3), {is_short, threads_left, size});
    const Id row =
        scalar(OpIAdd, along(local, 1), scalar(OpIMul, along(actual, 1), along(local, 2)));
    return scalar(OpIAdd, along(local, 0), scalar(OpIMul, along(actual, 0), row));
  }

  void wrap_entry() {
    const Id kernel = module_.entry().id(1);
    const Id void_type = b_.shared(OpTypeVoid, Id::none, {});
    const Id wrapper = b_.begin_function(void_type).front();
    module_.entry().operands[1] = wrapper;
    for (Instruction& mode : module_.modes) mode.operands[0] = wrapper;

    const Extent& full = options_.group_size;
    const Id size = b_.constant({full.x, full.y, full.z});
    const Id one = b_.constant({1, 1, 1});
    const Id threads = load_placement(3);
    const Id groups = vector(OpIAdd, vector(OpUDiv, vector(OpISub, threads, one), size), one);
    const Id group = vector(OpIAdd, load_placement(0), load_native(BuiltIn::WorkgroupId));
    const Id local = load_native(BuiltIn::LocalInvocationId);
    const Id origin = vector(OpIMul, group, size);
    const Id threads_left = vector(OpISub, threads, origin);
    const Id missing = vector(OpISub, vector(OpIMul, groups, size), threads);

    override(BuiltIn::WorkgroupId, group, 3);
    override(BuiltIn::NumWorkgroups, groups, 3);
    override(BuiltIn::GlobalInvocationId, vector(OpIAdd, origin, local), 3);
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
      override(found_.missing_threads.at(axis), along(missing, axis));
    }

    const Id done = module_.new_id();
    if (options_.guard) {
      override(BuiltIn::LocalInvocationIndex, dense_index(local, size, threads_left), 1);
      // Local ids are compared, since a global id past the end can wrap around to the start.
      const Id within = b_.emit(OpULessThan, b_.bool_type(3), {local, threads_left});
      const Id inside = b_.emit(OpAll, b_.bool_type(), {within});
      const Id body = module_.new_id();
      b_.emit(OpSelectionMerge, Id::none, {done, spv::SelectionControlMask::MaskNone});
      b_.emit(OpBranchConditional, Id::none, {inside, body, done});
      b_.label(body);
    }
    b_.emit(OpFunctionCall, void_type, {kernel});
    b_.emit(OpBranch, Id::none, {done});
    b_.label(done);
    b_.emit(OpReturn, Id::none, {});
    b_.end_function();
  }

  Module& module_;
  const PlaceOptions& options_;
  Survey found_;
  Builder b_;
  Id block_ = Id::none;
  StorageClass storage_ = StorageClass::PushConstant;
  std::uint32_t first_member_ = 0;
};

}  // namespace

std::optional<std::uint32_t> place_in_grid(Module& module, const PlaceOptions& options) {
  return Placer(module, options).run();
}

}  // namespace wavegrid::spirv
