// The wave instructions. A wave is a warp, so a ballot has one word.
#include <algorithm>
#include <array>
#include <bit>

#include "port/cuda/writer.hpp"
#include "spirv/reflect.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::port::cuda {

using enum spv::Op;
using spv::GroupOperation;
using std::size_t;

namespace {

struct Combination {
  const char* name;
  bool is_signed = false;
};

/// In the order of the instructions.
constexpr std::array<Combination, 16> combinations{{{"Sum"},
                                                    {"Sum"},
                                                    {"Product"},
                                                    {"Product"},
                                                    {"Min", true},
                                                    {"Min"},
                                                    {"Min"},
                                                    {"Max", true},
                                                    {"Max"},
                                                    {"Max"},
                                                    {"And"},
                                                    {"Or"},
                                                    {"Xor"},
                                                    {"And"},
                                                    {"Or"},
                                                    {"Xor"}}};

std::uint64_t identity_of(std::string_view name, Scalar type, bool is_signed) {
  const std::uint64_t sign = std::uint64_t{1} << (type.bits - 1);
  if (type.is_real()) {
    const std::uint64_t one = type.bits == 16   ? 0x3c00
                              : type.bits == 32 ? 0x3f800000
                                                : 0x3ff0000000000000;
    const std::uint64_t infinity = one | sign >> 1;
    return name == "Product" ? one : name == "Min" ? infinity : name == "Max" ? sign | infinity : 0;
  }
  if (is_signed) return name == "Min" ? sign - 1 : sign;
  return name == "Product" ? 1 : name == "Min" || name == "And" ? ~std::uint64_t{0} : 0;
}

/// A cluster that is larger than the wave is undefined.
std::uint64_t cluster_size(std::uint64_t asked) {
  return std::bit_floor(std::clamp<std::uint64_t>(asked, 1, 32));
}

}  // namespace

/// The mask, less the lanes that have ended or never were.
std::string Writer::lanes_here() {
  const std::string mask = mask_of(within_);
  const bool has_all = (form_.launch == Launch::groups || form_.launch == Launch::indirect) &&
                       kernel_.group_size.volume() % 32 == 0 && !divergence_.ends_apart();
  return has_all ? mask : let("unsigned", text("__ballot_sync({}, true)", mask));
}

Writer::Outcome Writer::reductions(const Instruction& instruction) {
  const size_t at =
      static_cast<size_t>(instruction.op) - static_cast<size_t>(OpGroupNonUniformIAdd);
  if (at >= combinations.size()) return std::nullopt;
  const Combination combination = combinations.at(at);
  const Scalar type = types_.scalar(instruction.type);
  const auto typed = [&](const std::string& value) {
    return combination.is_signed ? text("wg::sign({})", value) : value;
  };
  const auto how = instruction.as<GroupOperation>(1);
  const std::string here = lanes_here();
  std::string lanes = here;
  const char* function = how == GroupOperation::InclusiveScan   ? "scan"
                         : how == GroupOperation::ExclusiveScan ? "scan_before"
                                                                : "reduce";
  std::string rest;
  if (spirv::is_partitioned_arithmetic(instruction)) {
    lanes += text(", wg::Part{{{} & {}}}", here, scalar(instruction.id(3)));
    if (how == GroupOperation::PartitionedInclusiveScanNV) function = "scan";
    if (how == GroupOperation::PartitionedExclusiveScanNV) function = "scan_before";
  }
  if (how == GroupOperation::ClusteredReduce) {
    function = "reduce_cluster";
    rest = text(", {}", cluster_size(literal(instruction.id(3))));
  }
  if (std::string_view(function) == "scan_before")
    rest = ", " + typed(type.literal(identity_of(combination.name, type, combination.is_signed)));
  return each(instruction, [&](size_t i) {
    return text("wg::{}<wg::{}>({}, {}{})", function, combination.name, lanes,
                typed(scalar(instruction.id(2), i)), rest);
  });
}

Writer::Outcome Writer::waves(const Instruction& instruction) {
  if (!spirv::is_wave_operation(instruction)) return std::nullopt;
  const spv::Op op = instruction.op;
  // The instructions of the older extensions, and the quad votes, name no scope.
  const bool has_scope = (op >= OpGroupNonUniformElect && op <= OpGroupNonUniformQuadSwap) ||
                         op == OpGroupNonUniformRotateKHR;
  const auto id = [&](size_t at) { return instruction.id(at + (has_scope ? 1 : 0)); };
  const auto in = [&](size_t at) { return scalar(id(at)); };
  const std::string mask = mask_of(within_);
  const auto one = [&](const std::string& value) {
    return each(instruction, [&](size_t) { return value; });
  };
  const auto as_ballot = [&](const std::string& word) {
    return Values{let("unsigned", word), "0u", "0u", "0u"};
  };
  const auto from = [&](const std::string& lane) {
    return each(instruction, [&](size_t i) {
      return text("wg::shuffle({}, {}, {})", mask, scalar(id(0), i), lane);
    });
  };
  switch (op) {
    case OpGroupNonUniformElect: return one(text("({} & wg::lanes_below()) == 0", lanes_here()));
    case OpGroupNonUniformAny:
    case OpSubgroupAnyKHR: return one(text("__any_sync({}, {})", mask, in(0)));
    case OpGroupNonUniformAll:
    case OpSubgroupAllKHR: return one(text("__all_sync({}, {})", mask, in(0)));
    case OpGroupNonUniformQuadAnyKHR:
      return one(text("(__ballot_sync({}, {}) & wg::cluster(4)) != 0", mask, in(0)));
    case OpGroupNonUniformQuadAllKHR:
      return one(text("(__ballot_sync({}, !{}) & wg::cluster(4)) == 0", mask, in(0)));
    case OpGroupNonUniformAllEqual:
    case OpSubgroupAllEqualKHR: {
      const std::string here = lanes_here();
      Values same;
      for (const std::string& own : numbers(id(0)))
        same.push_back(
            let("bool", text("{0} == wg::shuffle({1}, {0}, wg::lowest({1}))", own, here)));
      return one(text("__all_sync({}, {})", mask, join(same, " & ")));
    }
    case OpGroupNonUniformBallot:
    case OpSubgroupBallotKHR: return as_ballot(text("__ballot_sync({}, {})", mask, in(0)));
    case OpGroupNonUniformPartitionNV: {
      Values same;
      for (const std::string& own : values(id(0)))
        same.push_back(let("unsigned", text("wg::match({}, {})", mask, own)));
      return as_ballot(join(same, " & "));
    }
    case OpGroupNonUniformInverseBallot: return one(text("({} >> index % 32 & 1) != 0", in(0)));
    case OpGroupNonUniformBallotBitExtract:
      return one(text("({} >> {} % 32 & 1) != 0", in(0), in(1)));
    case OpGroupNonUniformBallotBitCount: {
      const auto how = instruction.as<GroupOperation>(1);
      const std::string counted =
          how == GroupOperation::Reduce
              ? "wg::all_lanes"
              : built_in(how == GroupOperation::InclusiveScan ? spv::BuiltIn::SubgroupLeMask
                                                              : spv::BuiltIn::SubgroupLtMask)
                    .front();
      return one(text("__popc({} & {})", in(1), counted));
    }
    case OpGroupNonUniformBallotFindLSB: return one(text("wg::lowest({})", in(0)));
    case OpGroupNonUniformBallotFindMSB: return one(text("wg::highest({})", in(0)));
    case OpGroupNonUniformBroadcastFirst:
    case OpSubgroupFirstInvocationKHR: return from(text("wg::lowest({})", lanes_here()));
    case OpGroupNonUniformBroadcast:
    case OpGroupNonUniformShuffle:
    case OpSubgroupReadInvocationKHR: return from(in(1));
    case OpGroupNonUniformShuffleXor: return from("index ^ " + in(1));
    case OpGroupNonUniformShuffleUp: return from("index - " + in(1));
    case OpGroupNonUniformShuffleDown: return from("index + " + in(1));
    case OpGroupNonUniformQuadBroadcast: return from(text("index / 4 * 4 + {} % 4", in(1)));
    case OpGroupNonUniformQuadSwap: return from(text("index ^ ({} + 1)", in(1)));
    case OpGroupNonUniformRotateKHR:
      return from(text("index / {0} * {0} + (index + {1}) % {0}",
                       cluster_size(instruction.operands.size() > 3 ? literal(id(2)) : 32), in(1)));
    default: return reductions(instruction);
  }
}

}  // namespace wavegrid::port::cuda
