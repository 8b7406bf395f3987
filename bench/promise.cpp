// What the promise of a group's size is worth to a kernel that wants many registers.
#include <array>
#include <cstdio>

#include <wavegrid/wavegrid.hpp>

#include "suites.hpp"
#include "support/fail.hpp"
#include "timing/stopwatch.hpp"

namespace wavegrid::bench {
namespace {

constexpr const char* stirring_kernel = R"(
StructuredBuffer<uint> seeds;
RWStructuredBuffer<uint> results;
[numthreads(128, 1, 1)] void main(uint id : SV_DispatchThreadID, uniform uint rounds) {
  uint state[WORDS];
  [ForceUnroll] for (int i = 0; i < WORDS; ++i) state[i] = seeds[id] * (2 * i + 1) + i;
  for (uint round = 0; round < rounds; ++round) {
    [ForceUnroll] for (int i = 0; i < WORDS; ++i)
      state[i] = state[i] * 0x9e3779b1 + (state[(i + 1) % WORDS] ^ state[(i + 37) % WORDS] >> 7);
  }
  uint sum = 0;
  [ForceUnroll] for (int i = 0; i < WORDS; ++i) sum += state[i];
  results[id] = sum;
})";
constexpr std::uint32_t state_words = 120;
constexpr std::uint32_t rounds = 32;
constexpr std::uint32_t threads = 1 << 20;
constexpr std::uint32_t distinct_seeds = 1021;

std::uint32_t stir(std::uint32_t seed) {
  std::array<std::uint32_t, state_words> state{};
  for (std::uint32_t i = 0; i < state_words; ++i) state[i] = seed * (2 * i + 1) + i;
  for (std::uint32_t round = 0; round < rounds; ++round) {
    for (std::uint32_t i = 0; i < state_words; ++i) {
      state[i] = state[i] * 0x9e3779b1 +
                 (state[(i + 1) % state_words] ^ state[(i + 37) % state_words] >> 7);
    }
  }
  std::uint32_t sum = 0;
  for (const std::uint32_t word : state) sum += word;
  return sum;
}

}  // namespace

void compare_promises(std::span<const Device> devices) {
  Words seeds(threads);
  Words expected(threads);
  for (std::uint32_t i = 0; i < threads; ++i) {
    seeds[i] = i % distinct_seeds;
    expected[i] = i < distinct_seeds ? stir(i) : expected[seeds[i]];
  }
  std::puts(text("\n| {} live words, groups of 128 | promise | ms | registers | spilled bytes |\n"
                 "|---|---|---|---|---|",
                 state_words)
                .c_str());
  for (const Device& device : devices) {
    const Stopwatch stopwatch(device, true);
    const auto input = device.upload(seeds);
    for (const std::uint32_t promise : {128U, 1024U}) {
      const Kernel kernel = device.load(
          Source::slang(stirring_kernel),
          {.defines = {{"WORDS", std::to_string(state_words)}}, .max_group_threads = promise});
      const auto results = device.allocate<std::uint32_t>(threads);
      const Groups grid{threads / 128};
      const double time = median_of_runs([&] {
        return stopwatch.milliseconds(
            [&] { kernel(grid, {{"seeds", input}, {"results", results}, {"rounds", rounds}}); });
      });
      if (results.download() != expected)
        fail_device("a wrong result on {} with a promise of {}", device.info().id, promise);
      const PipelineInfo pipeline = kernel.pipeline(grid);
      std::puts(text("| {} | {} | {:.4f} | {} | {} |", device.info().id, promise, time,
                     pipeline.registers,
                     pipeline.spilled_bytes ? std::to_string(*pipeline.spilled_bytes) : "")
                    .c_str());
    }
  }
}

}  // namespace wavegrid::bench
