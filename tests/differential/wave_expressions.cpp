// Wave operations. A value from a lane that is not active is undefined, so it is always discarded.
#include "differential/expressions.hpp"
#include "support/fail.hpp"

namespace wavegrid::differential {

std::string wave_helper_functions() {
  return R"(
#define lane gl_SubgroupInvocationID
#define width gl_SubgroupSize
bool is_active(uint other) {
  return subgroupBallotBitExtract(subgroupBallot(true), other & (width - 1u)) && other < width;
}
bool quad_is_active() { return subgroupClusteredAdd(1u, 4u) == 4u; }
uint active_lane(uint wish) { wish &= width - 1u; return is_active(wish) ? wish : lane; }
uvec4 some_lanes(bool wanted) {
  bool first = subgroupElect();
  return subgroupBallot(wanted || first);
}
)";
}

std::string Expressions::wave_value(Type type, int depth) {
  const std::uint32_t choice = dice_.below(8);
  if (choice < 3) return wave_arithmetic(type, depth);
  if (choice < 6) return wave_move(type, depth);
  return reshape(wave_word(depth), word, type);
}

std::string Expressions::wave_arithmetic(Type type, int depth) {
  const std::string operation =
      type.is_float() ? dice_.pick({"Add", "Add", "Mul", "Min", "Max"})
                      : dice_.pick({"Add", "Add", "Mul", "Min", "Max", "And", "Or", "Xor"});
  std::string operand = "$v";
  // 128 lanes must add up exactly in 16 bits, and a product of even numbers is soon zero.
  if (operation == "Add" && type.is_float()) operand = "clamp($v, $T(-15), $T(15))";
  if (operation == "Mul") operand = type.is_float() ? "$T($c ? 1 : -1)" : "($v | $T(1))";

  std::string scan = dice_.pick({"", "Inclusive", "Exclusive"});
  // The first lane would get an infinity, which Vulkan need not preserve.
  if (type.is_float() && scan == "Exclusive" && (operation == "Min" || operation == "Max"))
    scan = "Inclusive";

  std::string pattern = text("subgroup{}{}({})", scan, operation, operand);
  if (dice_.one_in(5)) {
    pattern = text("subgroupClustered{}({}, {}u)", operation, operand, dice_.pick({1, 2, 4, 4}));
  } else if (dice_.one_in(5) && device_.has("subgroupPartitioned")) {
    pattern = text("subgroupPartitioned{}{}NV({}, subgroupPartitionNV($u % 3u))", scan, operation,
                   operand);
  }
  const std::string result = fill(pattern, type, depth);
  return type.is_float() ? wrap(result, type) : result;
}

std::string Expressions::wave_move(Type type, int depth) {
  const std::uint32_t step = dice_.below(4);
  const auto guarded = [&](const std::string& move, const std::string& guard) {
    const std::string mask = type.components == 1 ? "bool" : text("bvec{}", type.components);
    return fill(text("mix($k, subgroup{}, {}({}))", move, mask, guard), type, depth);
  };
  const auto from = [&](const char* move, const std::string& source) {
    return guarded(text("{}($v, {}u)", move, step), text("is_active({})", source));
  };
  switch (dice_.below(device_.has("shaderSubgroupRotateClustered") ? 11 : 9)) {
    case 0: return fill("subgroupBroadcastFirst($v)", type, depth);
    case 1:
    case 2: return fill("subgroupShuffle($v, active_lane($u))", type, depth);
    case 3: return from("Broadcast", text("{}u", step));
    case 4: return from("ShuffleXor", text("lane ^ {}u", step));
    case 5: return from("ShuffleUp", text("lane - {}u", step));
    case 6: return from("ShuffleDown", text("lane + {}u", step));
    case 7: return guarded(text("QuadBroadcast($v, {}u)", step), "quad_is_active()");
    case 8:
      return guarded(text("QuadSwap{}($v)", dice_.pick({"Horizontal", "Vertical", "Diagonal"})),
                     "quad_is_active()");
    case 9: return from("Rotate", text("(lane + {}u) % width", step));
    default:
      return guarded(text("ClusteredRotate($v, {}u, 4u)", step),
                     text("is_active((lane & ~3u) + (lane + {}u) % 4u)", step));
  }
}

std::string Expressions::wave_word(int depth) {
  const std::string mask = text("fold(gl_Subgroup{}Mask & subgroupBallot($c))",
                                dice_.pick({"Eq", "Ge", "Gt", "Le", "Lt"}));
  return fill(
      dice_.pick({"fold(subgroupBallot($c))", "subgroupBallotBitCount(subgroupBallot($c))",
                  "subgroupBallotInclusiveBitCount(subgroupBallot($c))",
                  "subgroupBallotExclusiveBitCount(subgroupBallot($c))",
                  "subgroupBallotFindLSB(some_lanes($c))", "subgroupBallotFindMSB(some_lanes($c))",
                  mask.c_str(), "fold(subgroupPartitionNV(uint8_t($u & 3u)))", "(lane + $u)",
                  "(gl_SubgroupID * width + gl_NumSubgroups)"}),
      word, depth);
}

std::string Expressions::wave_condition(int depth) {
  return fill(dice_.pick({"subgroupElect()", "subgroupAny($c)", "subgroupAll($c)",
                          "subgroupAllEqual($u >> 30)", "subgroupXor($c)",
                          "subgroupInclusiveOr($c)", "subgroupExclusiveAnd($c)",
                          "subgroupBroadcastFirst($c)", "subgroupInverseBallot(subgroupBallot($c))",
                          "subgroupBallotBitExtract(subgroupBallot($c), $u % width)"}),
              word, depth);
}

}  // namespace wavegrid::differential
