// A long array that is cleared or copied whole. Scalar by scalar, it would take a minute to
// compile.
#include <algorithm>

#include "port/cuda/writer.hpp"
#include "support/fail.hpp"

namespace wavegrid::port::cuda {

using enum spv::Op;

namespace {

/// Shorter ones may end up in registers.
constexpr std::uint64_t least_scalars = 256;

bool is_zero(const spirv::Index& index, spirv::Id value) {
  const spirv::Instruction& source = index[value];
  const auto is_zero_part = [&](const spirv::Operand& part) {
    return part.is_id ? is_zero(index, spirv::Id{part.word}) : part.word == 0;
  };
  return (source.op == OpConstant || source.op == OpConstantFalse || source.op == OpConstantNull ||
          source.op == OpConstantComposite) &&
         std::ranges::all_of(source.operands, is_zero_part);
}

}  // namespace

bool Writer::is_long_and_packed(Id pointer) const {
  const auto at = pointers_.find(pointer);
  return at != pointers_.end() && !at->second.arrangement.is_explicit &&
         (at->second.steps.empty() || !form_.robust) &&
         types_.count(index_.pointee(pointer).result) >= least_scalars;
}

/// Whether the next instruction stores it, and no other uses it.
bool Writer::is_long_copy(const Instruction& load) const {
  if (load.op != OpLoad || !is_long_and_packed(load.id(0))) return false;
  const auto& users = index_.users(load.result);
  return users.size() == 1 && users.front() == &load + 1 && users.front()->op == OpStore &&
         is_long_and_packed(users.front()->id(0));
}

bool Writer::store_in_a_loop(const Instruction& store) {
  const Instruction& value = index_[store.id(1)];
  const bool copies = is_long_copy(value);
  if (!copies && !(is_long_and_packed(store.id(0)) && is_zero(index_, value.result))) return false;
  const std::vector<Pointer> ends{pointer(store.id(0)),
                                  pointer(copies ? value.id(0) : store.id(0))};
  const std::uint64_t bytes = types_.packed_size(value.type);
  const bool in_words = std::ranges::all_of(
      ends, [&](const Pointer& end) { return (end.alignment | end.fixed | bytes) % 4 == 0; });
  const char* const unit = in_words ? "unsigned" : "wg::u8";
  const auto address = [&](const Pointer& end) {
    return text("wg::at<{}>({}, {})", unit, end.base, end.offset());
  };
  line(text("wg::copy<{}>({}, {}, {});", unit, address(ends[0]),
            copies ? address(ends[1]) : "nullptr", in_words ? bytes / 4 : bytes));
  return true;
}

}  // namespace wavegrid::port::cuda
