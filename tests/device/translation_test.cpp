// What the translation to CUDA treats specially. Other devices run the kernels that are defined
// there.
#include "device/fixture.hpp"

namespace wavegrid::test {
namespace {

TEST(Translation, LongArraysAreClearedAndCopied) {
  const Kernel kernel = slang(R"(
    RWStructuredBuffer<uint> words;
    [numthreads(4, 1, 1)] void main(uint i : SV_DispatchThreadID) {
      uint a[1000] = {};
      a[words[i]] = 7;
      uint b[1000] = a;
      a[words[i] + 1] = 5;
      b[words[i] + 2] = 3;
      words[i] = 0;
      for (uint at = 0; at < 1000; ++at) words[i] += at * (a[at] + 100 * b[at]);
    })");
  const auto words = device().upload({0U, 10U, 500U, 997U});
  kernel(Groups{1}, {{"words", words}});
  const auto sum = [](std::uint32_t at) { return 707 * at + 5 * (at + 1) + 300 * (at + 2); };
  EXPECT_EQ(words.download(), (Words{sum(0), sum(10), sum(500), sum(997)}));
}

TEST(Translation, AnIndexMayWrapOnItsWayIntoABuffer) {
  const Kernel kernel = slang(R"(
    StructuredBuffer<uint> words;
    RWStructuredBuffer<uint> sums;
    [numthreads(1, 1, 1)] void main(uniform uint first) {
      [unroll] for (uint item = 2; item < 5; ++item) sums[0] += words[first + 3 * item];
    })");
  const auto sums = zeros(1);
  kernel(Groups{1}, {{"words", device().upload(iota(9))}, {"sums", sums}, {"first", 0U - 5}});
  EXPECT_EQ(sums.download().front(), 1U + 4 + 7);
}

TEST(Translation, ThreadsThatHaveReturnedAreExcusedInAnIndirectGrid) {
  if (!is_cuda()) GTEST_SKIP() << "it is undefined on Vulkan";
  const std::uint32_t groups = 6000;  // more than can be resident
  const Kernel kernel = slang(R"(
    RWStructuredBuffer<uint> words;
    groupshared uint tile[4];
    [numthreads(4, 1, 1)] void main(uint group : SV_GroupID, uint i : SV_GroupIndex) {
      if (i == 3) return;
      tile[i] = 3 * group + i;
      GroupMemoryBarrierWithGroupSync();
      words[3 * group + 2 - i] = tile[2 - i];
    })");
  const auto words = zeros(std::size_t{3} * groups);
  kernel(IndirectGroups(device().upload({groups, 1U, 1U})), {{"words", words}});
  EXPECT_EQ(words.download(), iota(words.size()));
}

TEST(Translation, RobustnessCoversUniformsAndTables) {
  if (!is_cuda()) GTEST_SKIP() << "it is undefined on Vulkan";
  const Device robust = Device::open({}, {.robust_buffers = true});
  const auto words = robust.upload({1U, 100000000U});
  robust.load(Source::slang(R"(
    RWStructuredBuffer<uint> words;
    uniform uint4 given[2];
    static const uint table[3] = {10, 20, 30};
    [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
      words[i] = given[words[i]].x + table[words[i]] + words[words[i] + 1];
    })"))(Groups{1}, {{"words", words}, {"given", iota(8)}});
  EXPECT_EQ(words.download(), (Words{24, 0}));
}

}  // namespace
}  // namespace wavegrid::test
