#include "engine/run/group.hpp"

#include <algorithm>

#include "engine/run/placement.hpp"
#include "support/arithmetic.hpp"

namespace wavegrid::engine {
namespace {

using std::size_t;
using std::uint32_t;

std::vector<Region> regions_in(std::byte* memory, const std::vector<Slice>& slices) {
  std::vector<Region> regions;
  for (const Slice& slice : slices) regions.push_back({memory + slice.offset, slice.size});
  return regions;
}

}  // namespace

Dispatch::Dispatch(const Code& kernel, const Launch& request)
    : code(kernel),
      launch(request),
      tables(regions_in(const_cast<std::byte*>(code.table_bytes.data()), code.tables)) {
  for (const Descriptor& descriptor : launch.descriptors) bound.push_back(descriptor.memory);
  const geometry::Tiling& tiling = launch.tiling;
  for (size_t edges = 0; edges < placements.size(); ++edges) {
    Extent size = tiling.group_size;
    bool occurs = true;
    for (size_t axis = 0; axis < 3; ++axis) {
      if ((edges >> axis & 1) == 0) continue;
      occurs &= tiling.last_size[axis] != size[axis];
      size[axis] = tiling.last_size[axis];
    }
    if (occurs) placements[edges] = place_threads(size, code.width, launch.options);
  }
}

Group::Group(const Dispatch& dispatch)
    : dispatch_(dispatch),
      state_{.code = dispatch.code,
             .launch = dispatch.launch,
             .capacity = round_up(dispatch.code.group_size.volume(), chunk_lanes)},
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
  const geometry::Tiling& tiling = state_.launch.tiling;
  size_t edges = 0;
  for (size_t axis = 0; axis < 3; ++axis) {
    const uint32_t count = tiling.group_count[axis];
    const bool is_last_axis = number < count;  // spares the division
    state_.id[axis] = static_cast<uint32_t>(is_last_axis ? number : number % count);
    number = is_last_axis ? 0 : number / count;
    if (state_.id[axis] == count - 1 && tiling.last_size[axis] != tiling.group_size[axis]) {
      edges |= size_t{1} << axis;
    }
  }
  state_.placement = &dispatch_.placements[edges];
  // A kernel that reads what it has not written must not see which group came before it.
  std::memset(shared_.data(), 0, state_.code.shared_bytes);
  std::memset(privates_.data(), 0, state_.code.private_bytes * state_.capacity);
  whole_.strand.start(0, state_.placement->threads);
  is_split_ = false;
  live_ = 1;
  at_barrier_ = 0;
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
  allowance.stops_at_barriers = live_ > 1;
  const Strand::Stop stop = wave.strand.run(allowance);
  if (stop == Strand::Stop::done) --live_;
  if (stop == Strand::Stop::barrier) {
    wave.is_at_barrier = true;
    ++at_barrier_;
  }
  if (at_barrier_ != 0 && at_barrier_ == live_) {
    for (Wave& other : waves_) other.is_at_barrier = false;
    at_barrier_ = 0;
  }
  return stop;
}

}  // namespace wavegrid::engine
