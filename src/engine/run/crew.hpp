#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/observer.hpp"
#include "engine/run/group.hpp"
#include "engine/run/progress.hpp"

namespace wavegrid::engine {

/// One host thread's groups in flight, and its watch on the budget.
class Crew {
 public:
  Crew(Progress& progress, bool is_caller);

  std::vector<std::unique_ptr<Group>> groups;

  /// Starts another group, and gives it. Null if none is left, or there is no room.
  Group* admit();
  /// Starts some more, since those in flight all wait. Returns whether it could.
  bool admit_more();
  /// Lets go of the groups that are done, and says how many those were.
  std::size_t retire();

  /// Runs a strand. Throws if the launch is interrupted, out of steps, or has failed elsewhere.
  Strand::Stop run(Group& group, std::size_t strand, const Strand::Allowance& allowance);

  /// Of observed code: whether every wave that was given a turn has been stuck for long.
  bool all_wait() const;
  bool has_stuck_waves() const { return stuck_runs_ != 0; }
  /// For when other waves become able to run.
  void forget_waits() { stuck_runs_ = 0; }
  /// For when all wait and none is stalled. Tells the observer, and starts more groups or throws.
  void end_deadlock();

 private:
  void note_wait(Group& group, std::size_t strand, Strand::Stop stop);
  void look_around(Group& group, std::size_t strand);
  [[noreturn]] void fail_out_of_steps(Group& group, std::size_t strand) const;

  Progress& progress_;
  const Launch& launch_;
  bool is_caller_;
  Tally* tally_;
  std::vector<std::unique_ptr<Group>> spare_;
  std::uint64_t next_ = 0;  // of the groups that it was handed
  std::uint64_t end_ = 0;
  std::uint64_t steps_since_look_ = 0;
  std::uint64_t fruitless_steps_ = 0;
  std::uint64_t last_heartbeat_ = 0;
  std::uint64_t stuck_runs_ = 0;  // in a row
  WaitEvent last_wait_{};
  bool holds_back_work_ = false;   // in one of those runs
  bool has_finished_one_ = false;  // since it last looked
  bool has_waited_ = false;        // since the last heartbeat
};

}  // namespace wavegrid::engine
