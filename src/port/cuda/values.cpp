// Constants, composites and casts between bits.
#include <algorithm>

#include "port/cuda/writer.hpp"
#include "support/fail.hpp"

namespace wavegrid::port::cuda {

using enum spv::Op;

/// Empty if a part of it is worked out as the kernel runs.
std::vector<std::uint64_t> Writer::constant_bits(Id constant) const {
  const Instruction& source = index_[constant];
  std::vector<std::uint64_t> bits;
  switch (source.op) {
    case OpConstantTrue: return {1};
    case OpConstant:
      return {source.word(0) |
              (source.operands.size() > 1 ? std::uint64_t{source.word(1)} << 32 : 0)};
    case OpConstantFalse:
    case OpConstantNull:
    case OpUndef: bits.resize(types_.leaves(source.type).size()); return bits;
    case OpConstantComposite:
      for (const spirv::Operand& part : source.operands) {
        const std::vector<std::uint64_t> more = constant_bits(Id{part.word});
        if (more.empty()) return {};
        bits.insert(bits.end(), more.begin(), more.end());
      }
      return bits;
    default: return bits;
  }
}

std::string Writer::pick(const Values& choices, Id index) {
  if (const auto known = constants_.find(index); known && *known < choices.size())
    return choices[*known];
  std::string chain = "(";
  for (std::size_t i = 0; i + 1 < choices.size(); ++i)
    chain += text("{} == {} ? {} : ", scalar(index), i, choices[i]);
  return chain + choices.back() + ")";
}

Writer::Outcome Writer::composites(const Instruction& instruction) {
  const auto in = [&](std::size_t at) -> const Values& { return values(instruction.id(at)); };
  /// Where the part that the literals from `at` on name starts among the scalars of `whole`.
  const auto start_of = [&](Id whole, std::size_t at) {
    std::uint64_t start = 0;
    for (Id type = index_[whole].type; at < instruction.operands.size(); ++at) {
      const Instruction& declared = index_[type];
      const std::uint32_t part = instruction.word(at);
      const bool is_struct = declared.op == OpTypeStruct;
      for (std::uint32_t i = 0; is_struct && i < part; ++i) start += types_.count(declared.id(i));
      type = declared.id(is_struct ? part : 0);
      if (!is_struct) start += part * types_.count(type);
    }
    return start;
  };
  Values scalars;
  switch (instruction.op) {
    case OpCopyObject:
    case OpCopyLogical:
    case OpExpectKHR: return in(0);
    case OpCompositeConstruct:
      for (std::size_t at = 0; at < instruction.operands.size(); ++at)
        scalars.insert(scalars.end(), in(at).begin(), in(at).end());
      break;
    case OpCompositeExtract:
      for (std::uint64_t i = start_of(instruction.id(0), 1);
           i < in(0).size() && scalars.size() < types_.count(instruction.type); ++i) {
        scalars.push_back(in(0)[i]);
      }
      break;
    case OpCompositeInsert: {
      scalars = in(1);
      const std::uint64_t start = start_of(instruction.id(1), 2);
      for (std::size_t i = 0; i < in(0).size() && start + i < scalars.size(); ++i)
        scalars[start + i] = in(0)[i];
      break;
    }
    case OpVectorShuffle: {
      Values both = in(0);
      both.insert(both.end(), in(1).begin(), in(1).end());
      for (std::size_t at = 2; at < instruction.operands.size(); ++at)
        scalars.push_back(both[instruction.word(at) < both.size() ? instruction.word(at) : 0]);
      break;
    }
    case OpTranspose: {
      const std::uint64_t columns = types_.length(index_[instruction.id(0)].type);
      const std::uint64_t rows = in(0).size() / columns;
      for (std::size_t i = 0; i < in(0).size(); ++i)
        scalars.push_back(in(0)[i % columns * rows + i / columns]);
      break;
    }
    case OpVectorExtractDynamic:
      return each(instruction, [&](std::size_t) { return pick(in(0), instruction.id(1)); });
    case OpVectorInsertDynamic:
      return each(instruction, [&](std::size_t i) {
        return text("{} == {} ? {} : {}", in(2).front(), i, in(1).front(), in(0)[i]);
      });
    case OpSelect:
      return each(instruction, [&](std::size_t i) {
        return text("{} ? {} : {}", scalar(instruction.id(0), i), in(1)[i], in(2)[i]);
      });
    case OpBitcast: {
      const Scalar from = scalar_of(instruction.id(0));
      const Scalar to = types_.scalar(instruction.type);
      if (from == to) return in(0);
      const char* whole = to.as_integer().name();
      return each(instruction, [&](std::size_t i) {
        const std::size_t first = i * to.bits / from.bits;
        if (from.bits == to.bits) return text("wg::as<{}>({})", to.name(), in(0)[first]);
        std::string bits = text("wg::bits({}) >> {}", in(0)[first], i * to.bits % from.bits);
        for (std::size_t part = 1; part * from.bits < to.bits; ++part)
          bits += text(" | {}(wg::bits({})) << {}", whole, in(0)[first + part], part * from.bits);
        return text("wg::as<{}>({}({}))", to.name(), whole, bits);
      });
    }
    default: return std::nullopt;
  }
  if (scalars.size() != types_.count(instruction.type))
    fail("invalid SPIR-V: with these constants, a composite does not fit its type");
  return scalars;
}

}  // namespace wavegrid::port::cuda
