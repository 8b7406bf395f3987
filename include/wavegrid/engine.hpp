#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

namespace wavegrid {

/// Which threads of a group share a wave. Vulkan leaves that to the device.
enum class LaneLayout {
  in_order,  ///< By their flat index, as on most GPUs.
  patches,   ///< A wave covers a 2D patch of the group, such as 8x4.
  shuffled,  ///< At random, by the seed.
};

/// The order in which groups and waves run.
enum class Schedule {
  forward,  ///< Groups from first to last on all cores, and a group's waves in lockstep.
  reverse,  ///< Groups from last to first, and between barriers one wave at a time, likewise.
  hostile,  ///< Waves of several groups take random turns, and some stall after their first atomic.
};

/// How the CPU engine runs kernels. Other devices ignore it. Its functions must not use the device.
struct EngineOptions {
  LaneLayout layout = LaneLayout::in_order;
  Schedule schedule = Schedule::forward;
  /// With a seed, a run uses one core and repeats exactly. So does any schedule but `forward`.
  std::optional<std::uint64_t> seed = {};
  std::uint32_t threads = 0;  ///< Of the host. 0 takes one a core.
  /// A launch fails when this many steps pass with no group finishing. A step is about one
  /// instruction for 16 lanes.
  std::uint64_t max_steps = 10'000'000'000;
  /// Asked every few milliseconds, on the thread that launched. True makes the launch fail.
  std::function<bool()> interrupted = {};
  /// Takes the text of each printf in a kernel. By default that goes to standard output.
  std::function<void(std::string_view)> print = {};
};

}  // namespace wavegrid
