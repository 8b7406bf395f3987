// A profile for people: the launches, a table of the lines, and what to change.
#include <algorithm>
#include <array>
#include <cmath>
#include <ostream>

#include <wavegrid/profiler.hpp>

#include "report/wording.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid {
namespace report {
namespace {

using std::size_t;
using std::uint64_t;

constexpr size_t source_columns = 64;

/// Only none is 0%, and only all is 100%.
std::string percent(uint64_t part, uint64_t whole) {
  if (whole == 0) return "";
  const double share = std::round(100 * static_cast<double>(part) / static_cast<double>(whole));
  if (share == 0 && part != 0) return "<1%";
  return text("{}%", part == whole ? 100 : std::min(share, 99.0));
}

/// Such as "32.0 (4.0)": turns a request, and how few could have done.
std::string per_request(uint64_t turns, uint64_t least, uint64_t requests) {
  if (requests == 0) return "";
  const auto count = static_cast<double>(requests);
  return text("{:.1f} ({:.1f})", static_cast<double>(turns) / count,
              static_cast<double>(least) / count);
}

constexpr std::array headings{"line",    "work",    "lanes",       "diverged",
                              "skipped", "sectors", "bank passes", "atomics"};

struct Row {
  std::array<std::string, headings.size()> cells;
  std::string source = {};
  const char* style = nullptr;
};

Row row_of(std::string name, const Counters& counts, const Counters& totals) {
  const auto of_branches = [&](uint64_t part) {
    return part != 0 ? text("{}/{}", part, counts.branches) : "";
  };
  return {{std::move(name), percent(counts.instructions, totals.instructions),
           percent(counts.lane_instructions, counts.lane_slots),
           of_branches(counts.divergent_branches),
           counts.skipped_blocks != 0 ? std::to_string(counts.skipped_blocks) : "",
           per_request(counts.sectors, counts.least_sectors, counts.requests),
           per_request(counts.bank_passes, counts.bank_passes - counts.bank_conflicts,
                       counts.shared_requests),
           per_request(counts.atomics, counts.atomics - counts.repeated_atomics,
                       counts.atomic_requests)}};
}

std::vector<Row> rows_of(const ProfileReport& report) {
  std::vector<Row> rows(1, {.cells = {}, .style = "1"});
  std::ranges::copy(headings, rows[0].cells.begin());
  const std::string* file = nullptr;
  for (const ProfiledLine& line : report.lines) {
    const Location& place = line.location;
    if (report.files.size() > 1 && (file == nullptr || *file != place.file))
      rows.push_back({{}, printable(place.file) + ":", "1"});
    file = &place.file;
    Row& row = rows.emplace_back(row_of(std::to_string(place.line), line.counters, report.totals));
    row.source = printable(trim(place.source), source_columns);
    for (const Advice& advice : report.advice) {
      if (advice.location.file == place.file && advice.location.line == place.line)
        row.style = "33";
    }
  }
  rows.emplace_back(row_of("all", report.totals, report.totals)).style = "1";
  return rows;
}

std::string table_text(const ProfileReport& report, bool colour) {
  const std::vector<Row> rows = rows_of(report);
  const Row& totals = rows.back();
  std::array<size_t, headings.size()> widths{};
  for (const Row& row : rows) {
    for (size_t at = 0; at < widths.size(); ++at)
      widths[at] = std::max(widths[at], row.cells[at].size());
  }
  std::string table;
  for (const Row& row : rows) {
    std::string line;
    for (size_t at = 0; at < widths.size(); ++at) {
      if (!totals.cells[at].empty()) line += text("{:>{}}  ", row.cells[at], widths[at]);
    }
    line += row.source;
    line.erase(line.find_last_not_of(' ') + 1);
    table += (row.style != nullptr ? painted(line, row.style, colour) : line) + "\n";
  }
  if (report.totals.requests + report.totals.shared_requests + report.totals.atomics != 0)
    table +=
        "Memory is counted for each request of a wave. In brackets is the least that could do.\n";
  return table;
}

std::string launch_text(const ProfiledLaunch& launch, const std::string& profile, bool colour) {
  const uint64_t groups = launch.group_count.volume();
  std::string shown =
      text("{} as {}: {} of {}, width {}{}\n", printable(launch.kernel), printable(profile),
           counted(groups, "group", "groups"), to_string(launch.group_size), launch.width,
           launch.count > 1 ? text(", {} times", launch.count) : "");
  if (launch.is_sampled()) {
    shown += text("  {}: the counts are of {} of those groups, {}\n",
                  painted("sampled", "1;36", colour), launch.counted_groups,
                  launch.counted_first ? "the first, since groups may wait for each other"
                                       : "spread over the grid");
  }
  return shown;
}

std::string advice_text(const std::vector<Advice>& all, bool colour) {
  if (all.empty()) return "The counts show nothing worth changing.\n";
  std::string shown = painted("Most worth changing:", "1", colour) + "\n";
  for (size_t at = 0; at < all.size(); ++at) {
    shown += text("{}. {}: {}\n   fix: {}\n", at + 1, printable(place_of(all[at].location)),
                  printable(all[at].message), printable(all[at].fix));
  }
  return shown;
}

}  // namespace
}  // namespace report

bool ProfileReport::is_sampled() const {
  return std::ranges::any_of(launches, &ProfiledLaunch::is_sampled);
}

std::string ProfileReport::to_text(bool colour) const {
  std::string shown;
  for (const ProfiledLaunch& launch : launches)
    shown += report::launch_text(launch, profile, colour);
  for (const std::string& note : notes) shown += "note: " + report::printable(note) + "\n";
  if (launches.empty()) return shown;
  shown += "\n" + report::table_text(*this, colour) + "\n";
  if (advice.empty() && totals.instructions != 0 && totals.active_lanes() < 0.6) {
    return shown + text(
                       "No one line stands out, but only {:.0f}% of lanes are active. `wavegrid "
                       "plan` shows how the groups fit the grid.\n",
                       100 * totals.active_lanes());
  }
  return shown + report::advice_text(advice, colour);
}

std::ostream& operator<<(std::ostream& stream, const ProfileReport& report) {
  return stream << report.to_text();
}

}  // namespace wavegrid
