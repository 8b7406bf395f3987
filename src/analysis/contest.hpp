#pragma once

#include <deque>
#include <map>
#include <span>
#include <vector>

#include <wavegrid/tune.hpp>

#include "analysis/written.hpp"
#include "timing/stopwatch.hpp"

namespace wavegrid::analysis {

/// Verifies and times variants of one launch. It leaves the arguments as it found them.
class Contest {
 public:
  struct Entrant {
    TuneVariant variant;
    Kernel kernel;
    std::vector<double> times;
  };

  /// Runs the default, whose output the others must have.
  Contest(const Device& device, const Source& source, Grid grid, const Arguments& arguments,
          const TuneOptions& options);
  Contest(const Contest&) = delete;
  Contest& operator=(const Contest&) = delete;
  ~Contest();

  Entrant& by_default() { return entrants_.front(); }
  std::deque<Entrant>& entrants() { return entrants_; }
  const std::vector<std::string>& notes() const { return notes_; }

  /// Builds and verifies it, the first time.
  Entrant& enter(Extent group_size, std::uint32_t width,
                 const std::vector<ConstantValue>& constants);

  /// Times those of them that are right, by turns, so that a change of clocks hits all alike. It
  /// makes at least `least_rounds`, and more while they are quick. Earlier times are dropped.
  void race(std::span<Entrant* const> field, std::uint32_t least_rounds);

 private:
  const Kernel& kernel_with(const std::vector<ConstantValue>& constants, bool is_guarded);
  void launch(const Kernel& kernel, const TuneVariant& variant) const;
  std::vector<Download> output_of(const TuneVariant& variant);
  /// Empty if there is none.
  std::string difference_in(const std::vector<Download>& output) const;

  const Device& device_;
  const Source& source_;
  Grid grid_;
  const Arguments& arguments_;
  const TuneOptions& options_;
  std::map<std::string, Kernel> kernels_;  // by their constants
  Written written_;
  Stopwatch stopwatch_;
  Comparison comparison_;
  std::vector<Download> expected_;
  std::vector<bool> is_unordered_;  // for each of those
  std::deque<Entrant> entrants_;
  std::map<std::string, Entrant*> known_;
  std::vector<std::string> notes_;
};

}  // namespace wavegrid::analysis
