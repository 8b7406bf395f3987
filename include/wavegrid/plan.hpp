// How a launch would meet each GPU, worked out with no run.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include <wavegrid/device.hpp>
#include <wavegrid/export.hpp>
#include <wavegrid/grid.hpp>
#include <wavegrid/source.hpp>

namespace wavegrid {

struct PlanOptions {
  /// Each is a profile's id or its file, and may end in `@WIDTH`. By default, all built-in ones.
  std::vector<std::string> profiles = {};
  std::uint32_t registers = 0;  ///< A thread's, of 32 bits, on every GPU. 0 if they are not known.
  std::optional<std::uint64_t> shared_bytes = {};  ///< A group's, in place of the kernel's.
  /// Is planned for too, after the profiles. Its driver counts the kernel's registers, for itself
  /// and for its vendor's profiles.
  const Device* device = nullptr;
};

/// How a grid's threads fill groups, and a group's fill waves. Counts stop at 2^64 - 1.
struct GridFill {
  Extent group_size;
  Extent group_count;
  Extent last_group_size;  ///< Of the last group along each axis.
  std::uint64_t groups = 0;
  std::uint64_t threads = 0;
  std::uint64_t edge_groups = 0;   ///< Those that the grid's edge cuts short.
  std::uint64_t idle_threads = 0;  ///< That they lack.
  std::uint64_t waves_per_group = 0;
  double lane_use = 0;  ///< The share of a whole group's lanes that have a thread, from 0 to 1.
  /// The same over the grid, with edge groups counted whole. An empty grid has `lane_use`.
  double grid_lane_use = 0;
};

/// How much of a kernel one compute unit holds at once.
struct Occupancy {
  enum class Bound { waves, groups, registers, shared_memory };

  std::uint32_t groups = 0;
  std::uint32_t waves = 0;
  std::uint32_t max_waves = 0;
  std::vector<Bound> bound_by;  ///< Each of these alone rules out one more group.
  /// The GPU's figures are unconfirmed, or the kernel's needs on it are not all known.
  bool is_estimate = true;

  double share() const { return max_waves == 0 ? 0 : static_cast<double>(waves) / max_waves; }
};

/// A better group size.
struct SizeSuggestion {
  enum class Kind { limit, lanes, edge, occupancy };

  Kind kind = Kind::lanes;  ///< What it is meant to mend.
  std::string problem;      ///< With the size that was planned.
  std::string reason;       ///< Why this one is better.
  GridFill fill;
  std::optional<Occupancy> occupancy;
};

struct ProfilePlan {
  enum class RegistersFrom { nowhere, option, driver };

  std::string name;   ///< Such as "amd-rdna@32", or a device's id.
  std::string title;  ///< Such as "AMD RDNA".
  std::uint32_t width = 0;
  GridFill fill;
  std::uint64_t shared_bytes = 0;
  std::uint32_t registers = 0;
  RegistersFrom registers_from = RegistersFrom::nowhere;
  std::vector<std::string> limits_broken;  ///< Why the GPU would refuse the launch.
  /// Nothing if the GPU's compute unit is unknown, or it refuses such a group.
  std::optional<Occupancy> occupancy;
  std::vector<SizeSuggestion> suggestions;
  std::vector<std::string> notes;
};

struct WAVEGRID_API Plan {
  Grid grid;
  std::string kernel = {};  ///< Its path, or empty if there is none.
  std::string entry = {};
  bool group_size_is_open = true;  ///< Whether another size needs no edit of the kernel.
  std::string warnings = {};       ///< The compiler's.
  std::vector<ProfilePlan> profiles = {};

  /// A table, and then the advice.
  std::string to_text(bool colour = false) const;
  std::string to_json() const;
};

/// Writes `to_text()`.
WAVEGRID_API std::ostream& operator<<(std::ostream& stream, const Plan& plan);

/// Plans groups of `group_size`. A limit that is broken is reported, not thrown.
WAVEGRID_API Plan plan(Grid grid, Extent group_size, const PlanOptions& options = {});

/// Plans a kernel. Where its group size is open and not given, each GPU gets what a launch would.
WAVEGRID_API Plan plan(const Source& source, Grid grid, const KernelOptions& kernel = {},
                       const PlanOptions& options = {});

}  // namespace wavegrid
