#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "engine/run/dispatch.hpp"
#include "engine/run/strand.hpp"

namespace wavegrid::engine {

/// The memory and the waves of one group in flight. It is used again for the next.
class Group {
 public:
  /// A strand, and what keeps it from running.
  struct Wave {
    Wave(GroupState& group, std::uint32_t lanes) : strand(group, lanes) {}

    Strand strand;
    bool is_at_barrier = false;

    bool can_run() const { return !strand.is_done() && !is_at_barrier; }
  };

  Group(const Dispatch& dispatch, std::uint32_t seat, Tally* tally);
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;

  /// Groups are numbered with x fastest. All waves start as one strand.
  void start(std::uint64_t number);
  /// Gives each wave a strand of its own, for the rest of this group.
  void split();

  std::size_t strand_count() const { return is_split_ ? wave_count() : 1; }
  Wave& operator[](std::size_t strand) { return is_split_ ? waves_[strand] : whole_; }
  bool is_split() const { return is_split_; }
  bool is_done() const { return live_ == 0; }
  std::uint64_t number() const { return number_; }
  /// Whether every strand that has not ended is stuck in a loop.
  bool is_stuck();
  const GroupState& state() const { return state_; }

  /// Runs one strand until it stops. The last to reach a barrier, or to end, frees those at one.
  Strand::Stop run(std::size_t strand, Strand::Allowance allowance);

 private:
  std::size_t wave_count() const;

  const Dispatch& dispatch_;
  GroupState state_;
  Storage shared_;
  Storage privates_;
  std::vector<Region> shared_regions_;
  Wave whole_;
  std::deque<Wave> waves_;
  std::uint64_t number_ = 0;
  bool is_split_ = false;
  std::size_t live_ = 0;
  std::size_t at_barrier_ = 0;
};

}  // namespace wavegrid::engine
