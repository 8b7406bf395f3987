#include "engine/run/crew.hpp"

#include <algorithm>
#include <utility>

#include "engine/meter.hpp"
#include "support/fail.hpp"

namespace wavegrid::engine {
namespace {

using std::size_t;
using std::uint64_t;

constexpr uint64_t steps_between_looks = uint64_t{1} << 20;

}  // namespace

Crew::Crew(Progress& progress, bool is_caller)
    : progress_(progress),
      launch_(progress.dispatch.launch),
      is_caller_(is_caller),
      tally_(launch_.meter != nullptr ? &launch_.meter->add_tally() : nullptr) {}

Group* Crew::admit() {
  if (!groups.empty() && progress_.room.load(std::memory_order_relaxed) <= 0) return nullptr;
  if (next_ == end_) {
    if (progress_.handed_out.load(std::memory_order_relaxed) >= progress_.group_count)
      return nullptr;
    next_ = std::min(progress_.handed_out.fetch_add(progress_.batch), progress_.group_count);
    end_ = std::min(next_ + progress_.batch, progress_.group_count);
    if (next_ == end_) return nullptr;
  }
  if (!groups.empty()) --progress_.room;
  if (spare_.empty()) {
    spare_.push_back(std::make_unique<Group>(progress_.dispatch,
                                             static_cast<std::uint32_t>(groups.size()), tally_));
  }
  groups.push_back(std::move(spare_.back()));
  spare_.pop_back();
  steps_since_look_ += progress_.dispatch.code.group_bytes / 64;  // for clearing its memory
  const uint64_t turn = next_++;
  const uint64_t place = launch_.options.schedule == Schedule::reverse
                             ? launch_.end_group - 1 - turn
                             : launch_.first_group + turn;
  groups.back()->start(launch_.sample ? launch_.sample->group_at(place) : place);
  stuck_runs_ = 0;
  return groups.back().get();
}

bool Crew::admit_more() {
  const size_t before = groups.size();
  while (groups.size() <= before + before / 8 && admit() != nullptr) {
  }
  return groups.size() > before;
}

size_t Crew::retire() {
  const size_t before = groups.size();
  for (std::unique_ptr<Group>& group : groups) {
    if (group->is_done()) spare_.push_back(std::move(group));
  }
  std::erase(groups, nullptr);
  if (before > 1)
    progress_.room += static_cast<std::int64_t>(before - std::max<size_t>(groups.size(), 1));
  return before - groups.size();
}

Strand::Stop Crew::run(Group& group, size_t strand, const Strand::Allowance& allowance) {
  const uint64_t before = group.state().steps;
  const uint64_t period = std::min(steps_between_looks, launch_.options.max_steps);
  Strand::Allowance bounded = allowance;
  bounded.steps = std::min(allowance.steps, period);
  const Strand::Stop stop = group.run(strand, bounded);
  steps_since_look_ += group.state().steps - before;
  has_finished_one_ |= group.is_done();
  has_waited_ |= stop == Strand::Stop::waiting;
  if (launch_.observer != nullptr) note_wait(group, strand, stop);
  if (steps_since_look_ >= period) look_around(group, strand);
  return stop;
}

void Crew::note_wait(Group& group, size_t strand, Strand::Stop stop) {
  const Strand& own = group[strand].strand;
  const Vigil* const vigil = own.stuck_in();
  if (vigil == nullptr) {
    stuck_runs_ = 0;
    holds_back_work_ = false;
    return;
  }
  ++stuck_runs_;
  // Waves that meet at a barrier in each turn may be idle while one of them works.
  if (stop != Strand::Stop::waiting || (vigil->has_barrier && !group.is_stuck())) return;
  holds_back_work_ |= group.is_split() && own.holds_back_work();
  last_wait_ = {WaitEvent::Kind::for_started, group.number(), vigil->site, vigil->polled};
  launch_.observer->waited(last_wait_);
}

bool Crew::all_wait() const {
  if (stuck_runs_ < 64) return false;
  uint64_t strands = 0;
  for (const std::unique_ptr<Group>& group : groups) strands += group->strand_count();
  // Turns may be given at random, and after this many hardly a wave has gone without.
  return stuck_runs_ >= 64 + 24 * strands;
}

void Crew::end_deadlock() {
  using enum WaitEvent::Kind;
  const bool some_are_left =
      next_ != end_ || progress_.handed_out < launch_.tiling.group_count.volume();
  const Probe& polled = progress_.dispatch.code.probes.all[last_wait_.polled];
  const bool others_can_answer = last_wait_.polled != 0 && polled.space != Space::shared;
  const bool goes_on = others_can_answer && admit_more();
  if (!goes_on && holds_back_work_ && last_wait_.polled != 0 &&
      !(some_are_left && others_can_answer)) {
    last_wait_.kind = for_own_lanes;
  } else {
    last_wait_.kind = some_are_left && others_can_answer ? for_unstarted : for_nothing;
  }
  launch_.observer->waited(last_wait_);
  if (!goes_on) fail_device("it was stopped, since all of its waves were in loops that cannot end");
}

void Crew::look_around(Group& group, size_t strand) {
  if (progress_.has_failed) fail_device("another thread has failed");  // its error is the one kept
  if (is_caller_) progress_.check_for_interruption();
  if (std::exchange(has_finished_one_, false)) ++progress_.heartbeat;
  fruitless_steps_ += std::exchange(steps_since_look_, 0);
  if (const uint64_t beat = progress_.heartbeat; std::exchange(last_heartbeat_, beat) != beat) {
    fruitless_steps_ = 0;
    has_waited_ = false;
  }
  if (fruitless_steps_ >= launch_.options.max_steps) fail_out_of_steps(group, strand);
}

void Crew::fail_out_of_steps(Group& group, size_t strand) const {
  const Site& site = progress_.dispatch.code.sites[group[strand].strand.loop_site()];
  const Extent id = group.state().id;
  if (launch_.observer != nullptr) {
    launch_.observer->waited(
        {WaitEvent::Kind::out_of_steps, group.number(), group[strand].strand.loop_site(), 0});
  }
  const bool is_unpromised =
      launch_.options.schedule == Schedule::hostile && !launch_.groups_keep_running;
  const char* hint = "";
  if (has_waited_ && is_unpromised) {
    hint = " It may be waiting for another group or wave, which this GPU does not promise to run.";
  } else if (has_waited_ && group.is_split() && group[strand].strand.holds_back_work()) {
    hint = " It may be waiting for a lane of its own wave, which is held until the loop ends.";
  }
  fail_device(
      "stopped after {} steps in which no group finished. Group ({},{},{}) was in {}.{} If it is "
      "only slow, raise the budget with --max-steps (in C++, EngineOptions::max_steps)",
      launch_.options.max_steps, id.x, id.y, id.z,
      site.file ? text("the loop at {}:{}", *site.file, site.line)
                : "a loop, whose line the module does not give",
      hint);
}

}  // namespace wavegrid::engine
