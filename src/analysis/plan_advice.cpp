#include "analysis/plan_advice.hpp"

#include <algorithm>

#include "geometry/grid_fill.hpp"
#include "geometry/occupancy.hpp"
#include "report/plan_wording.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::analysis {
namespace {

using Kind = SizeSuggestion::Kind;
using report::occupancy_text, report::percent, report::size_text;

constexpr double ample_occupancy = 0.8;
constexpr double ample_edge = 0.9;  ///< The share of whole groups' threads that are in the grid.
constexpr double worth_a_change = 0.08;
constexpr double slight_loss = 0.03;

constexpr std::uint32_t nvidia = 0x10de;
/// Of a multiprocessor, on Vulkan's compute queue. Measured on an H100 with driver 580.
constexpr std::uint32_t nvidia_vulkan_shared_bytes = 100 << 10;

/// Occupancy bounds nothing in a grid that one compute unit holds whole.
bool fills_a_unit(const GridFill& fill, const Occupancy& occupancy) {
  return fill.groups > occupancy.groups;
}

class Adviser {
 public:
  Adviser(ProfilePlan& plan, PlanSubject& subject, const SizedGroup& launched,
          const DeviceInfo& gpu, Grid grid)
      : plan_(plan),
        subject_(subject),
        launched_(launched),
        gpu_(gpu),
        grid_(grid),
        needs_{launched.size.volume(), launched.width, plan.registers, launched.shared_bytes},
        sizes_(geometry::whole_wave_sizes(grid, launched.size, subject.freedom(), launched.width,
                                          gpu.limits)) {}

  void suggest_a_fit();
  void suggest_more_occupancy(const Occupancy& now);
  void note_what_bounds(const Occupancy& now);
  void note_vulkan_on_nvidia(const Occupancy& now);

 private:
  /// Nothing if the GPU would not run it.
  std::optional<SizeSuggestion> try_size(Extent size);
  bool loses_occupancy(const SizeSuggestion& tried) const;
  /// It passes over those that lose occupancy, unless all others idle more lanes.
  std::optional<SizeSuggestion> nearest();
  Occupancy occupancy_with(const geometry::GroupNeeds& needs) const {
    return geometry::occupancy(gpu_.compute_unit, needs).value_or(Occupancy{});
  }

  ProfilePlan& plan_;
  PlanSubject& subject_;
  const SizedGroup& launched_;
  const DeviceInfo& gpu_;
  Grid grid_;
  geometry::GroupNeeds needs_;
  std::vector<Extent> sizes_;
};

std::optional<SizeSuggestion> Adviser::try_size(Extent size) {
  if (size == launched_.size) return std::nullopt;
  const std::optional<SizedGroup> group = subject_.resized(gpu_, launched_, size);
  if (!group || !group->limits_broken.empty()) return std::nullopt;
  SizeSuggestion tried;
  tried.fill = geometry::fill_grid(grid_, size, group->width);
  tried.occupancy = geometry::occupancy(
      gpu_.compute_unit, {size.volume(), group->width, plan_.registers, group->shared_bytes});
  if (!tried.occupancy) return tried;
  if (tried.occupancy->groups == 0) return std::nullopt;
  // A driver counts registers anew for each size.
  tried.occupancy->is_estimate |=
      group->shared_is_assumed || plan_.registers_from == ProfilePlan::RegistersFrom::driver;
  if (group->shared_is_assumed) tried.reason = ", if it needs no more shared memory";
  return tried;
}

bool Adviser::loses_occupancy(const SizeSuggestion& tried) const {
  return plan_.occupancy && tried.occupancy && fills_a_unit(tried.fill, *tried.occupancy) &&
         tried.occupancy->share() <
             std::min(plan_.occupancy->share() - worth_a_change, ample_occupancy);
}

std::optional<SizeSuggestion> Adviser::nearest() {
  std::optional<SizeSuggestion> first;
  for (const Extent size : sizes_) {
    if (first && geometry::fill_grid(grid_, size, plan_.width).grid_lane_use <
                     first->fill.grid_lane_use - slight_loss)
      continue;
    std::optional<SizeSuggestion> tried = try_size(size);
    if (tried && !loses_occupancy(*tried)) return tried;
    if (!first) first = std::move(tried);
  }
  if (first) first->reason += ", but occupancy falls to " + occupancy_text(*first->occupancy);
  return first;
}

void Adviser::suggest_a_fit() {
  const GridFill& now = plan_.fill;
  const bool is_refused =
      !launched_.limits_broken.empty() || (plan_.occupancy && plan_.occupancy->groups == 0);
  const bool is_ragged = now.grid_lane_use < ample_edge * now.lane_use;
  if (!is_refused && now.lane_use == 1 && !is_ragged) return;
  std::optional<SizeSuggestion> better = nearest();
  if (!better) return;
  const std::string group = "a group of " + size_text(now.group_size);
  const double use = better->fill.grid_lane_use;
  const std::string caveats = better->reason;
  if (is_refused) {
    better->kind = Kind::limit;
    better->problem = text("{} breaks a limit", group);
    better->reason = "it is within the limits, and a whole number of waves";
  } else if (now.lane_use < 1) {
    better->kind = Kind::lanes;
    better->problem = text("{} fills {} of {} lanes at width {}", group, needs_.threads,
                           now.waves_per_group * plan_.width, plan_.width);
    better->reason = "it is a whole number of waves";
    if (use < now.grid_lane_use)
      better->reason +=
          text(", though at this grid's edge only {} of all lanes work", percent(use));
  } else {
    if (use < now.grid_lane_use + worth_a_change) return;
    better->kind = Kind::edge;
    better->problem =
        text("{} overhangs the grid, so {} of all lanes work", group, percent(now.grid_lane_use));
    better->reason = text("it fits the grid better, so {} of all lanes work", percent(use));
  }
  better->reason += caveats;
  plan_.suggestions.push_back(*better);
}

void Adviser::suggest_more_occupancy(const Occupancy& now) {
  double to_beat = now.share();
  double lane_use = plan_.fill.grid_lane_use;
  for (const SizeSuggestion& made : plan_.suggestions) {
    to_beat = made.occupancy.value_or(now).share();
    lane_use = made.fill.grid_lane_use;
  }
  std::optional<SizeSuggestion> best;
  for (const Extent size : sizes_) {
    if (to_beat >= ample_occupancy) break;
    if (geometry::fill_grid(grid_, size, plan_.width).grid_lane_use < lane_use - slight_loss)
      continue;
    std::optional<SizeSuggestion> tried = try_size(size);
    if (!tried || !tried->occupancy) continue;
    const Occupancy then = *tried->occupancy;
    if (then.share() < std::max(to_beat, now.share()) + worth_a_change) continue;
    to_beat = then.share();
    tried->kind = Kind::occupancy;
    tried->problem = text("occupancy goes from {}, bound by {}, to {}", occupancy_text(now),
                          report::bounds_text(now), occupancy_text(then));
    tried->reason.insert(0, "more waves are resident");
    best = std::move(tried);
  }
  if (best) plan_.suggestions.push_back(*best);
}

void Adviser::note_what_bounds(const Occupancy& now) {
  if (now.share() >= ample_occupancy || now.bound_by.size() != 1) return;
  const bool by_registers = now.bound_by.front() == Occupancy::Bound::registers;
  if (!by_registers && now.bound_by.front() != Occupancy::Bound::shared_memory) return;
  const auto with = [&](std::uint64_t amount) {
    geometry::GroupNeeds needs = needs_;
    if (by_registers) {
      needs.registers = static_cast<std::uint32_t>(amount);
    } else {
      needs.shared_bytes = amount;
    }
    return occupancy_with(needs);
  };
  // One more group fits with `enough`, unless that stays 0, and none with `too_much`.
  std::uint64_t enough = 0;
  for (std::uint64_t too_much = by_registers ? needs_.registers : needs_.shared_bytes;
       too_much - enough > 1;) {
    const std::uint64_t middle = enough + (too_much - enough) / 2;
    (with(middle).groups > now.groups ? enough : too_much) = middle;
  }
  if (enough == 0) return;
  Occupancy then = with(enough);
  then.is_estimate |= now.is_estimate;
  plan_.notes.push_back(
      text("with at most {}, occupancy would go from {} to {}",
           by_registers ? text("{} registers", enough) : bytes_text(enough) + " of shared memory",
           occupancy_text(now), occupancy_text(then)));
}

void Adviser::note_vulkan_on_nvidia(const Occupancy& now) {
  ComputeUnit unit = gpu_.compute_unit;
  if (gpu_.vendor_id != nvidia || gpu_.api.starts_with("CUDA")) return;
  unit.shared_bytes = std::min(unit.shared_bytes, nvidia_vulkan_shared_bytes);
  const Occupancy there = geometry::occupancy(unit, needs_).value_or(now);
  if (there.groups == now.groups) return;
  plan_.notes.push_back(
      text("the occupancy is CUDA's. On Vulkan expect about {}, since NVIDIA's driver gives a "
           "compute unit only about {} of shared memory there",
           percent(there.share()), bytes_text(nvidia_vulkan_shared_bytes)));
}

}  // namespace

void advise(ProfilePlan& plan, PlanSubject& subject, const SizedGroup& launched,
            const DeviceInfo& gpu, Grid grid) {
  Adviser adviser(plan, subject, launched, gpu, grid);
  adviser.suggest_a_fit();
  if (!plan.occupancy) return;
  const Occupancy now = *plan.occupancy;
  if (!fills_a_unit(plan.fill, now)) return;
  if (now.groups != 0) adviser.suggest_more_occupancy(now);
  adviser.note_what_bounds(now);
  adviser.note_vulkan_on_nvidia(now);
}

}  // namespace wavegrid::analysis
