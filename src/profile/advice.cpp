#include "profile/advice.hpp"

#include <algorithm>
#include <cmath>

#include "support/arithmetic.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::profiler {
namespace {

using engine::Combine;
using std::uint64_t;
using Kind = engine::Probe::Kind;

constexpr std::size_t most_advice = 5;

double ratio(uint64_t part, uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

/// Such as "32" or "7.5".
std::string mean(uint64_t sum, uint64_t count) {
  return text("{:g}", std::round(10 * ratio(sum, count)) / 10);
}

std::string on_line(const Place& place) {
  return place.line != 0 ? text(" on line {}", place.line) : "";
}

/// Only Slang can import the module.
bool has_module(const Place& place) {
  const std::string file = lower_case(place.file);
  return !file.ends_with(".comp") && !file.ends_with(".glsl") && !file.ends_with(".spv");
}

std::string name_of(const Ledger::Use& use) {
  if (!use.variable.empty()) return quote(use.variable);
  return use.is_shared ? "shared memory" : "a buffer";
}

std::string doing(const Ledger::Use& use) {
  return text("{} {}{}", use.kind == Kind::store ? "writing" : "reading", name_of(use),
              on_line(use.place));
}

Advice about(const char* kind, const Ledger::Use& use, const Cost& cost) {
  return {kind, {use.place.file, use.place.line}, use.variable, "", "", cost.turns - cost.fair};
}

std::string fix_for_atomics(const Ledger::Use& use, bool has_one_address, bool is_answered) {
  const bool adds = use.combine == Combine::add || use.combine == Combine::fadd;
  const bool takes_slots = has_one_address && is_answered && use.combine == Combine::add;
  if (use.combine == Combine::exchange) return "let one lane for each address do it";
  if (use.is_shared || !has_module(use.place)) {
    if (use.combine == Combine::compare_exchange) return "let one lane for each address do it";
    if (takes_slots) {
      return "as `append` does, let one lane add the wave's total, and give each lane its slot "
             "by a ballot or a prefix sum";
    }
    return has_one_address ? "reduce the values across the wave, and let one lane do the atomic"
                           : "match the lanes that have one address, reduce their values, and let "
                             "one of them do the atomic";
  }
  if (use.combine == Combine::compare_exchange) {
    return "combine the lanes' values first, and let one lane swap; `atomic_add_float` does that "
           "for sums of floats";
  }
  if (takes_slots) return "use `append`, `reserve` or `atomic_add`, which make one atomic a wave";
  if (adds) {
    return text(
        "use `tally` to count or `atomic_add` to sum{}; they make one atomic for each "
        "address in a wave",
        has_one_address ? ", or `append` to fill a list" : "");
  }
  if (use.combine >= Combine::umin && use.combine <= Combine::bit_or) {
    const bool is_min = use.combine == Combine::umin || use.combine == Combine::smin;
    const char* const name = use.combine == Combine::bit_and  ? "and"
                             : use.combine == Combine::bit_or ? "or"
                             : is_min                         ? "min"
                                                              : "max";
    return text("use `atomic_{}`, which makes one atomic for each address in a wave", name);
  }
  return "combine the values of lanes that have one address, and let one of them do the atomic";
}

std::optional<Advice> for_atomics(const Ledger::Use& use, const Ledger::Traffic& traffic) {
  const Cost& cost = traffic.cost;
  const bool has_one_address = ratio(cost.least, cost.requests) < 1.25;
  // In shared memory, matching lanes costs more than the turns that it saves.
  if (use.is_shared && !has_one_address) return std::nullopt;
  Advice advice = about("atomics", use, cost);
  const bool adds = use.combine == Combine::add || use.combine == Combine::fadd;
  const std::string target = has_one_address
                                 ? text("one {}", adds ? "counter" : "address")
                                 : text("only {} addresses", mean(cost.least, cost.requests));
  advice.message = text("{:.0f} lanes {} {}{} ({})", ratio(cost.turns, cost.requests),
                        adds ? "add to" : "update", target, on_line(use.place), name_of(use));
  advice.fix = fix_for_atomics(use, has_one_address, traffic.worst.is_answered);
  return advice;
}

/// The place of the index that steps by `stride` bytes, if the source has one.
std::optional<std::size_t> index_with(const engine::Request& request, uint64_t stride) {
  for (std::size_t at = 0; request.path && at < request.path->indices.size(); ++at) {
    if (request.path->indices[at].stride == stride) return at;
  }
  return std::nullopt;
}

Advice for_sectors(const Ledger::Use& use, const Ledger::Traffic& traffic) {
  const Cost& cost = traffic.cost;
  const uint64_t stride = cost.worst.second;
  const uint64_t bytes = traffic.worst.bytes;
  Advice advice = about("sectors", use, cost);
  advice.message = text("{} takes {} sectors a request, where {} would do", doing(use),
                        mean(cost.turns, cost.requests), mean(cost.fair, cost.requests));
  if (stride == 0) {
    advice.fix =
        "its addresses are scattered: order the work so that neighbouring lanes use neighbouring "
        "elements, or keep a small table in shared memory";
  } else if (stride <= bytes) {
    advice.fix = "a wave covers several short runs of it: make the group wider along x";
  } else {
    advice.message += text(": lanes are {} bytes apart, and each uses {}", stride, bytes);
    advice.fix = index_with(traffic.worst, stride)
                     ? "give each field an array of its own, or move whole aligned vectors"
                     : "remove the stride, so that neighbouring lanes use neighbouring elements: "
                       "swap the indices, or go through a tile in shared memory";
  }
  return advice;
}

Advice for_banks(const Ledger::Use& use, const Ledger::Traffic& traffic) {
  const Cost& cost = traffic.cost;
  const uint64_t stride = cost.worst.second;
  const uint64_t cell = std::max(traffic.worst.bytes, bank_bytes);
  Advice advice = about("bank-conflicts", use, cost);
  advice.message =
      text("{} has bank conflicts: it takes {} passes a request, where {} would do", doing(use),
           mean(cost.turns, cost.requests), mean(cost.fair, cost.requests));
  const std::optional<std::size_t> index = index_with(traffic.worst, stride);
  if (stride <= cell) {
    advice.fix = "lay it out so that neighbouring lanes use neighbouring words";
  } else if (!index) {
    const uint64_t row = uint64_t{bank_count} * bank_bytes / traffic.worst.bytes;
    advice.fix = text(
        "lanes are up to {} elements apart: let neighbouring lanes use neighbouring elements, or "
        "pad it, so that element i lies at i + i / {}{}",
        stride / traffic.worst.bytes, row,
        cell != traffic.worst.bytes ? text(" * {}", cell / traffic.worst.bytes) : "");
  } else if (const auto& indices = traffic.worst.path->indices;
             *index + 1 < indices.size() && indices[*index + 1].stride != 0 &&
             indices[*index + 1].before.empty()) {
    const engine::Path::Index& column = indices[*index + 1];
    advice.fix = text("pad its rows from {} to {} elements", column.length,
                      column.length + divide_up(cell, column.stride));
  } else {
    advice.fix =
        text("pad its elements from {} to {} bytes, or give each field an array of its own", stride,
             stride + cell);
  }
  return advice;
}

std::optional<Advice> for_traffic(const Ledger::Use& use, const Ledger::Traffic& traffic,
                                  const Counters& totals) {
  const Cost& cost = traffic.cost;
  const bool is_atomic = use.kind == Kind::atomic;
  const uint64_t all = is_atomic       ? totals.atomics
                       : use.is_shared ? totals.bank_passes
                                       : totals.sectors;
  if (cost.turns < 2 * cost.fair || ratio(cost.turns - cost.fair, all) < 0.05) return std::nullopt;
  if (is_atomic) return for_atomics(use, traffic);
  return use.is_shared ? for_banks(use, traffic) : for_sectors(use, traffic);
}

std::optional<Advice> for_fork(const Place& place, const Ledger::Fork& fork,
                               const Counters& totals) {
  // The guard at a grid's end parts one wave.
  if (fork.divergent < 2 || 4 * fork.idle_instructions < static_cast<double>(totals.instructions))
    return std::nullopt;
  Advice advice{"divergence", {place.file, place.line}, "", "", "", 0};
  advice.wasted = static_cast<uint64_t>(fork.idle_instructions);
  const double active = 100 * fork.guarded.active_lanes();
  const char* const regroup = has_module(place) ? "`regroup`" : "sort";
  if (fork.ends_loop) {
    advice.message = text("lanes diverge as they leave {} loop{}, so it runs with {:.0f}% of them",
                          place.line != 0 ? "the" : "a", on_line(place), active);
    advice.fix = text("{} the items by how many turns they are likely to take", regroup);
    return advice;
  }
  advice.message = text(
      "{} branch{} diverges in {:.0f}% of waves, and what it guards runs with {:.0f}% of the lanes",
      place.line != 0 ? "the" : "a", on_line(place), 100 * ratio(fork.divergent, fork.branches),
      active);
  advice.fix =
      ratio(fork.guarded.lane_instructions, fork.guarded.instructions) < 1.5
          ? "one lane does that work alone: share it out among the wave"
          : text("{} the items by the way that they go, so that whole waves agree", regroup);
  return advice;
}

std::optional<Advice> for_shape(const Ledger::Shape& shape, uint64_t instructions,
                                const Counters& totals) {
  const Extent size(shape.group_size[0], shape.group_size[1], shape.group_size[2]);
  const uint64_t lanes = round_up(size.volume(), shape.width);
  const double idle = static_cast<double>(instructions) * ratio(lanes - size.volume(), lanes);
  if (10 * idle < static_cast<double>(totals.instructions)) return std::nullopt;
  return Advice{"group-size",
                {shape.kernel},
                "",
                text("a group of {} fills {} of {} lanes at width {}", to_string(size),
                     size.volume(), lanes, shape.width),
                text("choose a group size that is a whole number of waves, such as {} threads; "
                     "`wavegrid plan` compares sizes",
                     lanes),
                static_cast<uint64_t>(idle)};
}

}  // namespace

std::vector<Advice> advise(const Ledger& ledger) {
  const Counters& totals = ledger.totals;
  const uint64_t everything =
      totals.instructions + totals.sectors + totals.bank_passes + totals.atomics;
  std::vector<Advice> all;
  const auto add = [&](std::optional<Advice> advice) {
    if (advice && ratio(advice->wasted, everything) >= 0.01) all.push_back(std::move(*advice));
  };
  for (const auto& [use, traffic] : ledger.traffic) add(for_traffic(use, traffic, totals));
  for (const auto& [place, fork] : ledger.forks) add(for_fork(place, fork, totals));
  for (const auto& [shape, instructions] : ledger.ragged_instructions) {
    add(for_shape(shape, instructions, totals));
  }
  std::ranges::stable_sort(all, std::greater(), &Advice::wasted);
  std::vector<Advice> best;
  for (Advice& advice : all) {
    // The load and the store of `a[i] += b` need one change.
    const bool is_said = std::ranges::any_of(best, [&](const Advice& other) {
      return other.kind == advice.kind && other.subject == advice.subject &&
             other.location.file == advice.location.file &&
             other.location.line == advice.location.line;
    });
    if (!is_said && best.size() < most_advice) best.push_back(std::move(advice));
  }
  return best;
}

}  // namespace wavegrid::profiler
