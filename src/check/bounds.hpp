// The rule `out-of-bounds`.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "check/findings.hpp"
#include "check/leeway.hpp"
#include "check/scene.hpp"

namespace wavegrid::checker {

class Bounds {
 public:
  /// What a slot's leeway makes legal is only a warning. Slots past the list have none.
  Bounds(const Scene& scene, const std::vector<Leeway>& leeways);

  void faulted(const Cohort& cohort, std::uint32_t probe, const engine::Details& details);
  /// What this load gave when it was out of bounds has been used.
  void used(std::uint32_t load, const Location& use);
  void report(Findings& findings);

 private:
  struct Fault {
    Finding finding;
    bool may_be_ragged = false;  ///< So far, only threads of last groups have gone past the end.
    bool has_last_thread = false;
    bool is_legal = false;
    bool is_discarded = false;  ///< Legal without robust access.
  };

  Fault describe(Thread thread, std::uint32_t number, const std::array<std::uint32_t, 5>& at) const;
  void note_position(Fault& fault, const Cohort& cohort) const;
  /// The first of the lanes that no leeway excuses.
  std::optional<std::size_t> first_at_fault(const Cohort& cohort, std::uint32_t probe,
                                            engine::Column regions) const;

  const Scene& scene_;
  std::vector<Leeway> leeways_;            // by descriptor, or empty if none has any
  std::map<std::uint32_t, Fault> faults_;  // by probe
  bool has_used_one_ = false;
};

}  // namespace wavegrid::checker
