// Counts how kernels meet the hardware. docs/profile.md explains each counter.
#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include <wavegrid/device.hpp>
#include <wavegrid/engine.hpp>
#include <wavegrid/export.hpp>
#include <wavegrid/finding.hpp>
#include <wavegrid/grid.hpp>

namespace wavegrid {

struct ProfileOptions {
  static constexpr std::uint32_t every_group = std::numeric_limits<std::uint32_t>::max();

  /// The GPU to run as: a profile's id or its file, which `@WIDTH` may follow.
  std::string profile = "nvidia";
  /// How many groups of each launch are counted, spread over its grid. 0 counts all of up to 2^22
  /// threads, and 2^20 threads of a larger launch.
  std::uint32_t sample = 0;
  /// Groups that are not counted do not run. That is quick, and leaves results incomplete.
  bool skip_uncounted = false;
  std::uint64_t max_steps = EngineOptions{}.max_steps;  ///< As in EngineOptions.
  std::function<bool()> interrupted = {};               ///< Likewise.
};

/// What waves did, on one line or in all. An instruction, a branch or a request is a whole wave's.
struct WAVEGRID_API Counters {
  std::uint64_t instructions = 0;       ///< Scalar ones, as the source has them.
  std::uint64_t lane_instructions = 0;  ///< Those, times the lanes that were active.
  std::uint64_t lane_slots = 0;         ///< Those, times the width.

  std::uint64_t branches = 0;
  std::uint64_t divergent_branches = 0;  ///< At which lanes went both ways.
  std::uint64_t skipped_blocks = 0;      ///< Sides of those branches that no lane of the wave took.

  std::uint64_t requests = 0;       ///< Loads and stores of buffers.
  std::uint64_t sectors = 0;        ///< Of 32 bytes, that those touched.
  std::uint64_t least_sectors = 0;  ///< That the same bytes could have fitted.

  std::uint64_t shared_requests = 0;  ///< Loads and stores of shared memory.
  std::uint64_t bank_passes = 0;      ///< That those took.
  std::uint64_t bank_conflicts = 0;   ///< The passes that lanes meeting in a bank added.

  std::uint64_t atomic_requests = 0;
  std::uint64_t atomics = 0;              ///< Of single lanes.
  std::uint64_t repeated_atomics = 0;     ///< Whose address an earlier lane of the request had too.
  std::uint64_t most_on_one_address = 0;  ///< Lanes, in any one request.

  /// From 0 to 1. Both are 0 where there was nothing to count.
  double active_lanes() const;
  double sectors_per_request() const;

  Counters& operator+=(const Counters& other);
};

struct ProfiledLine {
  Location location;
  Counters counters;
};

/// The launches of one kernel that had one shape.
struct ProfiledLaunch {
  std::string kernel;
  Grid grid = Groups{1};
  Extent group_size = {};
  Extent group_count = {};
  Extent last_group_size = {};  ///< Along each axis.
  std::uint32_t width = 0;
  std::uint64_t counted_groups = 0;  ///< Of each launch.
  bool counted_first = false;  ///< A sample was the first groups, as they may wait for each other.
  std::uint64_t count = 1;

  bool is_sampled() const { return counted_groups != group_count.volume(); }
};

/// A change that is worth making.
struct Advice {
  /// "atomics", "sectors", "bank-conflicts", "divergence" or "group-size".
  std::string kind;
  Location location;
  std::string subject;  ///< The buffer or the shared variable, if it is about one that has a name.
  std::string message;
  std::string fix;
  std::uint64_t wasted = 0;  ///< The atomics, sectors, passes or instructions that it could save.
};

/// Its counts are of the groups that were counted, and are not scaled to the whole grid.
struct WAVEGRID_API ProfileReport {
  std::string profile;
  std::vector<ProfiledLaunch> launches;
  Counters totals;
  std::vector<ProfiledLine> lines;  ///< Those that ran, by file and line.
  std::vector<Advice> advice;       ///< At most five, with the most waste first.
  /// The text of each file that `lines` names, as far as it can be had.
  std::map<std::string, std::vector<std::string>> files;
  std::vector<std::string> notes;

  bool is_sampled() const;

  std::string to_text(bool colour = false) const;
  std::string to_json() const;
};

/// Writes `to_text()`.
WAVEGRID_API std::ostream& operator<<(std::ostream& stream, const ProfileReport& report);

/// Calls `work` once, with a new device that runs on the CPU engine and counts every launch. `work`
/// must make its kernels and buffers on that device. What it throws is passed on.
WAVEGRID_API ProfileReport profile(const std::function<void(Device&)>& work,
                                   const ProfileOptions& options = {});

}  // namespace wavegrid
