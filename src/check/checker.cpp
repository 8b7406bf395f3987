#include "check/checker.hpp"

#include <algorithm>

#include "check/barriers.hpp"
#include "check/races.hpp"
#include "check/undefined.hpp"
#include "check/waits.hpp"

namespace wavegrid::checker {

using std::uint32_t;
using std::uint64_t;

struct Checker::Rules {
  Rules(const engine::Dispatch& dispatch, const std::string& kernel,
        const std::vector<Leeway>& leeways, Arena& arena)
      : scene(dispatch, kernel), races(scene, arena), bounds(scene, leeways) {}

  Scene scene;
  Races races;
  Bounds bounds;
  Undefined undefined{scene, bounds};
  Barriers barriers{scene};
  Waits waits{scene};
};

Checker::Checker(std::shared_ptr<Arena> arena, std::optional<Spot> traced)
    : arena_(std::move(arena)), traced_(traced) {}

Checker::~Checker() = default;

void Checker::launch_started(const engine::Dispatch& dispatch) {
  rules_ = std::make_unique<Rules>(dispatch, kernel_, leeways_, *arena_);
  const geometry::Tiling& tiling = dispatch.launch.tiling;
  uint64_t threads = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    threads *=
        uint64_t{tiling.group_count[axis] - 1} * tiling.group_size[axis] + tiling.last_size[axis];
  }
  ++seen_.launches;
  seen_.threads += threads;
  seen_.shadow_bytes = std::max(seen_.shadow_bytes, rules_->races.records().shadow_bytes());
  seen_.order_matters |= dispatch.code.probes.order_matters;
  seen_.adds_floats |= dispatch.code.probes.adds_floats;
  seen_.adds_halves |= dispatch.code.probes.adds_halves;
  seen_.makes_halves |= dispatch.code.probes.makes_halves;
}

void Checker::note_coverage() {
  const Scene& scene = rules_->scene;
  std::vector<int> sites(scene.code.sites.size());  // 1 if it has code, 3 if that ran
  for (std::size_t block = 0; block < scene.code.blocks.size(); ++block) {
    for (const uint32_t site : scene.code.blocks[block].lines) {
      sites[site] |= scene.dispatch.reached[block] != 0 ? 3 : 1;
    }
  }
  for (uint32_t at = 0; at < sites.size(); ++at) {
    const engine::Site& site = scene.code.sites[at];
    if (sites[at] != 0 && site.file) seen_.lines[{*site.file, site.line}] |= sites[at] == 3;
  }
  for (const uint32_t site : scene.code.probes.cut_ballots) seen_.cut_ballot = scene.locate(site);
}

void Checker::launch_ended() {
  Rules& rules = *rules_;
  for (uint32_t seat = 0; seat < rules.scene.seats.size(); ++seat) rules.races.group_ended(seat);
  rules.barriers.report(seen_.findings);
  rules.bounds.report(seen_.findings);
  rules.races.report(seen_.findings);
  rules.undefined.report(seen_.findings);
  rules.waits.report(seen_.findings);
  seen_.has_waited |= rules.waits.has_seen_any();
  seen_.ran_out_of_steps |= rules.waits.ran_out_of_steps();
  seen_.lost_count |= rules.races.records().lost_count();
  note_coverage();
  rules_.reset();
}

void Checker::group_started(uint32_t seat, uint64_t group) {
  Scene& scene = rules_->scene;
  if (seat >= scene.seats.size()) scene.seats.resize(seat + 1);
  scene.seats[seat] = {group, scene.dispatch.position_of(group).placement->threads};
  threads_started_ += scene.seats[seat].threads;
  rules_->races.group_started(seat);
  rules_->barriers.group_started(seat);
}

void Checker::group_ended(uint32_t seat) {
  rules_->races.group_ended(seat);
}

void Checker::trace(const Cohort& cohort, const engine::AccessEvent& event) {
  const Scene& scene = rules_->scene;
  const Probe& probe = scene.probe(event.probe);
  const engine::Region home = scene.region(engine::Space::address, traced_->allocation);
  if (event.access.space == engine::Space::shared || traced_->offset >= home.size ||
      (probe.kind != Probe::Kind::store && event.access.combine == engine::Combine::load)) {
    return;
  }
  const auto spot = reinterpret_cast<std::uintptr_t>(home.data) + traced_->offset;
  std::optional<std::size_t> writer;
  cohort.lanes.for_each([&](std::size_t lane) {
    const engine::Region region =
        scene.region(event.access.space, event.regions.get<uint32_t>(lane));
    const uint64_t offset = uint64_t{event.offsets.get<uint32_t>(lane)} + event.access.offset;
    const uint64_t first = reinterpret_cast<std::uintptr_t>(region.data) + offset;
    if (offset < region.size && spot - first < (probe.is_image ? 1 : event.access.bytes))
      writer = lane;
  });
  if (!writer) return;
  seen_.last_writer =
      scene.locate(probe.site, "written last by " + scene.describe(scene.thread(cohort, *writer)));
}

void Checker::accessed(const Cohort& cohort, const engine::AccessEvent& event) {
  rules_->races.accessed(cohort, event);
  if (traced_) trace(cohort, event);
}

void Checker::reached(const Cohort& cohort, uint32_t probe) {
  const Probe& what = rules_->scene.probe(probe);
  if (what.kind == Probe::Kind::exit) return rules_->barriers.returned(cohort, probe);
  if (what.waits_for == engine::Scope::group) rules_->barriers.arrived(cohort, probe);
  rules_->races.fenced(cohort, probe);
}

void Checker::barrier_opened(uint32_t seat) {
  rules_->races.barrier_opened(seat);
  rules_->barriers.opened(seat);
}

void Checker::faulted(const Cohort& cohort, uint32_t probe, const engine::Details& details) {
  if (rules_->scene.seats[cohort.seat].has_diverged) return;
  switch (rules_->scene.probe(probe).kind) {
    case Probe::Kind::load:
    case Probe::Kind::store:
    case Probe::Kind::atomic: return rules_->bounds.faulted(cohort, probe, details);
    case Probe::Kind::divergent_lane:
      return rules_->undefined.named_divergent_lane(cohort, probe, details);
    default: return rules_->undefined.used(cohort, probe, details[0]);
  }
}

void Checker::waited(const engine::WaitEvent& event) {
  rules_->waits.waited(event);
}

}  // namespace wavegrid::checker
