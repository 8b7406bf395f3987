// Every algorithm with a look-back gets past a group that stalls, and is right after that.
#include "algorithm/tuning.hpp"
#include "backend/cpu/cpu_backend.hpp"
#include "engine/fixture.hpp"
#include "engine/identity.hpp"
#include "engine/observer.hpp"
#include "runtime/state.hpp"

namespace wavegrid::test {
namespace {

using std::uint32_t;

/// These kernels' one atomic maximum is on `scratch[fallback_word]`.
struct Fallbacks : engine::Observer {
  void accessed(const engine::Cohort&, const engine::AccessEvent& event) override {
    count += event.access.combine == engine::Combine::umax;
  }
  std::size_t count = 0;
};

/// Groups that end in a partial wave, and tiles that a recount's rows of lanes do not divide.
void tune_raggedly(const Device& device) {
  using enum algorithm::Task;
  for (const auto task : {compact, partition, unique, run_lengths, reduce_by_key, scan})
    set_tuning(task, device, algorithm::Tuning{.threads = 75, .items = 7, .max_spins = 2});
  set_tuning(sort_pairs, device, algorithm::Tuning{.threads = 96, .items = 7});
}

class LookBack : public testing::TestWithParam<const char*> {
 protected:
  static void expect_fallback(const std::function<bool(const Device&)>& is_right) {
    const auto falls_back = [&](Schedule schedule, bool is_ragged) {
      const auto observer = std::make_shared<Fallbacks>();
      const Device device = detail::Access::make_device(
          cpu::open(engine::describe(GetParam()), {.schedule = schedule}, {observer}));
      if (is_ragged) tune_raggedly(device);
      EXPECT_TRUE(is_right(device)) << (is_ragged ? "in ragged tiles" : "in the table's tiles");
      return observer->count != 0;
    };
    EXPECT_FALSE(falls_back(Schedule::forward, false));
    EXPECT_TRUE(falls_back(Schedule::hostile, false));
    EXPECT_TRUE(falls_back(Schedule::hostile, true));
  }

  /// Four of the largest tiles, and part of a fifth.
  static constexpr std::size_t size = 17'001;
  const Words values = random_words(size, 100);
};

INSTANTIATE_TEST_SUITE_P(Primitives, LookBack,
                         testing::Values("cpu:4", "cpu:8", "cpu:16", "cpu:32", "cpu:64", "cpu:128",
                                         "cpu:apple", "cpu:nvidia", "cpu:vulkan-minimum"));

TEST_P(LookBack, OfCompact) {
  expect_fallback([&](const Device& device) {
    return compact(device.upload(values), less(30)).download() == below(values, 30);
  });
}

TEST_P(LookBack, OfPartition) {
  Words others = values;
  std::erase_if(others, [](uint32_t value) { return value < 30; });
  expect_fallback([&](const Device& device) {
    const auto [kept, rest] = partition(device.upload(values), less(30));
    return kept.download() == below(values, 30) && rest.download() == others;
  });
}

TEST_P(LookBack, OfRuns) {
  // Short runs, and then one that spans tiles.
  Words keys = random_words(size, 2);
  std::fill(keys.begin() + 1500, keys.begin() + 6000, 7);
  Words heads;
  Words lengths;
  Words sums;
  for (std::size_t i = 0; i < size; ++i) {
    if (i == 0 || keys[i] != keys[i - 1]) {
      heads.push_back(keys[i]);
      lengths.push_back(0);
      sums.push_back(0);
    }
    ++lengths.back();
    sums.back() += values[i];
  }
  expect_fallback(
      [&](const Device& device) { return unique(device.upload(keys)).download() == heads; });
  expect_fallback([&](const Device& device) {
    const auto runs = run_length_encode(device.upload(keys));
    return runs.keys.download() == heads && runs.values.download() == lengths;
  });
  expect_fallback([&](const Device& device) {
    const auto runs = reduce_by_key(device.upload(keys), device.upload(values));
    return runs.keys.download() == heads && runs.values.download() == sums;
  });
}

TEST_P(LookBack, OfScan) {
  Words sums(size);
  std::inclusive_scan(values.begin(), values.end(), sums.begin());
  expect_fallback(
      [&](const Device& device) { return scan(device.upload(values)).download() == sums; });
}

TEST_P(LookBack, OfAScanThatDoesNotCommute) {
  using Line = std::array<uint32_t, 2>;  // x goes to x * line[0] + line[1]
  std::vector<Line> lines;
  for (const uint32_t value : values) lines.push_back({value | 1, value});
  std::vector<Line> composed(size);
  std::partial_sum(lines.begin(), lines.end(), composed.begin(),
                   [](Line a, Line b) { return Line{a[0] * b[0], a[1] * b[0] + b[1]}; });
  const CustomOp then{"T(a.x * b.x, a.y * b.x + b.y)", "T(1, 0)", "typealias T = uint2;"};
  expect_fallback([&](const Device& device) {
    return scan(device.upload(lines), then).download() == composed;
  });
}

TEST_P(LookBack, OfSort) {
  // Two passes, since an odd launch reads the states otherwise.
  const Words keys = random_words(size, 1000);
  Words order = iota(size);
  std::ranges::stable_sort(order, {}, [&](uint32_t i) { return keys[i]; });
  expect_fallback([&](const Device& device) {
    // NVIDIA's patience outlasts a stall.
    algorithm::Tuning tuning = tuning_for(algorithm::Task::sort_pairs, device, size);
    tuning.max_spins = algorithm::Tuning().max_spins;
    set_tuning(algorithm::Task::sort_pairs, device, tuning);
    return argsort(device.upload(keys), {.end_bit = 10}).download() == order;
  });
}

}  // namespace
}  // namespace wavegrid::test
