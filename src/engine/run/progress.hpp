// What the host threads of one launch share: which groups are left, and whether to give up.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <memory>
#include <vector>

#include "engine/run/group.hpp"

namespace wavegrid::engine {

struct Progress {
  /// `batch` groups are handed out at once.
  Progress(const Dispatch& dispatch, std::uint64_t batch);

  /// Keeps the first failure, and stops the other threads.
  void fail_with(std::exception_ptr error);
  /// For the thread that launched. Throws if it is to stop.
  void check_for_interruption() const;

  const Dispatch& dispatch;
  const std::uint64_t group_count;
  const std::uint64_t batch;
  std::atomic<bool> has_failed = false;
  std::exception_ptr failure;
  alignas(64) std::atomic<std::uint64_t> handed_out = 0;
  /// Goes up when some thread has finished a group since it last looked.
  std::atomic<std::uint64_t> heartbeat = 0;
  /// How many more groups may be started while others are in flight.
  std::atomic<std::int64_t> room;
};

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

 private:
  void look_around(Group& group, std::size_t strand);
  [[noreturn]] void fail_out_of_steps(Group& group, std::size_t strand) const;

  Progress& progress_;
  const Launch& launch_;
  bool is_caller_;
  std::vector<std::unique_ptr<Group>> spare_;
  std::uint64_t next_ = 0;  // of the groups that it was handed
  std::uint64_t end_ = 0;
  std::uint64_t steps_since_look_ = 0;
  std::uint64_t fruitless_steps_ = 0;
  std::uint64_t last_heartbeat_ = 0;
  bool has_finished_one_ = false;  // since it last looked
  bool has_waited_ = false;        // since the last heartbeat
};

}  // namespace wavegrid::engine
