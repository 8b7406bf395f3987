#include "analysis/dependence.hpp"

#include <algorithm>

#include "report/wording.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::analysis {
namespace {

using std::size_t;
using std::uint32_t;

constexpr const char* layout_fix =
    "where lanes and threads must line up, number the threads as wave index times width plus lane";

constexpr const char* leftover_fix =
    "write each element before it is read, or clear the buffer (in Python, by `init_value` or "
    "`zeros`)";

std::string widths_text(const Widths& widths) {
  return report::widths_text({widths.begin(), widths.end()});
}

/// Whether the fault is there at all of the `wrong` widths, and at none of the `right` ones.
template <class Test>
bool tells_apart(const Widths& right, const Widths& wrong, const Test& has_fault) {
  return std::ranges::all_of(wrong, has_fault) && std::ranges::none_of(right, has_fault);
}

void add_likely_cause(Finding& finding, const Widths& right, const Widths& wrong,
                      const Clues& clues) {
  const auto explain = [&](const std::string& cause, const char* fix) {
    finding.notes.push_back("likely cause: " + cause);
    finding.fix = fix;
  };
  for (const uint32_t width : wrong) {
    const auto cut = clues.cut_ballots.find(width);
    if (cut == clues.cut_ballots.end() || clues.cut_ballots.contains(*right.begin())) continue;
    finding.locations.push_back(cut->second);
    finding.locations.back().note = "the upper words of this ballot are never used";
    return explain(text("a ballot is cut to {} bits, and a wave has {} lanes", width / 2, width),
                   "keep all four words of the ballot, and count with subgroupBallotBitCount, "
                   "WaveActiveCountBits or wg::ballot");
  }
  for (const WaveUse& use : clues.wave_uses) {
    if (use.has_shared_memory && tells_apart(right, wrong, [&](std::uint64_t width) {
          return use.group_threads > width * width;
        })) {
      return explain(text("more waves than lanes, in a group of {} threads", use.group_threads),
                     "where one wave combines the results of all, let it loop over them");
    }
    if (tells_apart(right, wrong, [&](uint32_t width) { return use.group_threads > width; })) {
      return explain(
          text("the kernel takes its group of {} threads for one wave", use.group_threads),
          "combine the waves' results through shared memory, or pin the width");
    }
    for (const std::uint64_t threads : {use.group_threads, use.last_group_threads}) {
      if (tells_apart(right, wrong, [&](uint32_t width) { return threads % width != 0; })) {
        return explain(
            text("a group of {} threads ends in a partial wave", threads),
            "do not count on a wave's last lane being there, and round the number of waves up");
      }
    }
  }
}

}  // namespace

size_t likely_meant(const std::vector<Widths>& sets) {
  // Most kernels are written at 32 lanes, and most others at 64. Narrow waves may agree on
  // nonsense.
  const auto likelihood = [](const Widths& widths) {
    const bool is_usual = widths.contains(32) || widths.contains(64);
    return std::tuple(is_usual && widths.size() > 1, widths.contains(32), is_usual, widths.size(),
                      *widths.rbegin());
  };
  return static_cast<size_t>(std::ranges::max_element(sets, {}, likelihood) - sets.begin());
}

Finding width_finding(const std::vector<Widths>& sets, size_t meant, size_t other,
                      const Difference& difference, Location writer, const Clues& clues) {
  Widths wrong;
  std::vector<std::string> agreeing;
  for (size_t at = 0; at < sets.size(); ++at) {
    if (at != meant) wrong.insert(sets[at].begin(), sets[at].end());
    if (sets[at].size() > 1) agreeing.push_back(widths_text(sets[at]) + " agree");
  }
  Finding finding{
      .rule = Rule::width_dependent,
      .message = text("the result depends on the width: `{}` is {} at {}, and {} at {}",
                      difference.place, difference.first_value, widths_text(sets[meant]),
                      difference.second_value, widths_text(sets[other])),
      .locations = {std::move(writer)},
      .widths = {wrong.begin(), wrong.end()},
      .count = difference.elements,
      .notes = {agreeing.empty() ? "no two widths agree" : join(agreeing, "; ")},
      .fix =
          "ask the device for the width, or pin it; if this buffer is meant to differ, use "
          "--tolerance or --ignore (in C++, CheckOptions)"};
  add_likely_cause(finding, sets[meant], wrong, clues);
  return finding;
}

const char* name_of(LaneLayout layout) {
  return layout == LaneLayout::in_order  ? "in-order"
         : layout == LaneLayout::patches ? "patches"
                                         : "shuffled";
}

Finding layout_finding(LaneLayout layout, const Difference& difference, Location writer) {
  return {
      .rule = Rule::layout_dependent,
      .severity = Severity::warning,
      .message =
          text("the result depends on which threads share a wave: `{}` is {} with lanes "
               "in order, and {} with the layout `{}`",
               difference.place, difference.second_value, difference.first_value, name_of(layout)),
      .locations = {std::move(writer)},
      .count = difference.elements,
      .notes = {"most GPUs put lanes in the order of the threads, but Vulkan does not promise it"},
      .fix = layout_fix};
}

Finding layout_finding(LaneLayout layout, Finding error) {
  error.message = text("with the layout `{}`, and not with lanes in order, {} ({})",
                       name_of(layout), error.message, name_of(error.rule));
  error.rule = Rule::layout_dependent;
  error.severity = Severity::warning;
  error.notes.clear();
  error.fix = layout_fix;
  return error;
}

Finding leftover_finding(const Difference& difference, Location writer) {
  // A kernel may well leave the end of a list unwritten.
  const bool is_written = !writer.note.empty();
  return {
      .rule = Rule::uninitialized,
      .severity = is_written ? Severity::error : Severity::warning,
      .message = is_written
                     ? text("`{}` depends on a buffer that was never cleared: it is {} if that "
                            "held zeros, and {} with other bytes",
                            difference.place, difference.second_value, difference.first_value)
                     : text("`{}` is downloaded, but no kernel wrote it and it was never cleared",
                            difference.place),
      .locations = {std::move(writer)},
      .count = difference.elements,
      .fix = leftover_fix};
}

Finding leftover_finding(Finding error) {
  error.message = text("if a buffer that was never cleared holds other bytes than zeros, {} ({})",
                       error.message, name_of(error.rule));
  error.rule = Rule::uninitialized;
  error.notes.clear();
  error.fix = leftover_fix;
  return error;
}

}  // namespace wavegrid::analysis
