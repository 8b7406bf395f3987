// Two lanes match if they agree on every bit, and a ballot tells who agrees on one. The code has no
// branch, so it does not count on lanes reconverging, as peeling off one value at a time would.
// Floats are compared by their bits too, as NVIDIA's instruction compares them.
#include <algorithm>
#include <map>

#include "spirv/builder.hpp"
#include "spirv/index.hpp"
#include "spirv/reflect.hpp"
#include "spirv/rewrite.hpp"

namespace wavegrid::spirv {
namespace {

using enum spv::Op;

struct ValueType {
  Instruction scalar;
  std::uint32_t components = 1;
};

class MatchFunction {
 public:
  explicit MatchFunction(Builder& builder) : b_(builder) {}

  Id build(Id type, const ValueType& shape) {
    const std::vector<Id> ids = b_.begin_function(b_.uint_type(4), {type});
    peers_ = ballot(b_.shared(OpConstantTrue, b_.bool_type(), {}));
    for (std::uint32_t i = 0; i < shape.components; ++i) {
      agree_on_scalar(shape.components == 1
                          ? ids[1]
                          : b_.emit(OpCompositeExtract, shape.scalar.result, {ids[1], i}),
                      shape.scalar);
    }
    b_.emit(OpReturnValue, Id::none, {peers_});
    b_.end_function();
    return ids[0];
  }

 private:
  Id subgroup() { return b_.constant(static_cast<std::uint32_t>(spv::Scope::Subgroup)); }
  Id ballot(Id condition) {
    return b_.emit(OpGroupNonUniformBallot, b_.uint_type(4), {subgroup(), condition});
  }

  void agree_on(Id condition) {
    const Id flip =
        b_.emit(OpSelect, b_.uint_type(), {condition, b_.constant(0), b_.constant(~0U)});
    const Id flips = b_.emit(OpCompositeConstruct, b_.uint_type(4), {flip, flip, flip, flip});
    const Id alike = b_.emit(OpBitwiseXor, b_.uint_type(4), {ballot(condition), flips});
    peers_ = b_.emit(OpBitwiseAnd, b_.uint_type(4), {peers_, alike});
  }

  void agree_on_bits(Id word, std::uint32_t count) {
    for (std::uint32_t bit = 0; bit < count; ++bit) {
      const Id masked = b_.emit(OpBitwiseAnd, b_.uint_type(), {word, b_.constant(1U << bit)});
      agree_on(b_.emit(OpINotEqual, b_.bool_type(), {masked, b_.constant(0)}));
    }
  }

  void agree_on_scalar(Id value, const Instruction& type) {
    if (type.op == OpTypeBool) {
      agree_on(value);
      return;
    }
    const std::uint32_t bits = type.word(0);
    if (bits == 64) {
      const Id halves = b_.emit(OpBitcast, b_.uint_type(2), {value});
      agree_on_bits(b_.emit(OpCompositeExtract, b_.uint_type(), {halves, 0U}), 32);
      agree_on_bits(b_.emit(OpCompositeExtract, b_.uint_type(), {halves, 1U}), 32);
    } else if (bits == 16 && type.op == OpTypeFloat) {  // a 16-bit integer would take a feature
      const Id pair = b_.emit(OpCompositeConstruct,
                              b_.shared(OpTypeVector, Id::none, {type.result, 2U}), {value, value});
      agree_on_bits(b_.emit(OpBitcast, b_.uint_type(), {pair}), bits);
    } else if (type.result == b_.uint_type()) {
      agree_on_bits(value, bits);
    } else {
      agree_on_bits(b_.emit(bits < 32 ? OpUConvert : OpBitcast, b_.uint_type(), {value}), bits);
    }
  }

  Builder& b_;
  Id peers_ = Id::none;
};

}  // namespace

void emulate_match(Module& module) {
  constexpr auto capability = spv::Capability::GroupNonUniformPartitionedNV;
  if (!module.has(capability)) return;

  std::map<Id, Id> type_of_match;
  std::map<Id, ValueType> shapes;
  bool still_needed = false;
  const Index index(module);
  for (const Instructions& function : module.functions) {
    for (const Instruction& instruction : function) {
      still_needed |= is_partitioned_arithmetic(instruction);
      if (instruction.op != OpGroupNonUniformPartitionNV) continue;
      const Instruction& type = index[index[instruction.id(0)].type];
      type_of_match[instruction.result] = type.result;
      shapes[type.result] =
          type.op == OpTypeVector ? ValueType{index[type.id(0)], type.word(1)} : ValueType{type};
    }
  }

  Builder builder(module);
  std::map<Id, Id> function_for_type;
  for (const auto& [type, shape] : shapes) {
    function_for_type[type] = MatchFunction(builder).build(type, shape);
  }
  for (Instructions& function : module.functions) {
    for (Instruction& instruction : function) {
      if (instruction.op != OpGroupNonUniformPartitionNV) continue;
      instruction.op = OpFunctionCall;
      instruction.operands = {function_for_type.at(type_of_match.at(instruction.result)),
                              instruction.id(0)};
    }
  }

  module.add(spv::Capability::GroupNonUniformBallot);
  module.minor = std::max(module.minor, 3U);  // NVIDIA's extension is older than ballots.
  if (still_needed) return;
  std::erase_if(module.capabilities, [](const Instruction& declared) {
    return declared.as<spv::Capability>(0) == capability;
  });
  std::erase_if(module.extensions, [](const Instruction& declared) {
    return declared.string(0).ends_with("_shader_subgroup_partitioned");
  });
}

}  // namespace wavegrid::spirv
