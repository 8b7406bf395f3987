#include "device/fixture.hpp"

namespace wavegrid::test {
namespace {

constexpr const char* fixed_source = R"(
  RWStructuredBuffer<uint> ids;
  [numthreads(16, 4, 1)] void main(uint i : SV_GroupIndex) { ids[i] = i; })";

constexpr const char* open_source = R"(
  extern static const uint group_x;
  RWStructuredBuffer<uint> ids;
  [numthreads(group_x, 1, 1)] void main(uint i : SV_DispatchThreadID) { ids[i] = i; })";

TEST(Promise, IsTheGroupSizeByDefault) {
  EXPECT_EQ(slang(fixed_source).pipeline().max_group_threads, 64U);
  const Kernel open = slang(open_source);
  EXPECT_EQ(open.pipeline({.group_size = 32}).max_group_threads, 32U);
  EXPECT_EQ(open.pipeline({.group_size = 96}).max_group_threads, 96U);
}

TEST(Promise, ALooserOneChangesNoResult) {
  // The last is beyond every device, which then builds for its own limit.
  for (const std::uint32_t promise : {64U, 128U, 100000U}) {
    const Kernel kernel = slang(fixed_source, {.max_group_threads = promise});
    const auto ids = zeros(64);
    kernel(Groups{1}, {{"ids", ids}});
    EXPECT_EQ(ids.download(), iota(64));
    EXPECT_EQ(kernel.pipeline().max_group_threads, promise);
  }
}

TEST(Promise, BoundsTheGroupThatWavegridChooses) {
  for (const auto& [promise, chosen] : {std::pair{32U, 32U}, {48U, 32U}, {1U, 1U}}) {
    const Kernel kernel = slang(open_source, {.max_group_threads = promise});
    EXPECT_EQ(kernel.pipeline(Threads{1000}).group_size, Extent(chosen));
    const auto ids = zeros(1000);
    kernel(Threads{1000}, {{"ids", ids}});
    EXPECT_EQ(ids.download(), iota(1000));
  }
}

TEST(Promise, BreakingItNamesBothNumbers) {
  EXPECT_REFUSED(slang(fixed_source, {.max_group_threads = 63}), "64 threads", "at most 63");
  EXPECT_REFUSED(slang(open_source, {.group_size = 128, .max_group_threads = 64}), "128 threads",
                 "at most 64");
  const Kernel kernel = slang(open_source, {.max_group_threads = 64});
  const auto ids = zeros(65);
  EXPECT_REFUSED(kernel(Groups{1}, {{"ids", ids}}, {.group_size = 65}), "65 threads", "at most 64",
                 "max_group_threads");
  EXPECT_EQ(ids.download(), Words(65));
}

}  // namespace
}  // namespace wavegrid::test
