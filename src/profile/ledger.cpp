#include "profile/ledger.hpp"

#include <set>

namespace wavegrid::profiler {
namespace {

using engine::Stretch;
using std::size_t;
using std::uint32_t;
using std::uint64_t;

/// The line that a site is charged to.
struct Charge {
  std::pair<const Place, Counters>* line = nullptr;
  bool is_users = false;  ///< The code is there, and not in a module that the line calls.
};

std::vector<Charge> charges_of(const engine::Code& code, const Subject& subject, Ledger& ledger) {
  const auto line_at = [&](const Place& place) { return &*ledger.lines.try_emplace(place).first; };
  std::vector<Charge> charges(code.sites.size(), {line_at({subject.name}), subject.is_users});
  // For each call, the user's latest line within it. That is where any inlined call was made.
  std::map<uint32_t, Charge> latest;
  for (size_t at = 1; at < code.sites.size(); ++at) {
    const engine::Site& site = code.sites[at];
    if (site.file && site.line != 0 && !subject.is_built_in(*site.file)) {
      latest[site.caller] = charges[at] = {line_at({*site.file, site.line}), subject.is_users};
    } else {
      const auto found = latest.find(site.caller);
      charges[at] = {found != latest.end() ? found->second.line : charges[site.caller].line};
    }
  }
  return charges;
}

Counters counters_of(const engine::Request& request, const Cost& cost) {
  if (request.kind == engine::Probe::Kind::atomic) {
    return {.atomic_requests = cost.requests,
            .atomics = cost.turns,
            .repeated_atomics = cost.turns - cost.least,
            .most_on_one_address = cost.most_on_one_address};
  }
  if (request.space == engine::Space::shared) {
    return {.shared_requests = cost.requests,
            .bank_passes = cost.turns,
            .bank_conflicts = cost.turns - cost.least};
  }
  return {.requests = cost.requests, .sectors = cost.turns, .least_sectors = cost.least};
}

class Entry {
 public:
  Entry(Ledger& ledger, const engine::Code& code, const Subject& subject,
        std::span<const LaneCounts> blocks)
      : ledger_(ledger),
        code_(code),
        stretches_(code.metering.stretches),
        blocks_(blocks),
        charges_(charges_of(code, subject, ledger)) {
    for (size_t at = 0; at < stretches_.size(); ++at) {
      for (const engine::Work& work : stretches_[at].work) {
        if (work.instructions != 0) has_instructions_.insert(&place_of(work.site));
      }
      // The first block to be counted has every thread.
      if (fill_ == 0 && blocks[at].waves != 0) {
        fill_ = static_cast<double>(blocks[at].lanes) /
                static_cast<double>(blocks[at].waves * code.width);
      }
    }
  }

  void add_block(size_t block) {
    const LaneCounts& counts = blocks_[block];
    if (counts.waves == 0) return;
    Counters all;
    std::set<const Place*> free_lines;
    for (const engine::Work& work : stretches_[block].work) {
      // A line that only assigns has no instruction of its own, and yet it has lanes.
      const Place* const place = &place_of(work.site);
      const bool gets_one = !has_instructions_.contains(place) && free_lines.insert(place).second;
      const uint64_t instructions = gets_one ? 1 : work.instructions;
      const Counters counters{.instructions = instructions * counts.waves,
                              .lane_instructions = instructions * counts.lanes,
                              .lane_slots = instructions * counts.waves * code_.width};
      charge(work.site, counters);
      all += counters;
    }
    if (stretches_[block].branches) add_branch(stretches_[block], counts);
    blame_idle_lanes(block, all);
  }

  void add_request(const engine::Request& request, const Cost& cost) {
    ledger_.lanes_outside += cost.outside;
    if (cost.requests == 0) return;
    charge(request.site, counters_of(request, cost));
    if (!charges_[request.site].is_users) return;
    const bool has_name = request.path && request.space != engine::Space::address;
    Ledger::Traffic& traffic =
        ledger_.traffic[{place_of(request.site), has_name ? request.path->variable : "",
                         request.kind, request.combine, request.space == engine::Space::shared}];
    if (cost.worst >= traffic.cost.worst) traffic.worst = request;
    traffic.cost += cost;
  }

 private:
  const Place& place_of(uint32_t site) const { return charges_[site].line->first; }

  void charge(uint32_t site, const Counters& counters) {
    charges_[site].line->second += counters;
    ledger_.totals += counters;
  }

  void add_branch(const Stretch& stretch, const LaneCounts& counts) {
    Counters counters{.branches = counts.waves, .divergent_branches = counts.divergent()};
    for (size_t side = 0; side < 2; ++side) {
      if (stretch.has_side[side]) counters.skipped_blocks += counts.waves - counts.takers[side];
    }
    charge(stretch.branch_site, counters);
    if (counts.divergent() == 0 || !charges_[stretch.branch_site].is_users) return;
    Ledger::Fork& fork = ledger_.forks[place_of(stretch.branch_site)];
    fork.branches += counts.waves;
    fork.divergent += counts.divergent();
    fork.ends_loop |= stretch.ends_loop;
  }

  /// On the guard that parted lanes most often, or of several the outermost.
  void blame_idle_lanes(size_t block, const Counters& counters) {
    constexpr int most_guards = 64;
    const Stretch* culprit = nullptr;
    uint64_t most = 1;
    uint32_t guard = stretches_[block].guard;
    for (int seen = 0; guard != Stretch::none && seen < most_guards; ++seen) {
      if (blocks_[guard].divergent() >= most) {
        most = blocks_[guard].divergent();
        culprit = &stretches_[guard];
      }
      guard = stretches_[guard].outer_guard;
    }
    if (culprit == nullptr || !charges_[culprit->branch_site].is_users) return;
    Ledger::Fork& fork = ledger_.forks[place_of(culprit->branch_site)];
    fork.guarded += counters;
    fork.idle_instructions +=
        static_cast<double>(counters.instructions) * std::max(0.0, fill_ - counters.active_lanes());
  }

  Ledger& ledger_;
  const engine::Code& code_;
  std::span<const Stretch> stretches_;
  std::span<const LaneCounts> blocks_;
  std::vector<Charge> charges_;  // by site
  std::set<const Place*> has_instructions_;
  double fill_ = 0;  // the share of lanes that have a thread
};

}  // namespace

void Ledger::add(const engine::Code& code, const Subject& subject,
                 std::span<const LaneCounts> blocks, std::span<const Cost> requests) {
  const uint64_t before = totals.instructions;
  Entry entry(*this, code, subject, blocks);
  for (size_t block = 0; block < blocks.size(); ++block) entry.add_block(block);
  for (size_t at = 0; at < requests.size(); ++at) {
    entry.add_request(code.metering.requests[at], requests[at]);
  }
  const Extent size = code.group_size;
  if (subject.is_users && size.volume() % code.width != 0) {
    ragged_instructions[{subject.name, {size.x, size.y, size.z}, code.width}] +=
        totals.instructions - before;
  }
}

}  // namespace wavegrid::profiler
