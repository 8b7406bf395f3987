// One call of the user's work, on a device of its own.
#pragma once

#include <cfenv>
#include <exception>
#include <functional>
#include <set>

#include "analysis/download.hpp"
#include "analysis/limits.hpp"

namespace wavegrid::analysis {

struct Configuration {
  DeviceInfo device;
  LaneLayout layout = LaneLayout::in_order;
  Schedule schedule = Schedule::forward;
  bool samples = false;         ///< As in cpu::Observation.
  int rounding = FE_TONEAREST;  ///< Of floats, in launches.
  bool surveys = false;         ///< Asks whether other GPUs would take its kernels.
  bool has_leftovers = false;   ///< Buffers that are not cleared hold other bytes than zeros.
  /// The line that last wrote this byte of this download is wanted.
  std::optional<std::pair<Download::Key, checker::Spot>> traced = {};
};

/// A kernel that uses waves, as it was launched.
struct WaveUse {
  std::uint64_t group_threads = 0;
  std::uint64_t last_group_threads = 0;
  bool has_shared_memory = false;

  auto operator<=>(const WaveUse&) const = default;
};

struct Outcome {
  checker::Observations seen;
  std::vector<Download> downloads;
  std::optional<Location> writer;  ///< Of what was traced.
  std::set<std::uint32_t> widths;  ///< That launches ran at.
  std::set<WaveUse> wave_uses;
  std::set<std::string> hints;
  std::string kernel;               ///< The last that was loaded or launched.
  std::uint64_t unset_buffers = 0;  ///< That were neither cleared nor at once uploaded to.
  bool used_device = false;
  bool is_all_pinned = true;
  bool has_tall_groups = false;  ///< Among `wave_uses`.

  /// What the work threw.
  std::exception_ptr failure;
  bool is_refusal = false;  ///< That was the device's refusal of a kernel.

  const Download* find(const Download::Key& key) const;
};

/// What all runs of one check have in common.
struct Bench {
  const std::function<void(Device&)>& work;
  const CheckOptions& options;
  std::shared_ptr<checker::Arena> arena;
  /// Called now and then with the threads that the run has started.
  std::function<void(std::uint64_t)> tick = {};
  Sources sources = {};
  Refusals refusals = {};
};

Outcome run_once(Bench& bench, const Configuration& configuration);

}  // namespace wavegrid::analysis
