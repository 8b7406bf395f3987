#include "engine/run/group.hpp"

#include <algorithm>

#include "engine/observer.hpp"
#include "support/arithmetic.hpp"

namespace wavegrid::engine {

using std::size_t;
using std::uint32_t;

Group::Group(const Dispatch& dispatch, uint32_t seat, Tally* tally)
    : dispatch_(dispatch),
      state_{.code = dispatch.code,
             .launch = dispatch.launch,
             .capacity = round_up(dispatch.code.group_size.volume(), chunk_lanes),
             .seat = seat,
             .reached = dispatch.reached.data(),
             .tally = tally},
      shared_(dispatch.code.shared_bytes + Region::slack),
      privates_(dispatch.code.private_bytes * state_.capacity),
      shared_regions_(regions_in(shared_.data(), dispatch.code.shared)),
      whole_(state_, static_cast<uint32_t>(state_.capacity)) {
  state_.regions = {dispatch.bound, dispatch.launch.allocations, shared_regions_, dispatch.tables};
  state_.privates = privates_.data();
}

size_t Group::wave_count() const {
  return divide_up(state_.placement->threads, state_.code.width);
}

void Group::start(std::uint64_t number) {
  const Dispatch::Position position = dispatch_.position_of(number);
  number_ = number;
  state_.id = position.id;
  state_.placement = position.placement;
  // A kernel that reads what it has not written must not see which group came before it.
  std::memset(shared_.data(), 0, state_.code.shared_bytes);
  std::memset(privates_.data(), 0, state_.code.private_bytes * state_.capacity);
  whole_.strand.start(0, state_.placement->threads);
  is_split_ = false;
  live_ = 1;
  at_barrier_ = 0;
  Observer* const observer = state_.launch.observer;
  if (observer == nullptr) return;
  static_assert(Cause::never_written == ~0U);
  for (const Slice& marks : state_.code.unwritten_shared) {
    std::memset(shared_.data() + marks.offset, 0xff, marks.size);
  }
  for (const Slice& marks : state_.code.unwritten_private) {
    std::memset(privates_.data() + marks.offset * state_.capacity, 0xff,
                marks.size * state_.capacity);
  }
  observer->group_started(state_.seat, number);
}

bool Group::is_stuck() {
  for (size_t at = 0; at < strand_count(); ++at) {
    const Strand& strand = (*this)[at].strand;
    if (!strand.is_done() && strand.stuck_in() == nullptr) return false;
  }
  return true;
}

void Group::split() {
  if (is_split_) return;
  is_split_ = true;
  live_ = 0;
  const uint32_t width = state_.code.width;
  for (uint32_t wave = 0; wave < wave_count(); ++wave) {
    if (wave == waves_.size()) waves_.emplace_back(state_, width);
    Strand& strand = waves_[wave].strand;
    strand.take_over(whole_.strand, wave * width,
                     std::min(wave * width + width, state_.placement->threads));
    live_ += strand.is_done() ? 0 : 1;
  }
}

Strand::Stop Group::run(size_t strand, Strand::Allowance allowance) {
  Wave& wave = (*this)[strand];
  Observer* const observer = state_.launch.observer;
  allowance.stops_at_barriers = live_ > 1 || observer != nullptr;
  const Strand::Stop stop = wave.strand.run(allowance);
  if (stop == Strand::Stop::done) --live_;
  if (stop == Strand::Stop::barrier) {
    wave.is_at_barrier = true;
    ++at_barrier_;
  }
  if (at_barrier_ != 0 && at_barrier_ == live_) {
    for (Wave& other : waves_) other.is_at_barrier = false;
    whole_.is_at_barrier = false;
    at_barrier_ = 0;
    if (observer != nullptr) observer->barrier_opened(state_.seat);
  }
  if (observer != nullptr && is_done()) observer->group_ended(state_.seat);
  return stop;
}

}  // namespace wavegrid::engine
