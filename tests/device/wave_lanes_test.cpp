// The wave operations that vote, count lanes, and move values between them.
#include "device/wave_model.hpp"
#include "support/fail.hpp"

namespace wavegrid::test::model {
namespace {

#define HOST(...)                        \
  [=]([[maybe_unused]] const Wave& wave, \
      [[maybe_unused]] const Lane& me) -> std::optional<Result> { return __VA_ARGS__; }
#define LANES(condition) wave.ballot([&]([[maybe_unused]] const Lane& it) { return condition; })

/// The lanes from `first` up to `end`, active or not.
Result run_of(std::uint32_t first, std::uint32_t end) {
  Result mask{};
  for (std::uint32_t lane = first; lane < end; ++lane) mask.at(lane / 32) |= 1U << lane % 32;
  return mask;
}

Words members(const Result& mask) {
  Words lanes;
  for (std::uint32_t lane = 0; lane < 128; ++lane) {
    if ((mask.at(lane / 32) >> lane % 32 & 1) != 0) lanes.push_back(lane);
  }
  return lanes;
}

Result count(const Result& mask) {
  return {static_cast<std::uint32_t>(members(mask).size())};
}

Result is_empty(const Result& mask) {
  return {mask == Result{}};
}

std::optional<Result> lowest(const Result& mask) {
  return mask == Result{} ? std::nullopt : std::optional(Result{members(mask).front()});
}

std::optional<Result> highest(const Result& mask) {
  return mask == Result{} ? std::nullopt : std::optional(Result{members(mask).back()});
}

TEST(WaveLanes, VotesBallotsAndMasks) {
  const Operations operations = {
      {"subgroupElect()", HOST(Result{me.lane == wave.active[0].lane})},
      {"subgroupAll(key == 1u)", HOST(is_empty(LANES(it.key != 1)))},
      {"!subgroupAny(key == 2u)", HOST(is_empty(LANES(it.key == 2)))},
      {"subgroupAllEqual(key)", HOST(is_empty(LANES(it.key != me.key)))},
      {"subgroupAllEqual(vec2(1, key))", HOST(is_empty(LANES(it.key != me.key)))},
      {"subgroupAllEqual(key == 2u)", HOST(is_empty(LANES((it.key == 2) != (me.key == 2))))},
      {"subgroupBallot(true)", HOST(LANES(true))},
      {"subgroupBallot(zero != 0u)", HOST(Result{})},
      {"ones", HOST(LANES(it.key == 1))},
      {"subgroupInverseBallot(ones)", HOST(Result{me.key == 1})},
      {"subgroupInverseBallot(uvec4(2, 4, 8, 16) + zero)",
       HOST(Result{me.lane % 32 == me.lane / 32 + 1})},
      {"subgroupBallotBitExtract(ones, x % width)",
       HOST(count(LANES(it.key == 1 && it.lane == me.x % wave.width)))},
      {"subgroupBallotBitCount(ones)", HOST(count(LANES(it.key == 1)))},
      {"subgroupBallotInclusiveBitCount(ones)",
       HOST(count(LANES(it.key == 1 && it.lane <= me.lane)))},
      {"subgroupBallotExclusiveBitCount(ones)",
       HOST(count(LANES(it.key == 1 && it.lane < me.lane)))},
      {"subgroupBallotFindLSB(ones)", HOST(lowest(LANES(it.key == 1)))},
      {"subgroupBallotFindMSB(ones)", HOST(highest(LANES(it.key == 1)))},
      // A mask may differ from lane to lane, and its bits past the width do not count.
      {"subgroupBallotBitCount(~gl_SubgroupLtMask)", HOST(Result{wave.width - me.lane})},
      {"subgroupBallotExclusiveBitCount(uvec4(~zero))", HOST(Result{me.lane})},
      {"subgroupBallotFindMSB(uvec4(~zero))", HOST(Result{wave.width - 1})},
      {"subgroupBallotFindLSB(gl_SubgroupGeMask)", HOST(Result{me.lane})},
      {"gl_SubgroupEqMask", HOST(run_of(me.lane, me.lane + 1))},
      {"gl_SubgroupLtMask", HOST(run_of(0, me.lane))},
      {"gl_SubgroupLeMask", HOST(run_of(0, me.lane + 1))},
      {"gl_SubgroupGtMask", HOST(run_of(me.lane + 1, wave.width))},
      {"gl_SubgroupGeMask", HOST(run_of(me.lane, wave.width))},
  };
  expect(load(extensions("KHR_shader_subgroup_vote") + "#define ones subgroupBallot(key == 1u)\n",
              operations),
         operations);
}

TEST(WaveLanes, BroadcastsShufflesAndQuads) {
  const std::uint32_t last = limits().width - 1;
  Operations operations = {
      {"subgroupBroadcastFirst(x)", HOST(Result{wave.active[0].x})},
      {"subgroupBroadcastFirst(uvec2(x, key))", HOST(Result{wave.active[0].x, wave.active[0].key})},
      {"subgroupBroadcastFirst(key == 1u)", HOST(Result{wave.active[0].key == 1})},
      {"subgroupBroadcast(x, 1u)", HOST(wave.x_of(1))},
      {text("subgroupBroadcast(x, {}u)", last), HOST(wave.x_of(last))},
      {"subgroupShuffle(x, x % width)", HOST(wave.x_of(me.x % wave.width))},
      {"subgroupShuffle(uvec2(7, x), width - 1u - lane).y", HOST(wave.x_of(last - me.lane))},
      {"subgroupShuffle(zero + 5u, lane)", HOST(Result{5})},
      {"subgroupQuadSwapHorizontal(x)", HOST(wave.x_of(me.lane ^ 1))},
      {"subgroupQuadSwapVertical(x)", HOST(wave.x_of(me.lane ^ 2))},
      {"subgroupQuadSwapDiagonal(x)", HOST(wave.x_of(me.lane ^ 3))},
  };
  for (std::uint32_t k = 0; k < 4; ++k)
    operations.push_back(
        {text("subgroupQuadBroadcast(x, {}u)", k), HOST(wave.x_of(me.lane / 4 * 4 + k))});
  for (const std::uint32_t k : {0U, 1U, 3U, limits().width / 2, last}) {
    operations.insert(operations.end(),
                      {{text("subgroupShuffleXor(x, zero + {}u)", k), HOST(wave.x_of(me.lane ^ k))},
                       {text("subgroupShuffleUp(x, zero + {}u)", k), HOST(wave.x_of(me.lane - k))},
                       {text("subgroupShuffleDown(x, {}u)", k), HOST(wave.x_of(me.lane + k))}});
  }
  expect(load(extensions("KHR_shader_subgroup_shuffle KHR_shader_subgroup_shuffle_relative "
                         "KHR_shader_subgroup_quad"),
              operations),
         operations);
}

TEST(WaveLanes, BroadcastsFromALaneThatIsNoConstant) {
  const Operations operations = {
      {"subgroupBroadcast(x, width - 1u + zero)", HOST(wave.x_of(wave.width - 1))},
      {"subgroupBroadcast(x, subgroupBallotFindMSB(subgroupBallot(true)))",
       HOST(Result{wave.active.back().x})},
      {"subgroupQuadBroadcast(x, zero + 2u)", HOST(wave.x_of(me.lane / 4 * 4 + 2))},
  };
  const std::string declarations = extensions("KHR_shader_subgroup_quad");
  if (device().info().spirv_minor < 5) {
    EXPECT_REFUSED(load(declarations, operations), "constant");
    return;
  }
  expect(load(declarations, operations), operations);
}

TEST(WaveLanes, ShufflesOfEverySize) {
  const auto from = [](const Wave& wave, const Lane& me, std::uint32_t mask) {
    auto result = wave.x_of(me.key);
    if (result) result->front() &= mask;
    return result;
  };
  const Operations operations = {
      {"uint(subgroupShuffle(u8vec3(1, 2, x), key).z)", HOST(from(wave, me, 0xff))},
      {"uint(subgroupShuffle(uint16_t(x), key))", HOST(from(wave, me, 0xffff))},
      {"uint(subgroupShuffle(uint64_t(x) << 20, key) >> 20)", HOST(from(wave, me, ~0U))},
      {"uint(subgroupShuffle(float16_t(x & 0x3ffu), key))", HOST(from(wave, me, 0x3ff))},
      {"uint(subgroupShuffle(dvec2(0, x), key).y)", HOST(from(wave, me, ~0U))},
      {"subgroupShuffle((x & 1u) != 0u, key)", HOST(from(wave, me, 1))},
      {"subgroupAllEqual(uint64_t(key) << 40)", HOST(is_empty(LANES(it.key != me.key)))},
  };
  LOAD_OR_EXPECT_MISSING(
      kernel, "shaderSubgroupExtendedTypes",
      load(extensions("KHR_shader_subgroup_shuffle KHR_shader_subgroup_vote") + extended_types(),
           operations));
  expect(kernel, operations);
}

TEST(WaveLanes, Rotations) {
  Operations operations;
  for (const std::uint32_t k : {0U, 1U, limits().width - 1, limits().width + 2}) {
    operations.push_back(
        {text("subgroupRotate(x, zero + {}u)", k), HOST(wave.x_of((me.lane + k) % wave.width))});
    for (std::uint32_t size = 1; size <= limits().width; size *= 2) {
      operations.push_back({text("subgroupClusteredRotate(x, zero + {}u, {}u)", k, size),
                            HOST(wave.x_of(me.lane / size * size + (me.lane + k) % size))});
    }
  }
  LOAD_OR_EXPECT_MISSING(kernel, "shaderSubgroupRotate",
                         load(extensions("KHR_shader_subgroup_rotate"), operations));
  expect(kernel, operations);
}

TEST(WaveLanes, Match) {
  const Operations operations = {
      {"subgroupPartitionNV(key)", HOST(LANES(it.key == me.key))},
      {"subgroupPartitionNV(zero)", HOST(LANES(true))},
      {"subgroupPartitionNV(key == 1u)", HOST(LANES((it.key == 1) == (me.key == 1)))},
      {"subgroupPartitionNV(vec2(key, x & 1u))",
       HOST(LANES(it.key == me.key && it.x % 2 == me.x % 2))},
  };
  expect(load(extensions("NV_shader_subgroup_partitioned"), operations), operations);
}

TEST(WaveLanes, TheOlderBallot) {
  // Its masks have 64 bits in GLSL, and four words in SPIR-V.
  const Operations operations = {
      {"ballot(key == 1u)", HOST(LANES(it.key == 1))},
      {"readFirstInvocationARB(x)", HOST(Result{wave.active[0].x})},
      {"readInvocationARB(x, width - 1u)", HOST(wave.x_of(wave.width - 1))},
  };
  const std::string declarations = extensions("ARB_shader_ballot EXT_spirv_intrinsics") +
                                   "spirv_instruction(id = 4421) uvec4 ballot(bool holds);";
  LOAD_OR_EXPECT_MISSING(kernel, "VK_EXT_shader_subgroup_ballot", load(declarations, operations));
  expect(kernel, operations);
}

TEST(WaveLanes, TheOlderVotes) {
  const Operations operations = {
      {"allInvocationsARB(key == 1u)", HOST(is_empty(LANES(it.key != 1)))},
      {"!anyInvocationARB(key == 2u)", HOST(is_empty(LANES(it.key == 2)))},
      {"allInvocationsEqualARB(key == 2u)", HOST(is_empty(LANES((it.key == 2) != (me.key == 2))))},
  };
  LOAD_OR_EXPECT_MISSING(kernel, "VK_EXT_shader_subgroup_vote",
                         load(extensions("ARB_shader_group_vote"), operations));
  expect(kernel, operations);
}

}  // namespace
}  // namespace wavegrid::test::model
