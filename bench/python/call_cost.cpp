// The C++ side of bench.py. `wavegrid-call-cost DEVICE add.slang CALLS ROUNDS` prints the host's
// microseconds for a launch, and for one that allocates its output first.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <exception>
#include <functional>
#include <string>
#include <vector>

#include <wavegrid/wavegrid.hpp>

namespace {

namespace wg = wavegrid;

double median_microseconds(const wg::Device& device, int calls, int rounds,
                           const std::function<void()>& call) {
  std::vector<double> times;
  for (int round = 0; round < rounds; ++round) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; ++i) call();
    const std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - start;
    times.push_back(took.count() / calls);
    device.wait();
  }
  std::ranges::sort(times);
  return times.at(times.size() / 2);
}

bool run(const std::vector<std::string>& words) {
  constexpr std::size_t count = 64;
  const wg::Device device = wg::Device::open(words.at(0));
  const wg::Kernel add = device.load(words.at(1));
  const auto ones = device.upload(std::vector<float>(count, 1));
  auto sum = device.allocate<float>(count);
  const auto launch = [&] {
    add(wg::Threads{count}, {{"a", ones}, {"b", ones}, {"sum", sum}, {"scale", 2.0}});
  };
  const int calls = std::stoi(words.at(2));
  const int rounds = std::stoi(words.at(3));
  const double in_place = median_microseconds(device, calls, rounds, launch);
  const double allocating = median_microseconds(device, calls, rounds, [&] {
    sum = device.allocate<float>(count, {.zeroed = false});
    launch();
  });
  std::printf("%f %f\n", in_place, allocating);
  return sum.download() == std::vector<float>(count, 3);
}

}  // namespace

int main(int count, char** words) try {
  return run({words + 1, words + count}) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
