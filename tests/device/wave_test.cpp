// Lanes report which wave they are in, so nothing here assumes a width or a layout.
#include <map>
#include <set>

#include "device/fixture.hpp"

namespace wavegrid::test {
namespace {

constexpr std::uint32_t threads = 333;  // in groups of 100, so that waves are partial
constexpr std::uint32_t none = 0xffffffff;

struct Lane {
  std::uint32_t wave, lane, key;
  std::array<std::uint32_t, 8> results;
};

/// Runs `body` in the threads whose key is not a multiple of 5, and gives them by wave, in lane
/// order.
std::vector<std::vector<Lane>> run_diverged(const std::string& body, Arguments arguments = {}) {
  const Kernel kernel = slang(R"(
    import wavegrid;
    struct Lane { uint wave, lane, key; uint results[8]; }
    RWStructuredBuffer<Lane> lanes;
    RWStructuredBuffer<uint> list, counters;
    RWStructuredBuffer<int> signed_counters;
    [numthreads(100, 1, 1)] void main(uint id : SV_DispatchThreadID) {
      var me = lanes[id];
      let key = me.key;
      me.wave = WaveActiveMin(id);
      me.lane = wg::lane();
      uint r[8] = {};
      if (key % 5 != 0) {)" + body +
                              R"(}
      me.results = r;
      lanes[id] = me;
    })");
  std::vector<Lane> lanes;
  for (const std::uint32_t key : random_words(threads, 12)) lanes.push_back({.key = key});
  const auto buffer = device().upload(lanes);
  arguments.emplace_back("lanes", buffer);
  kernel(Threads{threads}, arguments);

  std::map<std::uint32_t, std::vector<Lane>> by_wave;
  for (const Lane& lane : buffer.download()) {
    if (lane.key % 5 != 0) by_wave[lane.wave].push_back(lane);
  }
  std::vector<std::vector<Lane>> waves;
  for (auto& [first, wave] : by_wave) {
    std::ranges::sort(wave, {}, &Lane::lane);
    waves.push_back(wave);
  }
  return waves;
}

TEST(Waves, BallotsAndVotes) {
  for (const auto& wave : run_diverged(R"(
      var mask = wg::ballot(key > 7);
      r = {mask.count(), mask.rank(), mask.lowest(), mask.highest(), uint(wg::elect()), uint(wg::any(key == 1)), uint(wg::all(key > 1)), 0};
      while (!mask.empty()) r[7] = 3 * r[7] + mask.pop();)")) {
    Words members;
    std::uint32_t walk = 0;
    for (const Lane& lane : wave) {
      if (lane.key <= 7) continue;
      members.push_back(lane.lane);
      walk = 3 * walk + lane.lane;
    }
    const bool any = std::ranges::count(wave, 1U, &Lane::key) != 0;
    for (const Lane& lane : wave) {
      const auto rank = static_cast<std::uint32_t>(std::ranges::lower_bound(members, lane.lane) -
                                                   members.begin());
      const std::array<std::uint32_t, 8> expected{static_cast<std::uint32_t>(members.size()),
                                                  rank,
                                                  members.empty() ? none : members.front(),
                                                  members.empty() ? none : members.back(),
                                                  &lane == wave.data(),
                                                  any,
                                                  !any,
                                                  walk};
      ASSERT_EQ(lane.results, expected);
    }
  }
}

TEST(Waves, MasksHoldAll128Lanes) {
  const auto result = zeros(12);
  slang(R"(
    import wavegrid;
    RWStructuredBuffer<uint> result;
    [numthreads(1, 1, 1)] void main(uniform uint4 bits) {
      var mask = wg::LaneMask(bits);
      result[0] = mask.count();
      result[1] = mask.highest();
      result[2] = uint(mask.has(64)) + 2 * uint(mask.has(65));
      result[3] = mask.without(wg::LaneMask(uint4(0, ~0u, 0, 0))).or(wg::LaneMask(uint4(1, 0, 0, 0))).count();
      for (uint i = 4; i < 12; ++i) result[i] = mask.pop();
    })")(Groups{1}, {{"result", result}, {"bits", {0, 0x80000001, 1, 0x80000006}}});
  EXPECT_EQ(result.download(), (Words{6, 127, 1, 5, 32, 63, 64, 97, 98, 127, none, none}));
}

class Match : public testing::TestWithParam<const char*> {};

// Each is one value for each of key / 2's, which differ in few bits.
INSTANTIATE_TEST_SUITE_P(Waves, Match,
                         testing::Values("key / 2", "key / 2 << 29", "-int(key / 2)",
                                         "float(key / 2) * 0.5", "uint2(key / 2 % 2, key / 4)",
                                         "asfloat(key / 2 << 31 | key / 4 << 23)",  // -0 is not +0
                                         "half(key / 2)", "uint64_t(key / 2) << 31",
                                         "double(key / 2) + 1e9", "uint16_t(key / 2 << 13)"));

TEST_P(Match, FindsTheLanesWithTheSameValue) {
  const std::string value = GetParam();
  const std::string body = "let peers = WaveMatch(" + value +
                           "); r = {peers.x, peers.y, peers.z, peers.w, wg::match(" + value +
                           ").rank(), 0, 0, 0};";
  const std::string feature = value.starts_with("uint16") ? "shaderInt16"
                              : value.starts_with("half") ? "shaderFloat16"
                                                          : "subgroupBallot";
  if (!device().info().has(feature)) {
    EXPECT_REFUSED(run_diverged(body), feature);
    return;
  }
  for (const auto& wave : run_diverged(body)) {
    for (const Lane& lane : wave) {
      std::array<std::uint32_t, 8> expected{};
      for (const Lane& other : wave) {
        if (other.key / 2 != lane.key / 2) continue;
        expected.at(other.lane / 32) |= 1U << other.lane % 32;
        expected[4] += other.lane < lane.lane ? 1 : 0;
      }
      ASSERT_EQ(lane.results, expected);
    }
  }
}

TEST(Waves, AppendGivesEachWaveOneRunOfSlots) {
  const auto list = zeros(51);
  const auto counter = zeros(1);
  std::set<std::uint32_t> slots;
  const auto waves = run_diverged("r[0] = wg::append(list, counters, key, key > 5);",
                                  {{"list", list.slice(0, 50)}, {"counters", counter}});
  const Words listed = list.download();
  for (const auto& wave : waves) {
    std::optional<std::uint32_t> previous;
    for (const Lane& lane : wave) {
      const std::uint32_t slot = lane.results[0];
      ASSERT_EQ(slot == none, lane.key <= 5);
      if (slot == none) continue;
      ASSERT_TRUE(slots.insert(slot).second);
      ASSERT_TRUE(!previous || slot == *previous + 1);
      ASSERT_TRUE(slot >= 50 || listed[slot] == lane.key);
      previous = slot;
    }
  }
  EXPECT_GT(slots.size(), 50U);
  EXPECT_EQ(*slots.rbegin() + 1, slots.size());
  EXPECT_EQ(counter.download()[0], slots.size());
  EXPECT_EQ(listed[50], 0U);
}

TEST(Waves, AggregatedAddsGiveEachLaneItsOwnOldValue) {
  const auto totals = zeros(3);
  const auto negated = device().allocate<std::int32_t>(3);
  const auto tallies = zeros(3);
  std::array<std::map<std::uint32_t, std::uint32_t>, 3> added_at;
  Words expected_tallies(3);
  for (const auto& wave :
       run_diverged("r[0] = wg::atomic_add(counters, key % 3, key); "
                    "wg::atomic_add(signed_counters, key % 3, -int(key));"
                    "wg::tally(list, key % 3, key > 2);",
                    {{"counters", totals}, {"signed_counters", negated}, {"list", tallies}})) {
    std::map<std::uint32_t, std::uint32_t>
        next;  // one atomic an address leaves no gap within a wave
    for (const Lane& lane : wave) {
      ASSERT_EQ(next.emplace(lane.key % 3, lane.results[0]).first->second, lane.results[0]);
      next[lane.key % 3] += lane.key;
      ASSERT_TRUE(added_at.at(lane.key % 3).emplace(lane.results[0], lane.key).second);
      expected_tallies[lane.key % 3] += lane.key > 2 ? 1 : 0;
    }
  }
  for (std::size_t address = 0; address < 3; ++address) {
    std::uint32_t total = 0;
    for (const auto& [old, value] : added_at.at(address))
      ASSERT_EQ(old, std::exchange(total, total + value));
    EXPECT_EQ(totals.download()[address], total);
    EXPECT_EQ(-negated.download()[address], static_cast<std::int32_t>(total));
  }
  EXPECT_EQ(tallies.download(), expected_tallies);
}

}  // namespace
}  // namespace wavegrid::test
