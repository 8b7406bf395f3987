#pragma once

#include <functional>
#include <map>

#include "analysis/dependence.hpp"

namespace wavegrid::analysis {

/// Compares the downloads of a check's runs, and keeps one copy of each distinct result.
class Results {
 public:
  /// Runs the work once more, to look into a difference.
  using Rerun = std::function<Outcome(const Configuration&)>;

  Results(const CheckOptions& options, Rerun rerun) : options_(options), rerun_(std::move(rerun)) {}

  /// A run with lanes and groups in order. The next three hold others at its width against it.
  void begin_width(const Configuration& configuration, Outcome base);
  void add_schedule(const Outcome& outcome);
  void add_layout(LaneLayout layout, const Outcome& outcome);
  /// For the downloads that leftovers change, up to the first that is an error.
  std::vector<Finding> differences_by_leftovers(const Outcome& outcome);
  /// A width at which a fault was found is not compared with others.
  void end_width(bool is_sound);

  void report(checker::Findings& findings, CheckReport& report);

 private:
  /// How a download varies with the schedule.
  enum class Order { fixed, permuted, arbitrary };

  struct Result {
    Download download;
    Configuration configuration;  ///< That first gave it.
    Widths widths;
  };

  struct Series {
    std::size_t position = 0;  ///< Among the downloads of a run.
    Order order = Order::fixed;
    std::vector<Result> results;
    std::optional<Finding> layout;
    std::size_t runs = 0;  ///< That it was compared in.
  };

  Series& series_of(const Download& download);
  /// From another download to that of the base run, where rounding does not explain it.
  std::optional<Difference> difference(const Download& other, const Download& own);
  /// The line that wrote a result's byte. Nothing if the work does not repeat that result.
  std::optional<Location> trace(const Download& download, Configuration configuration,
                                std::uint64_t offset);
  std::optional<Finding> width_dependence(Series& series);

  const CheckOptions& options_;
  Rerun rerun_;
  std::map<Download::Key, Series> series_;
  Clues clues_;
  bool repeats_ = true;

  Configuration configuration_;
  Outcome base_;
  std::vector<Outcome> nudged_;  // with every rounding upward, then downward
};

}  // namespace wavegrid::analysis
