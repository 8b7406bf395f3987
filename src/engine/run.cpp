#include <algorithm>
#include <thread>

#include "engine/engine.hpp"
#include "engine/meter.hpp"
#include "engine/run/schedules.hpp"
#include "support/arithmetic.hpp"

namespace wavegrid::engine {
namespace {

using std::uint64_t;

/// Less work than this is done before another thread would wake.
constexpr uint64_t steps_worth_sharing = 100'000;

/// A guess, in which each loop turns many times.
uint64_t steps_of_a_group(const Code& code) {
  uint64_t cost = 0;
  for (const Block& block : code.blocks) cost += block.cost;
  return cost * (code.group_size.volume() / chunk_lanes + 2) * (code.has_loops ? 32 : 1);
}

uint64_t threads_for(const Code& code, const Launch& launch, uint64_t steps) {
  const EngineOptions& options = launch.options;
  // These must happen in an order that can be repeated.
  if (options.seed || options.schedule != Schedule::forward || launch.observer != nullptr ||
      !code.prints.empty() || code.metering.order_matters) {
    return 1;
  }
  const uint64_t groups = launch.end_group - launch.first_group;
  if (!code.has_loops && saturating_multiply(groups, steps) < steps_worth_sharing) return 1;
  static const uint64_t cores = std::max(std::thread::hardware_concurrency(), 1U);
  return std::min(groups, options.threads != 0 ? options.threads : cores);
}

}  // namespace

void run(const Code& code, const Launch& launch, ThreadPool& pool) {
  const Dispatch dispatch(code, launch);
  const uint64_t steps = steps_of_a_group(code);
  const uint64_t threads = threads_for(code, launch, steps);
  // Groups that may wait for each other must start in order, so they are handed out singly.
  const uint64_t fair_share = (launch.end_group - launch.first_group) / (16 * threads);
  Progress progress(dispatch,
                    code.polls ? 1 : 1 + std::min(fair_share, steps_worth_sharing / steps));
  const auto guarded = [&](const auto& work) {
    try {
      work();
    } catch (...) {
      progress.fail_with(std::current_exception());
    }
  };
  const auto schedule = launch.options.schedule == Schedule::hostile ? run_hostile : run_in_order;
  if (launch.observer != nullptr) launch.observer->launch_started(dispatch);
  if (launch.meter != nullptr) launch.meter->launch_started(code);
  pool.share(
      static_cast<std::uint32_t>(threads - 1),
      [&](bool is_caller) {
        guarded([&] {
          Crew crew(progress, is_caller);
          schedule(crew, launch);
        });
      },
      [&] { guarded([&] { progress.check_for_interruption(); }); });
  if (launch.observer != nullptr) launch.observer->launch_ended();
  if (progress.failure) std::rethrow_exception(progress.failure);
  if (launch.meter != nullptr) launch.meter->launch_ended(code, launch);
}

}  // namespace wavegrid::engine
