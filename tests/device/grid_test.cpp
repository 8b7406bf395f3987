#include "device/fixture.hpp"
#include "property.hpp"

namespace wavegrid::test {
namespace {

/// What one thread saw. It is also counted, so a thread that ran twice shows.
struct Seen {
  std::uint32_t visits, flat_index, group_sum, waves;
  std::array<std::uint32_t, 3> global, local, group, group_count, grid_size, group_size, full_size;

  bool operator==(const Seen&) const = default;
};

// With BARRIERS, a group adds up its threads in shared memory. With WAVES, it asks for its waves.
constexpr const char* witness_source = R"(
  import wavegrid;
  extern static const uint size_x;
  extern static const uint size_y;
  extern static const uint size_z;
  struct Seen { uint visits, flat_index, group_sum, waves; uint parts[21]; }
  RWStructuredBuffer<Seen> seen;
  groupshared uint sum;
  [numthreads(size_x, size_y, size_z)]
  void main(uint3 global : SV_DispatchThreadID, uint3 local : SV_GroupThreadID,
            uint3 group : SV_GroupID, uint flat : SV_GroupIndex, uniform uint3 extent) {
    // A thread that should not exist lands in a spare last record.
    let at = all(global < extent) ? global.x + extent.x * (global.y + extent.y * global.z)
                                  : extent.x * extent.y * extent.z;
    InterlockedAdd(seen[at].visits, 1);
    seen[at].flat_index = flat;
    uint3 parts[] = {global, local, group, wg::group_count(), wg::grid_size(), wg::group_size(),
                     wg::full_group_size()};
    for (uint i = 0; i < 21; ++i) seen[at].parts[i] = parts[i / 3][i % 3];
  #ifdef BARRIERS
    if (flat == 0) sum = 0;
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(sum, flat + 1);
    GroupMemoryBarrierWithGroupSync();
    seen[at].group_sum = sum;
  #endif
  #ifdef WAVES
    seen[at].waves = WaveGetNumWaves();
  #endif
  })";

Seen expected_at(Extent id, Extent threads, Extent size) {
  Seen seen{.visits = 1};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    seen.global[axis] = id[axis];
    seen.local[axis] = id[axis] % size[axis];
    seen.group[axis] = id[axis] / size[axis];
    seen.group_count[axis] = (threads[axis] + size[axis] - 1) / size[axis];
    seen.grid_size[axis] = threads[axis];
    seen.group_size[axis] = std::min(size[axis], threads[axis] - seen.group[axis] * size[axis]);
    seen.full_size[axis] = size[axis];
  }
  seen.flat_index =
      seen.local[0] + seen.group_size[0] * (seen.local[1] + seen.group_size[1] * seen.local[2]);
  return seen;
}

class Witness {
 public:
  explicit Witness(std::string mode)
      : mode_(std::move(mode)), kernel_(slang(witness_source, {.defines = {{mode_}}})) {}

  testing::AssertionResult is_right(Grid grid, Extent size) const {
    Extent threads = grid.count;
    for (std::size_t axis = 0; axis < 3 && grid.unit == Grid::Unit::groups; ++axis)
      threads[axis] *= size[axis];
    const auto records = device().allocate<Seen>(threads.volume() + 1);
    kernel_(grid, {{"seen", records}, {"extent", {threads.x, threads.y, threads.z}}},
            {.group_size = size});
    const std::vector<Seen> seen = records.download();
    for (std::uint32_t i = 0; i < threads.volume(); ++i) {
      const Extent id(i % threads.x, i / threads.x % threads.y, i / threads.x / threads.y);
      Seen expected = expected_at(id, threads, size);
      const std::uint32_t actual =
          expected.group_size[0] * expected.group_size[1] * expected.group_size[2];
      if (mode_ == "BARRIERS") expected.group_sum = actual * (actual + 1) / 2;
      if (mode_ == "WAVES") expected.waves = (actual + limits().width - 1) / limits().width;
      if (seen[i] != expected) {
        return testing::AssertionFailure()
               << mode_ << ": thread " << to_string(id) << " of " << to_string(threads)
               << " in groups of " << to_string(size) << " is wrong";
      }
    }
    if (seen.back().visits != 0)
      return testing::AssertionFailure() << "a thread ran outside the grid";
    return testing::AssertionSuccess();
  }

 private:
  std::string mode_;
  Kernel kernel_;
};

class EveryKernel : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Grids, EveryKernel, testing::Values("PLAIN", "BARRIERS", "WAVES"));

TEST_P(EveryKernel, EveryThreadOfAnyGridRunsOnceWithTheRightIds) {
  const Witness witness(GetParam());
  expect_property(12, [&] {
    const std::uint32_t rank = draw(1, 3);
    const Extent size(draw(1, rank == 1 ? 128 : 9), rank > 1 ? draw(1, 4) : 1,
                      rank > 2 ? draw(1, 3) : 1);
    const Extent threads(draw(1, rank == 1 ? 500 : 30), rank > 1 ? draw(1, 12) : 1,
                         rank > 2 ? draw(1, 8) : 1);
    RC_ASSERT(static_cast<bool>(witness.is_right(Threads(threads), size)));
    RC_ASSERT(
        static_cast<bool>(witness.is_right(Groups{draw(1, 5), draw(1, 3), draw(1, 3)}, size)));
  });
}

TEST_P(EveryKernel, RaggedGridsOfOneTwoAndThreeDimensions) {
  const Witness witness(GetParam());
  EXPECT_TRUE(witness.is_right(Threads{1000}, 64));
  EXPECT_TRUE(witness.is_right(Threads{1}, 64));
  EXPECT_TRUE(witness.is_right(Threads{37, 21}, {16, 16}));
  EXPECT_TRUE(witness.is_right(Threads{11, 13, 7}, {8, 8, 4}));
}

TEST_P(EveryKernel, AGridPastTheGroupCountIsSplitUnseen) {
  const Witness witness(GetParam());
  EXPECT_TRUE(witness.is_right(Groups{70000}, 1));
  EXPECT_TRUE(witness.is_right(Threads{1, 140001}, {1, 2}));
  EXPECT_TRUE(witness.is_right(Groups{1, 2, 65537}, 1));
}

TEST(Grids, GlslSeesTheFullSizeAsItsCompileTimeSize) {
  const Kernel kernel = glsl(R"(
    layout(local_size_x = 8) in;
    layout(binding = 0) buffer B { uint seen[]; };
    shared uint last;
    void main() {
      if (gl_LocalInvocationIndex == 0) last = 0;
      barrier();
      atomicMax(last, gl_LocalInvocationID.x);
      barrier();
      seen[gl_GlobalInvocationID.x] = 100 * gl_NumWorkGroups.x + 10 * gl_WorkGroupSize.x + last;
    })");
  const auto seen = zeros(11);
  kernel(Threads{10}, {{"seen", seen}});
  EXPECT_EQ(seen.download(), (Words{287, 287, 287, 287, 287, 287, 287, 287, 281, 281, 0}));
}

TEST(Grids, OneGuardedDispatchServesEveryLengthWhereTheKernelCannotTell) {
  const Kernel kernel = slang(R"(
    RWStructuredBuffer<uint> lanes;
    [numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) { lanes[i] = WaveActiveCountBits(true); })");
  const auto lanes = zeros(200);
  const Statistics before = device().statistics();
  for (const std::uint32_t count : {65U, 99U, 130U}) {
    kernel(Threads{count}, {{"lanes", lanes}});
    const Words seen = lanes.download();
    EXPECT_EQ(seen[count - 1], (count - 1) % std::min(limits().width, 64U) + 1);
    EXPECT_EQ(seen[count], 0U);
  }
  const Statistics after = device().statistics();
  EXPECT_EQ(after.dispatches - before.dispatches, 3U);
  EXPECT_EQ(after.pipelines_compiled + after.pipelines_cached - before.pipelines_compiled -
                before.pipelines_cached,
            is_engine() ? 0U : 1U);  // the engine has no guarded form to build
}

TEST(Grids, FullPushConstantsLeaveRoomForARaggedGrid) {
  const std::uint32_t count = limits().max_push_constant_bytes / 4;
  const Kernel kernel = glsl(R"(
    layout(local_size_x = 16) in;
    layout(binding = 0) buffer B { uint result[]; };
    layout(push_constant) uniform P { uint values[COUNT]; };
    void main() { result[gl_GlobalInvocationID.x] = values[gl_GlobalInvocationID.x]; })",
                             {.defines = {{"COUNT", std::to_string(count)}}});
  const auto result = zeros(count);
  kernel(Threads{count - 1}, {{"result", result}, {"values", iota(count)}});
  Words expected = iota(count);
  expected.back() = 0;
  EXPECT_EQ(result.download(), expected);
}

constexpr const char* count_source = R"(
  RWStructuredBuffer<uint> total;
  [numthreads(4, 1, 1)] void main() { InterlockedAdd(total[0], 1); })";

TEST(Grids, AnEmptyGridDoesNothingButIsStillChecked) {
  const Kernel kernel = slang(count_source);
  const auto total = zeros(1);
  kernel(Threads{0}, {{"total", total}});
  kernel(Groups{5, 0, 2}, {{"total", total}});
  EXPECT_EQ(total.download(), Words{0});
  EXPECT_REFUSED(kernel(Threads{0}), "missing", "`total`");
}

TEST(Grids, IndirectGroupsReadTheirCountsOnTheDevice) {
  const Kernel kernel = slang(count_source);
  const auto counts = device().upload(Words{9, 0, 3, 1});
  const auto total = zeros(1);
  counts.slice(0, 1).fill(0);
  kernel(Threads{5}, {{"total", counts.slice(1, 1)}});
  kernel(IndirectGroups{counts.slice(1, 3)}, {{"total", total}});
  kernel(IndirectGroups{counts}, {{"total", total}});
  EXPECT_EQ(total.download(), Words{5 * 3 * 4});
  EXPECT_REFUSED(kernel(IndirectGroups{counts.slice(0, 2)}, {{"total", total}}), "three");
}

}  // namespace
}  // namespace wavegrid::test
