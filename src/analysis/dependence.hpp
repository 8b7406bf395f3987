// Words what differs between runs: by the width, by the layout, and by what buffers held before.
#pragma once

#include <set>
#include <vector>

#include "analysis/run.hpp"

namespace wavegrid::analysis {

using Widths = std::set<std::uint32_t>;

/// Which of these sets of agreeing widths most likely has the result that the author meant.
std::size_t likely_meant(const std::vector<Widths>& sets);

/// What the runs at all widths have shown of how waves are used.
struct Clues {
  std::set<WaveUse> wave_uses;
  std::map<std::uint32_t, Location> cut_ballots;  ///< By width.
};

/// `difference` is from the set `meant` to the set `other`.
Finding width_finding(const std::vector<Widths>& sets, std::size_t meant, std::size_t other,
                      const Difference& difference, Location writer, const Clues& clues);

const char* name_of(LaneLayout layout);

/// `difference` is from the layout to lanes in order.
Finding layout_finding(LaneLayout layout, const Difference& difference, Location writer);
/// For an error that only this layout shows.
Finding layout_finding(LaneLayout layout, Finding error);

/// `difference` is from a run with leftovers to one with zeros.
Finding leftover_finding(const Difference& difference, Location writer);
/// For an error that only leftovers show.
Finding leftover_finding(Finding error);

}  // namespace wavegrid::analysis
