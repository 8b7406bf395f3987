// One dispatch under the checker, in a program or alone.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <string>

#include "check/checker.hpp"
#include "watch/portrait.hpp"
#include "watch/watcher.hpp"

namespace wavegrid::watch {

/// How a program came to a dispatch.
struct Occasion {
  Names names;
  std::uint64_t number = 0;  ///< From 1, on its device.
  std::string profile;       ///< Empty for no GPU in particular.
};

struct Examination {
  /// It counts no launch if the checker could not take this one, which then has not run.
  checker::Observations seen;
  std::exception_ptr failure;  ///< What the engine threw.
};

/// The budget of steps that gives a group as much time as `max_steps` does in order.
std::uint64_t steps_under(Schedule schedule, std::uint64_t max_steps);

/// Runs a launch that has no observer yet.
Examination examine(const Kernel& kernel, const Portrait& portrait, const Names& names,
                    engine::Launch launch, const std::shared_ptr<checker::Arena>& arena,
                    engine::ThreadPool& pool);

/// For Observations::lost_count. `kernel` is its name as a sentence has it.
std::string lost_count_note(const std::string& kernel);

/// What findings call the kernel.
std::string title_of(const Portrait& portrait, const Names& names);

/// Names the kernel and its constants, and the dispatch if there is a launch, in notes and as data.
void add_context(Finding& finding, const Kernel& kernel, const Portrait& portrait,
                 const Occasion& occasion, const engine::Launch* launch);

}  // namespace wavegrid::watch
