// Lane layouts, schedules, and kernels whose groups and waves wait for each other.
#include <set>

#include "engine/fixture.hpp"

namespace wavegrid::test {
namespace {

Words waves_of_threads(const std::string& name, const EngineOptions& options) {
  return run(open_engine(name, options), R"(
    layout(local_size_x = 16, local_size_y = 8) in;
    void main() {
      uvec3 id = gl_LocalInvocationID;
      if (gl_LocalInvocationIndex != id.y * 16 + id.x) return;
      data[gl_LocalInvocationIndex] = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
    })",
             Groups{1}, Words(128, 999));
}

TEST(Layouts, InOrderFollowsTheFlatIndex) {
  EXPECT_EQ(waves_of_threads("cpu:8", {}), iota(128));
}

TEST(Layouts, APatchOf32IsEightByFour) {
  const Words lanes = waves_of_threads("cpu:32", {.layout = LaneLayout::patches});
  for (std::uint32_t i = 0; i < 128; ++i) {
    const std::uint32_t x = i % 16;
    const std::uint32_t y = i / 16;
    ASSERT_EQ(lanes[i], (y / 4 * 2 + x / 8) * 32 + y % 4 * 8 + x % 8) << i;
  }
}

TEST(Layouts, ShuffledFollowsItsSeed) {
  const auto shuffled = [](std::uint64_t seed) {
    return waves_of_threads("cpu:16", {.layout = LaneLayout::shuffled, .seed = seed});
  };
  EXPECT_EQ(shuffled(1), shuffled(1));
  EXPECT_NE(shuffled(1), shuffled(2));
  EXPECT_NE(shuffled(1), iota(128));
  EXPECT_TRUE(std::ranges::is_permutation(shuffled(1), iota(128)));
}

/// The waves of 10 groups of 4, in the order in which they ran.
Words arrivals(const EngineOptions& options) {
  const Words log = run(open_engine("cpu:4", options), R"(
    layout(local_size_x = 16) in;
    void main() {
      if (subgroupElect()) data[1 + atomicAdd(data[0], 1)] = 4 * gl_WorkGroupID.x + gl_SubgroupID;
    })",
                        Groups{10}, Words(41));
  return {log.begin() + 1, log.end()};
}

TEST(Schedules, EachHasItsOrderAndRepeatsIt) {
  Words order = iota(40);
  EXPECT_EQ(arrivals({.seed = 1}), order);
  std::ranges::reverse(order);
  EXPECT_EQ(arrivals({.schedule = Schedule::reverse}), order);
  std::set<Words> orders;
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const Words once = arrivals({.schedule = Schedule::hostile, .seed = seed});
    EXPECT_EQ(arrivals({.schedule = Schedule::hostile, .seed = seed}), once);
    EXPECT_TRUE(std::ranges::is_permutation(once, order));
    orders.insert(once);
  }
  EXPECT_EQ(orders.size(), 5U);
}

TEST(Schedules, AMissingBarrierShowsOutOfLockstep) {
  const auto mirrored = [](Schedule schedule, const std::string& between) {
    return run(open_engine("cpu:8", {.schedule = schedule}), R"(
      layout(local_size_x = 64) in;
      shared uint s[64];
      void main() {
        uint t = gl_LocalInvocationIndex;
        s[t] = 63 - t;)" + between + "data[t] = s[63 - t]; }",
               Groups{1}, Words(64));
  };
  for (const Schedule schedule : schedules) {
    EXPECT_EQ(mirrored(schedule, "barrier();"), iota(64));
    EXPECT_EQ(mirrored(schedule, "") == iota(64), schedule == Schedule::forward);
  }
}

constexpr const char* chain = R"(
  layout(local_size_x = 20) in;
  layout(push_constant) uniform Push { int step; };
  shared uint before;
  void main() {
    uint other = gl_WorkGroupID.x + step;
    if (gl_LocalInvocationIndex == 0) {
      atomicOr(data[gl_WorkGroupID.x], 0);
      before = 0;
      while (other < gl_NumWorkGroups.x && before == 0) before = atomicOr(data[other], 0);
    }
    barrier();
    if (gl_LocalInvocationIndex == 19) atomicExchange(data[gl_WorkGroupID.x], before + 1);
  })";

TEST(Progress, GroupsMayWaitForEarlierAndForLaterOnes) {
  Words counts = iota(101);
  counts.erase(counts.begin());
  for (const Schedule schedule : schedules) {
    const Device device = open_engine("cpu:8", {.schedule = schedule});
    EXPECT_EQ(run(device, chain, Groups{100}, Words(100), {{"step", -1}}), counts);
    EXPECT_EQ(run(device, chain, Groups{100}, Words(100), {{"step", 1}}),
              Words(counts.rbegin(), counts.rend()));
  }
}

TEST(Progress, AsManyGroupsAsAnH100HoldsMayMeetAtABarrier) {
  const Words result = run(open_engine("cpu:nvidia"), R"(
    layout(local_size_x = 32) in;
    layout(binding = 0) coherent volatile buffer Watched { uint arrived; };
    void main() {
      for (uint round = 1; round <= 2; ++round) {
        if (gl_LocalInvocationIndex == 0) {
          atomicAdd(data[0], 1);
          while (arrived < round * gl_NumWorkGroups.x) {}
        }
        barrier();
      }
      atomicMin(data[1], arrived);
    })",
                           Groups{4224}, {0, 99999});
  EXPECT_EQ(result, (Words{8448, 8448}));
}

TEST(Progress, WavesMayWaitForEachOtherAndKeepTheirValues) {
  for (const std::string name : {"cpu:4", "cpu:32", "cpu:128"}) {
    for (const Schedule schedule : schedules) {
      const Words result = run(open_engine(name, {.schedule = schedule}), R"(
        layout(local_size_x = 300) in;
        shared uint turn;
        void main() {
          uint t = gl_LocalInvocationIndex;
          uint own[4] = {t, t, t, t};
          uint64_t wide = uint64_t(t) << 40;
          bool odd = (t & 1) != 0;
          own[t % 4] = 0;
          if (t == 0) turn = gl_NumSubgroups - 1;
          barrier();
          if (subgroupElect()) {
            while (turn != gl_SubgroupID) memoryBarrierShared();
            turn = turn - 1;
          }
          barrier();
          data[t] = own[(t + 1) % 4] + uint(wide >> 40) + (odd ? 1 : 0) + turn;
        })",
                               Groups{2}, Words(300));
      for (std::uint32_t t = 0; t < 300; ++t) ASSERT_EQ(result[t], 2 * t + t % 2 - 1) << name;
    }
  }
}

TEST(Progress, AWaitMayCountItsTurnsAndGoThroughAnImage) {
  const Device device = open_engine("cpu:32", {.max_steps = 500'000'000});
  const Words result =
      run(device, R"(
    layout(local_size_x = 64) in;
    layout(binding = 1, r32ui) coherent volatile uniform uimage2D flag;
    void main() {
      uint turns = 0;
      if (gl_LocalInvocationIndex == 0) {
        while (imageLoad(flag, ivec2(0)).x == 0) ++turns;
        data[0] = min(turns, 1);
      }
      if (gl_LocalInvocationIndex == 32) imageStore(flag, ivec2(0), uvec4(1));
    })",
          Groups{1}, Words(1), {{"flag", device.allocate_image_2d(Format::r32ui, {1, 1})}});
  EXPECT_EQ(result, Words{1});
}

TEST(Progress, LongLoopsAreNotTakenForWaits) {
  // Each group fits the budget, but not if they all advance together.
  const Words result = run(open_engine("cpu:8", {.threads = 1, .max_steps = 30'000'000}), R"(
    layout(local_size_x = 16) in;
    layout(binding = 0) coherent buffer Watched { uint watched; };
    layout(push_constant) uniform Push { uint turns; };
    void main() {
      uint sum = 0;
      for (uint i = 0; i < turns; ++i) {
        sum += watched;
        memoryBarrierShared();
        barrier();
      }
      if (gl_LocalInvocationIndex == 0) data[1 + atomicAdd(data[200], 1)] = sum + gl_WorkGroupID.x;
    })",
                           Groups{199}, Words(201), {{"turns", 10000}});
  EXPECT_EQ(Words(result.begin() + 1, result.end() - 1), iota(199));
}

TEST(Progress, ALockWithinAWaveIsNamed) {
  EXPECT_STOPPED(
      run(open_engine("cpu:8", {.max_steps = 10'000'000}), R"(layout(local_size_x = 2) in;
    void main() {
      while (atomicCompSwap(data[0], 0, 1) != 0) {}
      atomicExchange(data[0], 0);
    })",
          Groups{1}, Words(1)),
      "kernel.comp:4", "its own wave");
}

TEST(Progress, AWaitThatTheGpuDoesNotPromiseToEndHangsOnlyWhenHostile) {
  const auto wait_on = [](const std::string& name, Schedule schedule) {
    const Device device = open_engine(name, {.schedule = schedule, .max_steps = 200'000'000});
    return run(device, chain, Groups{50}, Words(50), {{"step", -1}}).back();
  };
  EXPECT_EQ(wait_on("cpu:apple", Schedule::forward), 50U);
  EXPECT_EQ(wait_on("cpu:nvidia", Schedule::hostile), 50U);
  EXPECT_STOPPED(wait_on("cpu:apple", Schedule::hostile), "kernel.comp:11", "does not promise");
}

}  // namespace
}  // namespace wavegrid::test
