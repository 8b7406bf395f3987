// A sort that wrongly guesses the order of its atomics notices, votes again, and is right.
#include "algorithm/launch.hpp"
#include "backend/cpu/cpu_backend.hpp"
#include "engine/fixture.hpp"
#include "engine/identity.hpp"
#include "engine/observer.hpp"
#include "runtime/state.hpp"

namespace wavegrid::test {
namespace {

using std::uint32_t;

struct Revotes : engine::Observer {
  void accessed(const engine::Cohort& cohort, const engine::AccessEvent& event) override {
    if (event.access.space != engine::Space::bound || event.access.combine != engine::Combine::add)
      return;
    cohort.lanes.for_each([&](std::size_t lane) {
      const uint32_t byte = event.offsets.get<uint32_t>(lane) + event.access.offset;
      count += byte == 4 * algorithm::revote_word;
    });
  }
  std::size_t count = 0;
};

/// At width 4 the lanes that share counters span several waves, which a schedule can reorder.
void expect_revote(algorithm::Task task, const std::function<bool(const Device&)>& is_right) {
  const auto revotes = [&](Schedule schedule) {
    const auto observer = std::make_shared<Revotes>();
    const Device device = detail::Access::make_device(
        cpu::open(engine::describe("cpu:4"), {.schedule = schedule}, {observer}));
    set_tuning(task, device, algorithm::Tuning{.guesses = true});
    EXPECT_TRUE(is_right(device));
    return observer->count;
  };
  EXPECT_EQ(revotes(Schedule::forward), 0U);
  EXPECT_GT(revotes(Schedule::hostile), 0U);
}

/// Two tiles, and part of a third.
constexpr std::size_t size = 2501;

TEST(Revote, OfKeys) {
  const Words keys = random_words(size, ~0U);
  Words sorted = keys;
  std::ranges::sort(sorted);
  expect_revote(algorithm::Task::sort_keys, [&](const Device& device) {
    return sort(device.upload(keys)).download() == sorted;
  });
}

TEST(Revote, OfPairs) {
  const Words keys = random_words(size, 1000);
  Words order = iota(size);
  std::ranges::stable_sort(order, {}, [&](uint32_t i) { return keys[i]; });
  expect_revote(algorithm::Task::sort_pairs, [&](const Device& device) {
    const auto pairs = sort(device.upload(keys), device.upload(iota(size)));
    return pairs.values.download() == order && std::ranges::is_sorted(pairs.keys.download());
  });
}

}  // namespace
}  // namespace wavegrid::test
