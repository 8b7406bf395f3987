#include "engine/run/progress.hpp"

#include <algorithm>
#include <utility>

#include "support/fail.hpp"

namespace wavegrid::engine {
namespace {

using std::size_t;
using std::uint64_t;

// An H100 holds 132 x 32 groups at most.
constexpr uint64_t max_groups_in_flight = 4224;
constexpr uint64_t max_bytes_in_flight = uint64_t{1} << 30;
constexpr uint64_t steps_between_looks = uint64_t{1} << 20;

std::int64_t room_for(const Code& code) {
  // A group that is split has its registers again for each wave, and a table of them.
  const uint64_t waves = code.group_size.volume() / code.width + 1;
  const uint64_t columns = code.registers.size() + code.constants.size();
  const uint64_t bytes = 2 * code.group_bytes + waves * (64 * columns + 1024);
  return static_cast<std::int64_t>(
      std::clamp<uint64_t>(max_bytes_in_flight / bytes, 1, max_groups_in_flight));
}

}  // namespace

Progress::Progress(const Dispatch& shared, uint64_t groups_at_once)
    : dispatch(shared),
      group_count(dispatch.launch.tiling.group_count.volume()),
      batch(groups_at_once),
      room(room_for(dispatch.code)) {}

void Progress::fail_with(std::exception_ptr error) {
  if (!has_failed.exchange(true)) failure = std::move(error);
}

void Progress::check_for_interruption() const {
  const auto& interrupted = dispatch.launch.options.interrupted;
  if (!has_failed && interrupted && interrupted()) {
    fail_device("it was interrupted, and has written only some of its results");
  }
}

Crew::Crew(Progress& progress, bool is_caller)
    : progress_(progress), launch_(progress.dispatch.launch), is_caller_(is_caller) {}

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
  if (spare_.empty()) spare_.push_back(std::make_unique<Group>(progress_.dispatch));
  groups.push_back(std::move(spare_.back()));
  spare_.pop_back();
  steps_since_look_ += progress_.dispatch.code.group_bytes / 64;  // for clearing its memory
  const uint64_t turn = next_++;
  groups.back()->start(
      launch_.options.schedule == Schedule::reverse ? progress_.group_count - 1 - turn : turn);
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
  if (steps_since_look_ >= period) look_around(group, strand);
  return stop;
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
