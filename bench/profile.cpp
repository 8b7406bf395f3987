// What counting costs, beside the engine alone.
#include <algorithm>
#include <chrono>
#include <cstdio>

#include <wavegrid/profiler.hpp>

#include "suites.hpp"
#include "support/fail.hpp"
#include "workloads.hpp"

namespace wavegrid::bench {
namespace {

constexpr std::size_t rounds = 15;

Job place_and_verify(const Problem& problem, const Device& device, std::string_view name) {
  Job job = problem.place(device);
  if (!job.is_right()) fail_device("{} gave a wrong result on {}", name, device.info().id);
  return job;
}

/// After a launch that brings its data back into the cache.
double time_launch(const Job& job, const Device& device) {
  job.launch();
  const auto start = std::chrono::steady_clock::now();
  job.launch();
  device.wait();
  const auto time = std::chrono::steady_clock::now() - start;
  return std::chrono::duration<double, std::milli>(time).count();
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

void compare_with_engine(const Workload& workload, std::size_t size) {
  const Problem problem = workload.make(size, 1);
  const Device engine = Device::open("cpu:nvidia");
  const Job plain_job = place_and_verify(problem, engine, workload.name);
  std::vector<double> plain;
  std::vector<double> profiled;
  const auto work = [&](Device& device) {
    const Job job = place_and_verify(problem, device, workload.name);
    // The two take turns, so that a busy spell slows both.
    for (std::size_t round = 0; round < rounds; ++round) {
      plain.push_back(time_launch(plain_job, engine));
      profiled.push_back(time_launch(job, device));
    }
  };
  const ProfileReport report = profile(work, {.sample = ProfileOptions::every_group});
  if (report.totals.requests == 0) fail_device("nothing of {} was counted", workload.name);
  std::puts(text("| {} | {} | {:.2f} | {:.2f} | {:.1f} |", workload.name, problem.shape,
                 median(plain), median(profiled), median(profiled) / median(plain))
                .c_str());
  static_cast<void>(std::fflush(stdout));
}

}  // namespace

void compare_profiler(std::size_t size, std::string_view only) {
  const std::vector<Workload> chosen = workloads(only);
  std::puts(
      "\nThe profiler as nvidia, counting every group\n"
      "\n| kernel | size | plain, ms | profiled, ms | profiled / plain |\n|---|---|---|---|---|");
  for (const Workload& workload : chosen) compare_with_engine(workload, size);
}

}  // namespace wavegrid::bench
