// How close `tune`'s pick comes to the best of an exhaustive search.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>

#include <wavegrid/tune.hpp>

#include "suites.hpp"
#include "support/fail.hpp"
#include "timing/stopwatch.hpp"

namespace wavegrid::bench {
namespace {

using std::uint32_t;

constexpr const char* kernels = R"(
StructuredBuffer<uint> input;
RWStructuredBuffer<uint> output;
uniform uint side;
[vk::constant_id(0)] const uint size_x = 16;
[vk::constant_id(1)] const uint size_y = 16;
[vk::constant_id(2)] const uint batch = 1;

[numthreads(size_x, size_y, 1)] void transpose(uint2 at : SV_DispatchThreadID) {
  output[at.x * side + at.y] = input[at.y * side + at.x];
}

[numthreads(size_x, size_y, 1)] void mandelbrot(uint2 at : SV_DispatchThreadID) {
  let c = int2(at * 12288 / side) - int2(8192, 6144);  // 4096 is 1
  var z = c;
  uint steps = 0;
  for (; steps < 500 && all(abs(z) < 8192); ++steps) {
    z = int2(z.x * z.x - z.y * z.y >> 12, z.x * z.y >> 11) + c;
  }
  output[at.y * side + at.x] = steps;
}

[numthreads(size_x, 1, 1)] void pairs(uint id : SV_DispatchThreadID) {
  let own = input[id % 1021];
  uint sum = 0;
  [loop] for (uint first = 0; first < side / 4; first += batch) {
    [unroll] for (uint i = 0; i < batch; ++i) sum += min(own ^ input[first + i], own);
  }
  output[id] = sum;
})";

struct Job {
  const char* entry;
  Threads grid;
  std::vector<ConstantChoices> constants;
  std::function<uint32_t(uint32_t)> expected;  // by index
};

uint32_t mandelbrot_steps(uint32_t x, uint32_t y, uint32_t side) {
  const int real = static_cast<int>(x * 12288 / side) - 8192;
  const int imaginary = static_cast<int>(y * 12288 / side) - 6144;
  uint32_t steps = 0;
  for (int a = real, b = imaginary; steps < 500 && std::abs(a) < 8192 && std::abs(b) < 8192;
       ++steps) {
    const int next = ((a * a - b * b) >> 12) + real;
    b = (a * b >> 11) + imaginary;
    a = next;
  }
  return steps;
}

std::string label_of(const TuneVariant& variant) {
  std::string label = to_string(variant.group_size);
  for (const auto& [name, value] : variant.constants)
    label += text(", {} {}", name, value.value_or(0).to_string());
  return label;
}

void compare(const Device& device, const Job& job, const Buffer<uint32_t>& input, uint32_t side) {
  const Source source = Source::slang(kernels);
  const auto output = device.allocate<uint32_t>(job.grid.count.volume());
  const Arguments arguments{{"input", input}, {"output", output}, {"side", side}};
  TuneOptions options{
      .kernel = {.entry = job.entry}, .constants = job.constants, .remember = false};
  const auto start = std::chrono::steady_clock::now();
  const TuneReport quick = tune(device, source, job.grid, arguments, options);
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  options.exhaustive = true;
  const TuneReport full = tune(device, source, job.grid, arguments, options);

  // The three are timed anew, so that neither search gains by its luck.
  const std::array variants{quick.by_default(), quick.best(), full.best()};
  Words expected(output.size());
  for (uint32_t i = 0; i < expected.size(); ++i) expected[i] = job.expected(i);
  std::vector<Kernel> loaded;
  for (const TuneVariant& one : variants) {
    loaded.push_back(device.load(source, {.entry = job.entry,
                                          .constants = one.constants,
                                          .group_size = one.group_size,
                                          .width = one.width}));
    output.fill(0xabababab);
    loaded.back()(job.grid, arguments);
    if (output.download() != expected)
      fail_device("{} gave a wrong result as {}", job.entry, label_of(one));
  }
  const Stopwatch stopwatch(device);
  std::array<std::vector<double>, 3> times;
  for (std::size_t run = 0; run < std::size_t{3} * 201; ++run)
    times.at(run % 3).push_back(
        stopwatch.milliseconds([&] { loaded[run % 3](job.grid, arguments); }));
  std::array<double, 3> median{};
  std::string row = text("| {} |", job.entry);
  for (std::size_t i = 0; i < 3; ++i) {
    std::ranges::sort(times.at(i));
    median.at(i) = times.at(i)[times.at(i).size() / 2];
    row += text(" {:.4f} ({}) |", median.at(i), label_of(variants.at(i)));
  }
  std::puts(text("{} {:.3f} | {:.2f} | {} of {}, in {:.1f} s |", row, median[1] / median[2],
                 median[0] / median[1], quick.variants.size(), full.variants.size(), took.count())
                .c_str());
}

}  // namespace

void compare_tuning(const Device& device, std::size_t size) {
  uint32_t side = 32;
  while (std::size_t{4} * side * side <= size) side *= 2;
  Words words(std::size_t{side} * side);
  for (uint32_t i = 0; i < words.size(); ++i) words[i] = (i ^ i >> 7) * 0x9e3779b1;
  Words sums(1021);
  for (uint32_t i = 0; i < sums.size(); ++i) {
    for (uint32_t other = 0; other < side / 4; ++other)
      sums[i] += std::min(words[i] ^ words[other], words[i]);
  }
  const uint32_t half = side / 2;
  std::puts(
      "\n| kernel | default, ms | pick, ms | exhaustive search, ms | pick / exhaustive | default / "
      "pick | variants tried |\n|---|---|---|---|---|---|---|");
  const auto input = device.upload(words);
  compare(device,
          {"transpose",
           Threads{side, side},
           {},
           [&](uint32_t i) { return words[i % side * side + i / side]; }},
          input, side);
  compare(device,
          {"mandelbrot",
           Threads{half, half},
           {},
           [&](uint32_t i) { return mandelbrot_steps(i % half, i / half, half); }},
          input, half);
  compare(device,
          {"pairs",
           Threads{words.size() / 32},
           {{"batch", {2, 4, 8}}},
           [&](uint32_t i) { return sums[i % 1021]; }},
          input, side);
}

}  // namespace wavegrid::bench
