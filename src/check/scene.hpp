// One launch as the rules see it, and its threads, lines and memory in the user's words.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <wavegrid/finding.hpp>

#include "engine/observer.hpp"

namespace wavegrid::checker {

using engine::Cohort;
using engine::Probe;

struct Thread {
  std::uint64_t group = 0;
  std::uint32_t lane = 0;  ///< Of the whole group.
};

class Scene {
 public:
  /// `kernel` stands for the file where the module names none.
  Scene(const engine::Dispatch& launched, std::string kernel);

  const engine::Dispatch& dispatch;
  const engine::Code& code;

  struct Seat {
    std::uint64_t group = 0;
    std::uint32_t threads = 0;
    /// Its threads have parted at a barrier, so whatever else goes wrong may follow from that.
    bool has_diverged = false;
  };
  std::vector<Seat> seats;

  const Probe& probe(std::uint32_t number) const { return code.probes.all[number]; }
  Thread thread(const Cohort& cohort, std::size_t lane) const {
    return {seats[cohort.seat].group, cohort.first_lane + static_cast<std::uint32_t>(lane)};
  }
  engine::Region region(engine::Space space, std::uint32_t number) const;
  /// A number for the region's first byte that its aliases share, and that repeats from run to run.
  std::uint64_t address_of(engine::Space space, std::uint32_t number) const;
  Extent local_id(Thread thread) const;

  /// With this launch's width.
  Finding finding(Rule rule, std::string message) const;
  Location locate(std::uint32_t site, std::string note = {}) const;
  /// Adds the outermost call that led to the site, if one did.
  void add_caller(Finding& finding, std::uint32_t site) const;
  /// Such as "line 12", for a sentence in a finding.
  std::string line_text(std::uint32_t site) const;
  /// Such as "thread (3,0,0) of group (1,0,0)".
  std::string describe(Thread thread) const;
  /// The same, and such as ", wave 2, lane 1".
  std::string describe_lane(Thread thread) const;
  std::string describe_group(std::uint64_t group) const;

 private:
  std::string kernel_;
  mutable std::vector<std::uint64_t> addresses_;  // of allocations, then of bound regions
};

std::uint64_t count_of(const engine::Lanes& lanes);

/// The variable's name, or nothing.
std::string subject_of(const Probe& probe);
/// Such as "`tile[3].x`" or "shared memory", with these indices and "…" for the rest.
std::string spell(const Probe& probe, std::span<const std::int64_t> indices = {});
/// The same, for the place at this offset in its region.
std::string spell_offset(const Probe& probe, std::uint64_t offset);

}  // namespace wavegrid::checker
