// Every output must equal, word for word, what the table's own tuning gives. The main suite holds
// that against the host's result.
#include <algorithm>
#include <cstdio>

#include <wavegrid/wavegrid.hpp>

#include "algorithm/tuning.hpp"
#include "runtime/state.hpp"
#include "suites.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"
#include "timing/stopwatch.hpp"

namespace wavegrid::bench {
namespace {

using algorithm::Task;
using algorithm::Tuning;
using std::uint32_t;
using WordBuffer = Buffer<uint32_t>;
using Choices = std::vector<uint32_t>;

constexpr const char* tools = R"(
RWStructuredBuffer<uint> a, b, differences;
uint hash(uint x) {
  [ForceUnroll] for (int i = 0; i < 3; ++i) x = (x ^ x >> 15) * 0x9e3779b1 + 1;
  return x ^ x >> 16;
}
// Runs of about `run` equal words, each below `range` or, with `share`, 1 as often in a hundred.
[numthreads(128, 1, 1)]
void make(uint i : SV_DispatchThreadID, uniform uint run, uniform uint range, uniform uint share) {
  let word = hash((i + (run > 1 ? hash(i / run) % run : 0)) / run);
  a[i] = share != 0 ? uint(word % 100 < share) : range != 0 ? word % range : word;
}
[numthreads(128, 1, 1)] void compare(uint i : SV_DispatchThreadID) {
  if (a[i] != b[i]) InterlockedOr(differences[0], 1);
})";

struct Knob {
  const char* name;
  void (*set)(Tuning&, uint32_t);
  Choices values;
};

struct Shape {
  uint32_t threads;
  Choices items;
};

class Sweep {
 public:
  Sweep(const Device& device, std::size_t size, std::string_view only)
      : device_(device), size_(size), only_(only), count_(device.allocate<uint32_t>(1)) {}

  WordBuffer make(uint32_t run, uint32_t range, uint32_t share = 0) const {
    auto words = device_.allocate<uint32_t>(size_);
    device_.load(Source::slang(tools), {.entry = "make"})(
        Threads{size_}, {{"a", words}, {"run", run}, {"range", range}, {"share", share}});
    return words;
  }

  WordBuffer first() const { return outputs_[0]; }
  WordBuffer second() const { return outputs_[1]; }
  const Count& count() const { return count_; }

  void time(const std::string& name, Task task, const std::vector<Shape>& shapes,
            const std::vector<Knob>& knobs, const std::function<void()>& run) const {
    const auto is_meant = [&](std::string_view word) { return name.starts_with(word); };
    if (!only_.empty() && std::ranges::none_of(split(only_, ','), is_meant)) return;
    const auto run_afresh = [&] {
      for (const WordBuffer& output : outputs_) output.fill(0xabababab);
      run();
    };
    run_afresh();
    for (std::size_t i = 0; i < 2; ++i) expected_.at(i).copy_from(outputs_.at(i));
    const auto attempt = [&](const Tuning& tuning, const std::string& change) {
      if (tuning.threads > device_.info().limits.max_group_threads) return;
      algorithm::set_tuning(task, device_, tuning);
      device_.wait();
      detail::Access::state(device_).library.clear();
      const double time = median_time(run);
      run_afresh();
      if (differ()) fail_device("{} gave a wrong result with {}", name, change);
      std::puts(text("| {} | {} | {:.4f} | {} |", name, change, time, registers()).c_str());
      static_cast<void>(std::fflush(stdout));
      algorithm::set_tuning(task, device_, std::nullopt);
    };
    const Tuning usual = algorithm::tuning_for(task, device_, size_);
    for (const auto& [threads, choices] : shapes) {
      for (const uint32_t items : choices) {
        Tuning tuning = usual;
        tuning.threads = threads;
        tuning.items = items;
        for (const uint32_t most : register_limits()) {
          tuning.max_registers = most;
          attempt(tuning,
                  text("{} x {}{}", threads, items, most != 0 ? text(" within {}", most) : ""));
        }
      }
    }
    for (const Knob& knob : knobs) {
      for (const uint32_t value : knob.values) {
        Tuning tuning = usual;
        knob.set(tuning, value);
        attempt(tuning, text("{} {}", knob.name, value));
      }
    }
  }

 private:
  Choices register_limits() const {
    return device_.info().id.starts_with("cuda") ? Choices{0, 32, 40, 64, 80} : Choices{0};
  }

  double median_time(const std::function<void()>& run) const {
    std::vector<double> times;
    double spent = 0;
    while (times.size() < 9 || (spent < 30 && times.size() < 200)) {
      spent += times.emplace_back(stopwatch_.milliseconds(run));
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
  }

  bool differ() const {
    const Kernel compare = device_.load(Source::slang(tools), {.entry = "compare"});
    const auto differences = device_.allocate<uint32_t>(1);
    for (std::size_t i = 0; i < 2; ++i) {
      compare(Threads{size_},
              {{"a", outputs_.at(i)}, {"b", expected_.at(i)}, {"differences", differences}});
    }
    return differences.download().front() != 0;
  }

  /// Of each kernel that has run, where the driver tells.
  std::string registers() const {
    std::vector<std::string> all;
    for (const auto& [key, kernel] : detail::Access::state(device_).library) {
      if (!key.starts_with("groups_for"))
        all.push_back(std::to_string(kernel.pipeline().registers));
    }
    return join(all);
  }

  Device device_;
  Stopwatch stopwatch_{device_};
  std::size_t size_;
  std::string_view only_;
  Count count_;
  std::array<WordBuffer, 2> outputs_{device_.allocate<uint32_t>(size_),
                                     device_.allocate<uint32_t>(size_)};
  std::array<WordBuffer, 2> expected_{device_.allocate<uint32_t>(size_),
                                      device_.allocate<uint32_t>(size_)};
};

#define KNOB(member, ...)                                                     \
  Knob {                                                                      \
    #member, [](Tuning& tuning, uint32_t value) { tuning.member = value; }, { \
      __VA_ARGS__                                                             \
    }                                                                         \
  }

}  // namespace

void sweep_tunings(const Device& device, std::size_t size, std::string_view only) {
  std::puts(text("\n| {} uint32 | tuning | ms | registers |\n|---|---|---|---|", size).c_str());
  const Sweep sweep(device, size, only);
  const WordBuffer words = sweep.make(1, 0);
  const WordBuffer first = sweep.first();
  const WordBuffer second = sweep.second();
  const Count& count = sweep.count();
  const std::vector<Shape> rows{
      {128, {32}}, {256, {8, 16, 24, 32}}, {384, {20, 28}}, {512, {12, 16, 20}}};
  const std::vector<Shape> quads{
      {256, {2, 4, 6, 8}}, {384, {4, 6}}, {512, {3, 4, 5, 6, 8}}, {1024, {2, 4, 8}}};
  const std::vector<Shape> sorts{
      {256, {16, 32, 38}}, {288, {33}}, {320, {29}}, {384, {22}}, {512, {15}}};

  sweep.time("reduce", Task::reduce, quads, {KNOB(max_groups, 1056, 2112, 32768)},
             [&] { reduce_into(words, Op::sum, first); });
  sweep.time("scan", Task::scan, quads, {},
             [&] { scan_into(words, Op::sum, first, {.exclusive = true}); });
  sweep.time("compact", Task::compact, rows, {},
             [&] { compact_into(words, less(1U << 31), first, count); });
  const WordBuffer flags = sweep.make(1, 0, 1);
  sweep.time("flags", Task::compact_by_flags, rows, {},
             [&] { compact_into(words, flags, first, count); });
  sweep.time("partition", Task::partition, rows, {},
             [&] { partition_into(words, less(1U << 31), first, second, count); });
  for (const uint32_t run : {4U, 500U}) {
    const WordBuffer keys = sweep.make(run, 0);
    sweep.time(text("unique {}", run), Task::unique, rows, {},
               [&] { unique_into(keys, first, count); });
    sweep.time(text("lengths {}", run), Task::run_lengths, rows, {},
               [&] { run_length_encode_into(keys, {first, second}, count); });
    sweep.time(text("by_key {}", run), Task::reduce_by_key, quads,
               {KNOB(stage_bytes, 10240, 32768)},
               [&] { reduce_by_key_into({keys, words}, Op::sum, {first, second}, count); });
  }
  const std::vector<Knob> ranking{KNOB(reach, 1, 4), KNOB(guesses, 0)};
  sweep.time("sort_keys", Task::sort_keys, sorts, ranking, [&] { sort_into(words, first); });
  sweep.time("sort_pairs", Task::sort_pairs, sorts, ranking,
             [&] { sort_pairs_into({words, flags}, {first, second}); });
  sweep.time("sort_count", Task::sort_count, {{256, {2, 4}}, {512, {1, 2, 4}}, {1024, {2}}},
             {KNOB(max_groups, 528, 4224)}, [&] { sort_into(words, first); });
  for (const uint32_t bins : {16U, 256U, 65536U}) {
    if (bins > size) continue;
    const WordBuffer keys = sweep.make(1, bins);
    sweep.time(text("histogram {}", bins), Task::histogram, {{512, {2, 4}}, {1024, {2, 4}}},
               {KNOB(max_copies, 4, 32), KNOB(max_windows, 0), KNOB(keys_per_bin, 1, 32),
                KNOB(max_groups, 16384)},
               [&] { histogram_into(keys, first.slice(0, bins)); });
    sweep.time(
        text("scatter {}", bins), Task::scatter, {{256, {2, 4}}, {512, {2, 4}}},
        {KNOB(cache_slots, 0, 256, 2048, 4096), KNOB(gathers, 0, 1), KNOB(max_groups, 528, 4224)},
        [&] { scatter_add(first, keys, words); });
  }
}

}  // namespace wavegrid::bench
