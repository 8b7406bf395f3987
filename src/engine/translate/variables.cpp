// Gives each variable its memory. Built-ins are private variables that are filled at the start.
#define SPV_ENABLE_UTILITY_CODE  // for names

#include <algorithm>

#include "engine/translate/translator.hpp"
#include "support/arithmetic.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::engine {
namespace {

using spv::Decoration;
using spv::StorageClass;
using std::uint32_t;
using std::uint64_t;

constexpr uint64_t max_variable_bytes = uint64_t{16} << 20;

uint32_t checked_size(uint64_t bytes, const char* memory) {
  if (bytes > max_variable_bytes) {
    fail(
        "it needs {} of {} memory, and the CPU engine's limit is {}; move large arrays to a buffer",
        bytes_text(bytes), memory, bytes_text(max_variable_bytes));
  }
  return static_cast<uint32_t>(bytes);
}

/// One past the last byte of a type that is laid out explicitly.
uint64_t end_of(const Types& types, const Type& type, Arrangement arrangement) {
  if (type.length != 0) {
    return saturating_add(saturating_multiply(type.length - 1, types.stride(type, arrangement)),
                          end_of(types, *type.element, arrangement));
  }
  if (type.members.empty()) return divide_up(type.bits, 8);
  uint32_t last = 0;
  for (uint32_t member = 1; member < type.members.size(); ++member) {
    if (types.enter(type, member, arrangement) >= types.enter(type, last, arrangement))
      last = member;
  }
  const uint64_t start = types.enter(type, last, arrangement);
  return saturating_add(start, end_of(types, *type.members[last].type, arrangement));
}

template <class Item>
uint32_t add_to(std::vector<Item>& list, const Item& item) {
  list.push_back(item);
  return static_cast<uint32_t>(list.size() - 1);
}

}  // namespace

void Translator::add_variable(const Instruction& variable) {
  const Id id = variable.result;
  const Type& type = result_type(variable).inner();
  const auto storage = variable.as<StorageClass>(0);
  Declarations& declared = build_.graph.declarations;
  Origin origin{.is_coherent = index_.decoration(id, Decoration::Coherent) ||
                               index_.decoration(id, Decoration::Volatile)};
  start_path(origin, id);
  uint32_t region = 0;
  switch (storage) {
    case StorageClass::Function:
    case StorageClass::Private:
    case StorageClass::Input:
      if (!variables_.contains(id)) {
        variables_[id] = build_.add_variable(checked_size(type.bytes, "private"));
      }
      region = variables_[id];
      build_.graph.variables[region].path = origin.path;
      break;
    case StorageClass::Workgroup: {
      // Blocks all start at the same address. Shared memory always starts as zeros.
      const bool is_block = index_.decoration(type.id, Decoration::Block).has_value();
      const uint32_t start =
          is_block ? 0 : static_cast<uint32_t>(round_up(declared.shared_bytes, 64));
      const uint32_t size = checked_size(
          is_block ? end_of(types_, type, {.is_explicit = true}) : type.size(target_.metered),
          "shared");
      declared.shared_bytes = std::max(declared.shared_bytes, checked_size(start + size, "shared"));
      has_shared_blocks_ |= is_block;
      region = add_to(declared.shared, Slice{start, size});
      if (variable.operands.size() > 1) build_.graph.zeroed_shared.insert(region);
      break;
    }
    case StorageClass::Uniform:
    case StorageClass::PushConstant:
    case StorageClass::UniformConstant:
    case StorageClass::StorageBuffer: {
      const Slot slot{index_.decoration(id, Decoration::DescriptorSet).value_or(0),
                      index_.decoration(id, Decoration::Binding).value_or(0),
                      storage == StorageClass::PushConstant};
      region =
          static_cast<uint32_t>(std::ranges::find(declared.slots, slot) - declared.slots.begin());
      if (region == declared.slots.size()) declared.slots.push_back(slot);
      const Type& block = type.is_array() ? type.inner() : type;
      origin.is_constant = storage != StorageClass::StorageBuffer &&
                           !index_.decoration(block.id, Decoration::BufferBlock);
      break;
    }
    default: refuse(text("the storage class {}", spv::StorageClassToString(storage)));
  }
  define(variable, {build_.word(region), build_.word(0)}, origin);

  if (storage == StorageClass::Input) {
    const auto name = index_.decoration(id, Decoration::BuiltIn);
    if (!name) refuse("an input that is not a built-in");
    store(object(id), regrouped(build_, built_in(static_cast<spv::BuiltIn>(*name)), 32,
                                std::max(type.bits, 32U)));
  } else if (variable.operands.size() > 1 && storage != StorageClass::Workgroup) {
    if (storage == StorageClass::Private && index_[variable.id(1)].op == spv::Op::OpConstantNull) {
      build_.graph.variables[region].needs_zeros = true;
    } else {
      store(object(id), object(variable, 1).scalars);
    }
  } else if (storage == StorageClass::Function) {
    forget(variable, region);
  }
}

Values Translator::built_in(spv::BuiltIn name) {
  using enum spv::BuiltIn;
  using Name = Input::Name;
  const Extent size = target_.group_size;
  const auto axes = [](const auto& of) { return Values{of(0), of(1), of(2)}; };
  const auto local = [&](std::size_t axis) {
    return size[axis] == 1 ? build_.word(0) : build_.input(Name::local_id, axis);
  };
  switch (name) {
    case LocalInvocationId: return axes(local);
    case WorkgroupId:
      return axes([&](std::size_t axis) { return build_.input(Name::group_id, axis); });
    case NumWorkgroups:
      return axes([&](std::size_t axis) { return build_.input(Name::group_count, axis); });
    case WorkgroupSize: return axes([&](std::size_t axis) { return build_.word(size[axis]); });
    case GlobalInvocationId:
      return axes([&](std::size_t axis) {
        const Value first = build_(Op::mul, build_.input(Name::group_id, axis), size[axis]);
        return build_(Op::add, first, local(axis));
      });
    case LocalInvocationIndex: return {build_.input(Name::local_index)};
    case DeviceIndex: return {build_.word(0)};
    case SubgroupSize: return {build_.word(target_.width)};
    case NumSubgroups: return {build_.input(Name::wave_count)};
    case SubgroupId: return {build_(Op::udiv, build_.input(Name::lane), target_.width)};
    case SubgroupLocalInvocationId: return {lane()};
    case SubgroupEqMask:
    case SubgroupGeMask:
    case SubgroupGtMask:
    case SubgroupLeMask:
    case SubgroupLtMask:
      return {lane_mask(name, 0), lane_mask(name, 1), lane_mask(name, 2), lane_mask(name, 3)};
    default: refuse(text("the built-in {}", spv::BuiltInToString(name)));
  }
}

}  // namespace wavegrid::engine
