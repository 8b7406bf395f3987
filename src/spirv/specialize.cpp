#include <algorithm>
#include <array>

#include "spirv/index.hpp"
#include "spirv/layout.hpp"
#include "spirv/rewrite.hpp"
#include "support/fail.hpp"

namespace wavegrid::spirv {

void specialize(Module& module, std::uint32_t id, Number value) {
  using enum spv::Op;
  const auto has_id = [&](const Instruction& note) {
    return note.op == OpDecorate && note.as<spv::Decoration>(1) == spv::Decoration::SpecId &&
           note.word(2) == id;
  };
  if (std::ranges::none_of(module.annotations, has_id)) return;
  const Index index(module);
  for (Instruction& constant : module.globals) {
    if (index.decoration(constant.result, spv::Decoration::SpecId) != id) continue;
    if (constant.op != OpSpecConstant) {
      if (value.to_double() != 0 && value.to_double() != 1) {
        fail("{} does not fit a bool (true, false, 1 or 0)", value.to_string());
      }
      constant.op = value.to_double() == 1 ? OpSpecConstantTrue : OpSpecConstantFalse;
      continue;
    }
    const ScalarType type = scalar_type(index[constant.type]);
    std::array<std::uint32_t, 2> words{};
    // A narrow signed literal fills its word with its sign.
    if (is_signed_integer(type) && value.to_double() < 0) words.fill(0xffffffff);
    if (!value.store(type, reinterpret_cast<std::byte*>(words.data()))) {
      fail("{}", describe_misfit(value, type));
    }
    for (std::size_t i = 0; i < constant.operands.size(); ++i) constant.operands[i] = words.at(i);
  }
}

}  // namespace wavegrid::spirv
