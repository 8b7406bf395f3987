#include "analysis/results.hpp"

#include <algorithm>
#include <array>

#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::analysis {
namespace {

using std::size_t;

/// Later downloads mostly differ because an earlier one does.
void add_unless_explained(std::vector<Finding>& found, Finding finding) {
  const auto earlier = std::ranges::find_if(found, [&](const Finding& other) {
    return other.rule == finding.rule && std::ranges::includes(other.widths, finding.widths);
  });
  if (earlier == found.end()) {
    found.push_back(std::move(finding));
    return;
  }
  const std::string note = text("`{}` differs too", finding.subject);
  if (earlier->subject != finding.subject && std::ranges::count(earlier->notes, note) == 0) {
    earlier->notes.push_back(note);
  }
}

}  // namespace

Results::Series& Results::series_of(const Download& download) {
  const auto [known, is_new] = series_.try_emplace(download.key);
  if (is_new) known->second.position = series_.size();
  return known->second;
}

void Results::begin_width(const Configuration& configuration, Outcome base) {
  configuration_ = configuration;
  configuration_.surveys = false;
  base_ = std::move(base);
  nudged_.clear();
  for (const Download& download : base_.downloads) series_of(download);
}

std::optional<Difference> Results::difference(const Download& other, const Download& own) {
  Comparison comparison{options_.tolerance};
  std::optional<Difference> found = comparison.difference(other, own);
  if (options_.tolerance || !base_.seen.adds_floats) return found;
  comparison.adds_halves = base_.seen.adds_halves;
  comparison.makes_halves = base_.seen.makes_halves;
  constexpr std::array modes{FE_UPWARD, FE_DOWNWARD};
  for (size_t at = 0; at < modes.size() && found; ++at) {
    if (at == nudged_.size()) {
      Configuration configuration = configuration_;
      configuration.rounding = modes[at];
      nudged_.push_back(rerun_(configuration));
    }
    const Download* const nudged = nudged_[at].find(own.key);
    if (nudged == nullptr || nudged->bytes.size() != own.bytes.size()) break;
    comparison.nudged.push_back(nudged);
    found = comparison.difference(other, own);
  }
  return found;
}

std::optional<Location> Results::trace(const Download& download, Configuration configuration,
                                       std::uint64_t offset) {
  configuration.traced = {download.key, download.home_of(offset)};
  const Outcome again = rerun_(configuration);
  const Download* const twin = again.find(download.key);
  if (twin == nullptr || Comparison{options_.tolerance}.difference(download, *twin)) {
    repeats_ = false;
    return std::nullopt;
  }
  return again.writer.value_or(Location{again.kernel});
}

void Results::add_schedule(const Outcome& outcome) {
  const Comparison plainly{options_.tolerance};
  for (const Download& download : outcome.downloads) {
    const Download* const own = base_.find(download.key);
    ++series_of(download).runs;
    Order& order = series_of(download).order;
    if (own == nullptr || order == Order::arbitrary || !plainly.difference(download, *own))
      continue;
    if (plainly.same_in_any_order(download, *own)) {
      order = Order::permuted;
    } else if (difference(download, *own)) {
      order = Order::arbitrary;
    }
  }
}

void Results::add_layout(LaneLayout layout, const Outcome& outcome) {
  const Comparison plainly{options_.tolerance};
  for (const Download& download : outcome.downloads) {
    const Download* const own = base_.find(download.key);
    Series& series = series_of(download);
    ++series.runs;
    if (own == nullptr || series.order == Order::arbitrary || !plainly.difference(download, *own))
      continue;
    // Lanes take their turns at an atomic in order, so a layout reorders what a schedule cannot.
    if (base_.seen.order_matters && plainly.same_in_any_order(download, *own)) continue;
    const std::optional<Difference> found = difference(download, *own);
    if (!found) continue;
    if (!series.layout) {
      const std::optional<Location> writer = trace(*own, configuration_, found->offset);
      if (!writer) continue;
      series.layout = layout_finding(layout, *found, *writer);
      series.layout->subject = download.name();
    }
    Widths widths(series.layout->widths.begin(), series.layout->widths.end());
    widths.insert(base_.widths.begin(), base_.widths.end());
    series.layout->widths.assign(widths.begin(), widths.end());
  }
}

std::vector<Finding> Results::differences_by_leftovers(const Outcome& outcome) {
  // Each look costs a run, and a loop may download one buffer many times.
  std::set<std::string> differing;
  std::vector<Finding> found;
  const Comparison plainly{options_.tolerance};
  for (const Download& download : outcome.downloads) {
    const Download* const own = base_.find(download.key);
    if (own == nullptr || !repeats_ || differing.contains(download.name())) continue;
    const std::optional<Difference> change = plainly.difference(download, *own);
    if (!change) continue;
    differing.insert(download.name());
    const std::optional<Location> writer = trace(*own, configuration_, change->offset);
    if (!writer) continue;
    Finding& finding = found.emplace_back(leftover_finding(*change, *writer));
    finding.subject = download.name();
    finding.widths.assign(base_.widths.begin(), base_.widths.end());
    // Later downloads mostly differ because this one does.
    if (finding.severity == Severity::error) break;
  }
  return found;
}

void Results::end_width(bool is_sound) {
  if (!is_sound) return;
  const std::uint32_t width =
      base_.widths.size() == 1 ? *base_.widths.begin() : configuration_.device.limits.width;
  clues_.wave_uses.insert(base_.wave_uses.begin(), base_.wave_uses.end());
  if (base_.seen.cut_ballot) clues_.cut_ballots.emplace(width, *base_.seen.cut_ballot);
  const Comparison plainly{options_.tolerance};
  for (Download& download : base_.downloads) {
    Series& series = series_of(download);
    ++series.runs;
    if (series.order == Order::arbitrary) continue;
    auto same = std::ranges::find_if(series.results, [&](const Result& result) {
      return !plainly.difference(result.download, download) ||
             (series.order == Order::permuted &&
              plainly.same_in_any_order(result.download, download));
    });
    if (same == series.results.end()) {
      same = std::ranges::find_if(series.results, [&](const Result& result) {
        return !difference(result.download, download);
      });
    }
    if (same != series.results.end()) {
      same->widths.insert(width);
    } else {
      series.results.push_back({std::move(download), configuration_, {width}});
    }
  }
}

std::optional<Finding> Results::width_dependence(Series& series) {
  const Comparison plainly{options_.tolerance};
  std::vector<const Result*> distinct;
  std::vector<Widths> sets;
  // That the order is free may have shown only after some were kept apart.
  for (const Result& result : series.results) {
    const auto same = std::ranges::find_if(distinct, [&](const Result* other) {
      return series.order == Order::permuted &&
             plainly.same_in_any_order(other->download, result.download);
    });
    if (same == distinct.end()) {
      distinct.push_back(&result);
      sets.push_back(result.widths);
    } else {
      sets[static_cast<size_t>(same - distinct.begin())].insert(result.widths.begin(),
                                                                result.widths.end());
    }
  }
  if (distinct.size() < 2) return std::nullopt;
  const size_t meant = likely_meant(sets);
  const size_t other = meant == 0 ? 1 : 0;
  const std::optional<Difference> found =
      plainly.difference(distinct[meant]->download, distinct[other]->download);
  if (!found) return std::nullopt;
  std::optional<Location> writer;
  // At one of the two, the element may never be written.
  for (const Result* result : {distinct[other], distinct[meant]}) {
    writer = trace(result->download, result->configuration, found->offset);
    if (!writer) return std::nullopt;
    if (!writer->note.empty()) break;
  }
  Finding finding = width_finding(sets, meant, other, *found, *writer, clues_);
  finding.subject = distinct[meant]->download.name();
  if (series.order == Order::permuted) finding.notes.emplace_back("it differs in any order too");
  return finding;
}

void Results::report(checker::Findings& findings, CheckReport& report) {
  std::map<size_t, std::pair<const std::string*, Series*>> in_order;
  for (auto& [key, series] : series_) in_order[series.position] = {&key.first, &series};
  std::vector<Finding> found;
  std::set<std::string> names;
  std::set<std::string> arbitrary;
  std::set<std::string> compared;
  std::set<std::string> differing;
  for (const auto& [position, entry] : in_order) {
    const auto& [name, series] = entry;
    names.insert(*name);
    if (std::ranges::count(options_.ignore, *name) != 0) continue;
    if (series->order == Order::arbitrary) {
      arbitrary.insert(quote(*name));
      continue;
    }
    if (series->runs > 1 && *name != unnamed) compared.insert(*name);
    // Each look costs a run, and a loop may download one buffer many times.
    if (differing.contains(*name) || !repeats_) continue;
    if (std::optional<Finding> finding = width_dependence(*series)) {
      differing.insert(*name);
      add_unless_explained(found, std::move(*finding));
    } else if (series->layout) {
      add_unless_explained(found, *series->layout);
    }
  }
  for (const std::string& name : options_.ignore) {
    if (!names.contains(name))
      report.notes.push_back(
          text("{} is to be ignored, but nothing of that name was downloaded", quote(name)));
  }
  if (!repeats_) {
    report.notes.emplace_back(
        "results were not compared: two runs that were alike downloaded different data. Give each "
        "run the same input");
    return;
  }
  if (!arbitrary.empty()) {
    report.notes.push_back(
        text("not compared, since more than their order changes with the schedule: {}",
             join(std::vector(arbitrary.begin(), arbitrary.end()))));
  }
  report.coverage.compared.assign(compared.begin(), compared.end());
  for (Finding& finding : found) findings.add_from_run(std::move(finding));
}

}  // namespace wavegrid::analysis
