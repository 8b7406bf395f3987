// The Slang module `metal` and the grid-stride loop, against plain loops.
#include <map>
#include <optional>
#include <set>

#include "device/fixture.hpp"

namespace wavegrid::test {
namespace {

using std::uint32_t;

Kernel vocabulary(const char* entry) {
  return device().load("tests/metal/kernels/vocabulary.slang", {.entry = entry});
}

uint32_t flat(Extent position, Extent size) {
  return (position.z * size.y + position.y) * size.x + position.x;
}

Extent position_of(uint32_t index, Extent size) {
  return {index % size.x, index / size.x % size.y, index / size.x / size.y};
}

void expect_attributes(const Kernel& kernel, Grid grid, Extent threads) {
  const Extent full{8, 4, 2};
  constexpr std::size_t stride = 28;
  const auto dst = zeros(stride * threads.volume());
  kernel(grid, {{"dst", dst}});
  const Words words = dst.download();
  std::set<Words> places;
  for (uint32_t self = 0; self < threads.volume(); ++self) {
    const Extent id = position_of(self, threads);
    Extent local, group, groups, size, opposite;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      local[axis] = id[axis] % full[axis];
      group[axis] = id[axis] / full[axis];
      groups[axis] = (threads[axis] + full[axis] - 1) / full[axis];
      size[axis] = std::min(full[axis], threads[axis] - group[axis] * full[axis]);
      opposite[axis] = group[axis] * full[axis] + size[axis] - 1 - local[axis];
    }
    Words expected;
    for (const Extent& each : {id, local, group, threads, groups, size, full})
      expected.insert(expected.end(), {each.x, each.y, each.z});
    expected.insert(expected.end(),
                    {flat(local, size), flat(local, size), flat(opposite, threads)});
    const uint32_t* own = &words[stride * self];
    ASSERT_EQ(Words(own, own + 24), expected) << "thread " << self;

    const auto [width, waves, wave, lane] = std::array{own[24], own[25], own[26], own[27]};
    ASSERT_EQ(width, kernel.pipeline(grid).width);
    ASSERT_EQ(waves, (size.volume() + width - 1) / width) << "thread " << self;
    ASSERT_LT(wave, waves);
    ASSERT_LT(lane, width);
    ASSERT_TRUE(places.insert({flat(group, groups), wave, lane}).second) << "thread " << self;
  }
}

TEST(MetalModule, AttributesFollowEdgeGroups) {
  const Kernel kernel = vocabulary("attributes");
  expect_attributes(kernel, Groups{2, 1, 2}, {16, 4, 4});
  for (const Extent threads : {Extent{19}, Extent{19, 7}, Extent{11, 7, 3}})
    expect_attributes(kernel, Threads{threads.x, threads.y, threads.z}, threads);
}

/// The word of each lane that is here.
using SimdLanes = std::map<uint32_t, uint32_t>;
/// Nothing where Metal leaves the result undefined.
using SimdResults = std::vector<std::optional<uint32_t>>;

SimdResults shuffles(const SimdLanes& lanes, uint32_t lane, uint32_t width) {
  const auto from = [&](uint32_t source, bool inverted = false) -> std::optional<uint32_t> {
    if (!lanes.contains(source)) return std::nullopt;
    return inverted ? ~lanes.at(source) : lanes.at(source);
  };
  const auto fill_up = [&](uint32_t delta, uint32_t window) {
    return lane % window < delta ? from(lane + window - delta, true) : from(lane - delta);
  };
  const auto fill_down = [&](uint32_t delta, uint32_t window) {
    return lane % window + delta >= window ? from(lane + delta - window, true) : from(lane + delta);
  };
  return {from(lanes.at(lane) % width),
          from(2),
          from(lane ^ 3),
          from(lane < 3 ? lane : lane - 3),
          from(lane < 3 ? lane : lane - 3, true),
          from(lane + 2 < width ? lane + 2 : lane),
          from(lane + 40 < width ? lane + 40 : lane),
          from((lane + width - 1) % width),
          from((lane + 3) % width),
          fill_up(3, width),
          fill_down(1, width),
          fill_up(1, 2),
          fill_down(3, std::min(8U, width))};
}

SimdResults reductions(const SimdLanes& lanes, uint32_t lane) {
  uint32_t sum = 0, product = 1, least = ~0U, most = 0, all = ~0U, any = 0, odd = 0;
  uint32_t sum_before = 0, product_before = 1;
  for (const auto& [other, x] : lanes) {
    if (other == lane) std::tie(sum_before, product_before) = std::pair(sum, product);
    sum += x;
    product *= x | 1;
    least = std::min(least, x);
    most = std::max(most, x);
    all &= x | 0xf0;
    any |= x;
    odd ^= x;
  }
  const uint32_t own = lanes.at(lane);
  const auto count = static_cast<uint32_t>(lanes.size());
  return {lanes.begin()->second,
          sum,
          count,
          sum,
          product,
          least - 500,
          most,
          all,
          any,
          odd,
          sum_before,
          sum_before + own,
          product_before,
          product_before * (own | 1)};
}

SimdResults votes(const SimdLanes& lanes, uint32_t lane, uint32_t width) {
  std::array<uint32_t, 4> odd{};
  bool all_large = true, any_small = false;
  for (const auto& [other, x] : lanes) {
    odd.at(other / 32) |= (x % 2) << (other % 32);
    all_large &= x > 20;
    any_small |= x < 20;
  }
  const auto count = static_cast<uint32_t>(lanes.size());
  return {
      odd[0],    odd[1],         odd[2], odd[3], all_large, any_small, lane == lanes.begin()->first,
      any_small, count == width, count};
}

TEST(MetalModule, SimdFunctionsAreRightInFullAndPartialWavesAndWithGaps) {
  constexpr std::size_t stride = 42;
  const Kernel kernel = vocabulary("simd");
  Words src = random_words(128 + 75, 999);
  for (uint32_t& x : src) ++x;
  for (const uint32_t gaps : {1000U, 3U}) {
    const auto dst = zeros(stride * src.size());
    kernel(Threads{src.size()}, {{"src", device().upload(src)}, {"dst", dst}, {"gaps", gaps}});
    const Words words = dst.download();
    std::map<std::pair<std::size_t, uint32_t>, SimdLanes> waves;
    for (std::size_t i = 0; i < src.size(); ++i) {
      if (src[i] % gaps != 0)
        waves[{i / 128, words[stride * i + 1]}][words[stride * i + 2]] = src[i];
    }
    for (std::size_t i = 0; i < src.size(); ++i) {
      if (src[i] % gaps == 0) continue;
      const uint32_t* own = &words[stride * i];
      const uint32_t width = own[0], lane = own[2];
      const SimdLanes& lanes = waves.at({i / 128, own[1]});
      std::size_t at = 3;
      for (const SimdResults& results :
           {shuffles(lanes, lane, width), reductions(lanes, lane), votes(lanes, lane, width),
            SimdResults{src[i], lanes.begin()->second}}) {
        for (const std::optional<uint32_t>& result : results) {
          ASSERT_EQ(own[at], result.value_or(own[at])) << "word " << at << " of thread " << i;
          ++at;
        }
      }
      ASSERT_EQ(at, stride);
    }
  }
}

TEST(MetalModule, AVoteAsANumberHasTheFirst64Lanes) {
  LOAD_OR_EXPECT_MISSING(kernel, "shaderInt64", vocabulary("vote_bits"));
  const auto dst = zeros(std::size_t{4} * 64);
  kernel(Groups{1}, {{"dst", dst}});
  const Words words = dst.download();
  Words expected{words[0], 0, 0, words[0] > 16};
  for (uint32_t lane = 0; lane < std::min(words[0], 64U); lane += 3)
    expected[1 + lane / 32] |= 1U << lane % 32;
  EXPECT_EQ(Words(words.begin(), words.begin() + 4), expected);
}

TEST(MetalModule, AUsersOwnModuleOrNamespaceOfThatNameWins) {
  const TemporaryFolder folder;
  folder.write("metal.slang", "public uint simd_sum(uint x) { return 7; }");
  const std::string body = R"(
    import metal;
    namespace metal { uint two() { return 2; } }
    RWStructuredBuffer<uint> dst;
    [numthreads(1, 1, 1)] void main() { dst[0] = 10 * simd_sum(3u) + metal::two(); })";
  const auto dst = zeros(1);
  device().load(folder.write("kernel.slang", body))(Groups{1}, {{"dst", dst}});
  EXPECT_EQ(dst.download(), Words{72});
  slang(body)(Groups{1}, {{"dst", dst}});
  EXPECT_EQ(dst.download(), Words{32});
}

TEST(GridStride, VisitsEachItemOnceUpToTheLastCount) {
  const Kernel kernel = vocabulary("stride");
  constexpr uint32_t items = 1000;
  for (const Grid grid : {Grid(Groups{3, 2}), Grid(Threads{11, 5, 3}), Grid(Threads{1500})}) {
    for (const uint32_t first : {0U, ~0U - items}) {
      const auto dst = zeros(items + 1);
      kernel(grid, {{"dst", dst}, {"first", first}, {"count", first + items}});
      Words expected(items, 1);
      expected.push_back(0);
      EXPECT_EQ(dst.download(), expected) << "from " << first;
    }
  }
}

}  // namespace
}  // namespace wavegrid::test
