// The sweep: which runs a check makes, and what it does when one fails.
#include <wavegrid/check.hpp>

#include <algorithm>

#include "analysis/results.hpp"
#include "analysis/targets.hpp"
#include "check/shadow.hpp"
#include "engine/schedule_name.hpp"
#include "report/triage.hpp"
#include "support/fail.hpp"

namespace wavegrid {
namespace analysis {
namespace {

using std::size_t;
using std::uint64_t;

template <class T>
void add_once(std::vector<T>& list, const T& item) {
  if (std::ranges::count(list, item) == 0) list.push_back(item);
}

/// The text of an Error that blames the input, else nothing.
std::optional<std::string> complaint_in(const std::exception_ptr& failure) {
  try {
    if (failure) std::rethrow_exception(failure);
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::input) return error.what();
  } catch (...) {  // NOLINT: the caller throws it again
  }
  return std::nullopt;
}

class Sweep {
 public:
  Sweep(const std::function<void(Device&)>& work, const CheckOptions& options)
      : targets_(targets_for(options)),
        bench_{work, options, std::make_shared<checker::Arena>()},
        results_(options,
                 [this](const Configuration& configuration) { return run(configuration); }) {
    if (options.progress) bench_.tick = [this](uint64_t threads) { tell_progress(threads); };
  }

  /// Returns the findings, and fills in the rest of the report.
  std::vector<Finding> complete(CheckReport& report) {
    std::set<std::string> pinned;  // profiles under which another width would change nothing
    for (; done_ < targets_.size() && !is_over_; ++done_) {
      const Target& target = targets_[done_];
      if (!pinned.contains(target.profile) && sweep(target)) pinned.insert(target.profile);
    }
    findings_.drop_consequences();
    findings_.fold();
    results_.report(findings_, report_);
    std::vector<Finding> all = bench_.refusals.findings(bench_.sources);
    all.insert(all.end(), findings_.all().begin(), findings_.all().end());
    for (Finding& finding : all) {
      for (Location& location : finding.locations) bench_.sources.fill(location);
    }
    sum_up();
    report = std::move(report_);
    if (bench_.options.progress) bench_.options.progress({width_, 1});
    return all;
  }

 private:
  void tell_progress(uint64_t threads) {
    // The first run is most of the work at a width, and before any has ended its size is a guess.
    const auto expected = static_cast<double>(
        report_.coverage.threads != 0 ? report_.coverage.threads : threads + (1 << 22));
    const double within = 0.9 * std::min(1.0, static_cast<double>(threads) / expected);
    progress_ = std::max(progress_, std::min(0.99, (static_cast<double>(done_) + within) /
                                                       static_cast<double>(targets_.size())));
    try {
      bench_.options.progress({width_, progress_});
    } catch (...) {
      stop_ = std::current_exception();
      throw;
    }
  }

  Outcome run(const Configuration& configuration) {
    width_ = configuration.device.limits.width;
    if (bench_.tick) tell_progress(0);
    Outcome outcome = run_once(bench_, configuration);
    if (stop_) std::rethrow_exception(stop_);
    ++report_.coverage.runs;
    return outcome;
  }

  /// Returns whether its downloads can be trusted. Throws what the work threw, unless a fault that
  /// was found may be to blame.
  bool take(const Configuration& configuration, const Outcome& outcome) {
    const checker::Observations& seen = outcome.seen;
    if (outcome.failure && !seen.findings.has_error()) std::rethrow_exception(outcome.failure);
    if (outcome.failure)
      add_once<std::string>(
          report_.notes,
          "a run ended early after its fault, so what would have followed was not checked");
    const bool is_in_order = configuration.layout == LaneLayout::in_order;
    for (const Finding& finding : seen.findings.all()) {
      if (is_in_order) {
        findings_.add_from_run(finding);
      } else if (finding.severity == Severity::error) {
        findings_.add_from_run(layout_finding(configuration.layout, finding));
      }
    }
    Coverage& coverage = report_.coverage;
    for (const std::uint32_t width : outcome.widths) add_once(coverage.widths, width);
    add_once<std::string>(coverage.layouts, name_of(configuration.layout));
    add_once<std::string>(coverage.schedules, name_of(configuration.schedule));
    coverage.launches = std::max(coverage.launches, seen.launches);
    coverage.threads = std::max(coverage.threads, seen.threads);
    coverage.shadow_bytes = std::max(coverage.shadow_bytes, seen.shadow_bytes);
    for (const auto& [line, is_reached] : seen.lines) {
      if (!Sources::is_built_in(line.first)) lines_[line] |= is_reached;
    }
    if (seen.lost_count)
      add_once<std::string>(report_.notes,
                            "a group passed more barriers than the checker counts, and races after "
                            "those were not looked for");
    if (seen.ran_out_of_steps) {
      is_over_ = true;
      report_.notes.emplace_back("the check ended at the launch that ran out of steps");
    }
    return !seen.findings.has_error();
  }

  /// A GPU that refuses the work leaves the other rules to a device with no limits.
  std::optional<Outcome> first_run(const Target& target, Configuration& configuration) {
    Outcome outcome = run(configuration);
    const std::optional<std::string> complaint = complaint_in(outcome.failure);
    if (!complaint) return outcome;
    const std::string kernel = outcome.kernel;
    if (!target.profile.empty()) {
      configuration.device = unlimited_device(target.device.limits.width);
      configuration.device.groups_keep_running = target.device.groups_keep_running;
      outcome = run(configuration);
    }
    if (complaint_in(outcome.failure) && !outcome.is_refusal) return outcome;
    bench_.refusals.add(kernel, target.profile, *complaint);
    if (!outcome.is_refusal) return outcome;
    add_once<std::string>(report_.notes,
                          "the engine cannot run that kernel either, so no other rule has seen it");
    return std::nullopt;
  }

  /// Runs with other bytes in the buffers that were not cleared. Returns whether that is no error.
  /// Nothing else differs from the first run, so even a list that is appended to keeps its order.
  bool try_leftovers(const DeviceInfo& device) {
    const Outcome outcome = run({.device = device, .has_leftovers = true});
    std::vector<Finding> found;
    for (const Finding& finding : outcome.seen.findings.all()) {
      if (finding.severity == Severity::error) found.push_back(leftover_finding(finding));
    }
    if (found.empty()) found = results_.differences_by_leftovers(outcome);
    if (outcome.failure && found.empty()) std::rethrow_exception(outcome.failure);
    // What one width shows is nearly always there at all, so the others are spared a clean run.
    tries_leftovers_ = !found.empty() && !outcome.seen.ran_out_of_steps;
    for (const Finding& finding : found) findings_.add_from_run(finding);
    return std::ranges::count(found, Severity::error, &Finding::severity) == 0;
  }

  /// Returns whether every launch had pinned its width.
  bool sweep(const Target& target) {
    Configuration base{.device = target.device, .surveys = done_ == 0 && target.profile.empty()};
    std::optional<Outcome> first = first_run(target, base);
    if (!first) return false;
    bool is_sound = take(base, *first);
    if (!first->used_device)
      fail("the function made no use of the check's device, so nothing was checked");
    if (done_ == 0)
      report_.notes.insert(report_.notes.end(), first->hints.begin(), first->hints.end());
    const bool is_pinned = first->is_all_pinned;
    const bool has_ended = !first->failure;
    const bool has_unset_buffers = first->unset_buffers != 0;

    std::vector<Configuration> others;
    const Configuration sampled{.device = base.device, .samples = true};
    if (first->seen.order_matters) {
      others.emplace_back(sampled).schedule = Schedule::hostile;
      others.emplace_back(sampled).schedule = Schedule::reverse;
    }
    if (first->has_tall_groups) others.emplace_back(sampled).layout = LaneLayout::patches;
    if (!first->wave_uses.empty()) others.emplace_back(sampled).layout = LaneLayout::shuffled;
    results_.begin_width(base, std::move(*first));

    bool has_waited = false;
    for (const Configuration& other : others) {
      const bool is_layout = other.layout != LaneLayout::in_order;
      // A wait has been reported, or else this GPU starts its groups in order and ends it.
      if (!has_ended || is_over_ || (is_layout && !is_sound) || (has_waited && !is_layout))
        continue;
      const Outcome outcome = run(other);
      has_waited |= outcome.seen.has_waited;
      const bool is_clean = take(other, outcome);
      if (!is_layout) is_sound &= is_clean;
      if (is_clean && is_sound)
        is_layout ? results_.add_layout(other.layout, outcome) : results_.add_schedule(outcome);
    }
    if (has_unset_buffers && tries_leftovers_ && is_sound && has_ended && !is_over_)
      is_sound = try_leftovers(base.device);
    results_.end_width(is_sound);
    return is_pinned;
  }

  void sum_up() {
    Coverage& coverage = report_.coverage;
    std::ranges::sort(coverage.widths);
    coverage.lines = static_cast<std::uint32_t>(lines_.size());
    for (const auto& [line, is_reached] : lines_) {
      if (!is_reached)
        bench_.sources.fill(coverage.unreached.emplace_back(Location{line.first, line.second}));
    }
    if (coverage.launches == 0 && report_.notes.empty())
      report_.notes.emplace_back("no thread ran, so nothing was checked");
  }

  std::vector<Target> targets_;
  Bench bench_;
  Results results_;
  checker::Findings findings_;
  CheckReport report_;
  std::map<std::pair<std::string, std::uint32_t>, bool> lines_;
  size_t done_ = 0;  // targets
  std::uint32_t width_ = 0;
  double progress_ = 0;
  bool is_over_ = false;
  bool tries_leftovers_ = true;
  std::exception_ptr stop_;  // what the user's progress function threw
};

}  // namespace
}  // namespace analysis

CheckReport check(const std::function<void(Device&)>& work, const CheckOptions& options) {
  if (!work) fail("check was given no function to call");
  const report::Triage triage(options);
  CheckReport report;
  std::vector<Finding> findings = analysis::Sweep(work, options).complete(report);
  triage.apply(std::move(findings), report);
  return report;
}

}  // namespace wavegrid
