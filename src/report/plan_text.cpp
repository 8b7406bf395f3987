// A plan for people: what all GPUs share, a table of what differs, and the advice.
#include <algorithm>
#include <functional>
#include <ostream>

#include "report/plan_wording.hpp"
#include "report/wording.hpp"
#include "support/arithmetic.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid {
namespace {

using report::columns_of, report::painted, report::percent, report::printable, report::size_text;
using Row = ProfilePlan;
using Rows = std::vector<ProfilePlan>;
using Lines = std::vector<std::string>;

constexpr std::size_t line_columns = 100;
constexpr const char* bold = "1";
constexpr const char* red = "1;31";
constexpr const char* green = "1;32";
constexpr const char* yellow = "33";

std::string number(std::uint64_t count) {
  if (count == max_uint64) return "over 10^19";
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); count > 9999 && end > 3; end -= 3)
    digits.insert(end - 3, ",");
  return digits;
}

std::string counted(std::uint64_t count, const char* one) {
  return text("{} {}{}", number(count), one, count == 1 ? "" : "s");
}

template <class Of>
bool differs(const Rows& rows, const Of& of) {
  return std::ranges::any_of(
      rows, [&](const Row& row) { return std::invoke(of, row) != std::invoke(of, rows.front()); });
}

bool sizes_differ(const Rows& rows) {
  return differs(rows, [](const Row& row) { return row.fill.group_size; });
}

/// `lead` is already painted, and takes `lead_columns`. Later lines start under the first's text.
std::string wrapped(std::string lead, std::size_t lead_columns, const std::string& words) {
  std::size_t column = lead_columns;
  for (const std::string_view word : split(words, ' ')) {
    if (column > lead_columns) {
      const bool fits = column + 1 + columns_of(word) <= line_columns;
      lead += fits ? " " : "\n" + std::string(lead_columns, ' ');
      column = fits ? column + 1 : lead_columns;
    }
    lead += word;
    column += columns_of(word);
  }
  return lead + "\n";
}

std::string heading(const Plan& plan, bool colour) {
  const Rows& rows = plan.profiles;
  const Row& first = rows.front();
  const GridFill& fill = first.fill;
  const bool has_one_size = !sizes_differ(rows);
  const std::string count = size_text(plan.grid.count);
  std::string title = plan.kernel.empty() ? "" : printable(plan.kernel) + ": ";
  const char* const plural = plan.grid.count == Extent{} ? "" : "s";
  if (plan.grid.unit == Grid::Unit::threads) {
    title += text("{} thread{}", count, plural);
    if (has_one_size)
      title += text(" in {} of {}", counted(fill.groups, "group"), size_text(fill.group_size));
  } else {
    title += text("{} group{}", count, plural);
    if (has_one_size)
      title +=
          text(" of {}, {} in all", size_text(fill.group_size), counted(fill.threads, "thread"));
  }
  std::string lines = painted(title, bold, colour) + "\n";
  if (plan.grid.empty()) lines += "The grid is empty, so a launch does nothing.\n";
  if (has_one_size && fill.edge_groups != 0) {
    lines += text("The ragged edge has {}, with {}.\n", counted(fill.edge_groups, "group"),
                  counted(fill.idle_threads, "idle thread"));
  }
  if (first.shared_bytes != 0 && !differs(rows, &Row::shared_bytes))
    lines += text("A group has {} of shared memory.\n", bytes_text(first.shared_bytes));
  if (first.registers != 0 && !differs(rows, &Row::registers))
    lines += text("A thread has {}.\n", counted(first.registers, "register"));
  return lines;
}

struct Column {
  const char* title;
  bool is_shown;
  std::function<std::string(const Row&)> cell;
  bool is_number = true;
  std::function<const char*(const Row&)> style = {};  ///< It may give null, for none.
};

std::vector<Column> columns_for(const Rows& rows) {
  const bool has_sizes = sizes_differ(rows);
  const bool has_edge =
      std::ranges::any_of(rows, [](const Row& row) { return row.fill.edge_groups != 0; });
  const auto alarm = [](const Row& row) { return row.limits_broken.empty() ? nullptr : red; };
  const auto occupancy = [](const Row& row) -> std::string {
    if (row.occupancy) return report::occupancy_text(*row.occupancy);
    return row.limits_broken.empty() ? "unknown" : "-";
  };
  const auto bound = [](const Row& row) -> std::string {
    Lines parts;
    if (row.occupancy) parts.push_back(report::bounds_text(*row.occupancy));
    if (!row.limits_broken.empty()) parts.emplace_back("a limit is broken");
    return join(parts, "; ");
  };
  return {
      {"profile", true, [](const Row& row) { return printable(row.name); }, false, alarm},
      {"width", true, [](const Row& row) { return number(row.width); }},
      {"size", has_sizes, [](const Row& row) { return size_text(row.fill.group_size); }},
      {"groups", has_sizes, [](const Row& row) { return number(row.fill.groups); }},
      {"at edge", has_sizes && has_edge,
       [](const Row& row) { return number(row.fill.edge_groups); }},
      {"idle threads", has_sizes && has_edge,
       [](const Row& row) { return number(row.fill.idle_threads); }},
      {"waves", true, [](const Row& row) { return number(row.fill.waves_per_group); }},
      {"lane use", true, [](const Row& row) { return percent(row.fill.lane_use); }, true,
       [](const Row& row) { return row.fill.lane_use < 1 ? yellow : nullptr; }},
      {"with edge", has_edge, [](const Row& row) { return percent(row.fill.grid_lane_use); }},
      {"shared", differs(rows, &Row::shared_bytes),
       [](const Row& row) { return bytes_text(row.shared_bytes); }},
      {"registers", differs(rows, &Row::registers),
       [](const Row& row) { return row.registers != 0 ? number(row.registers) : ""; }},
      {"occupancy", true, occupancy},
      {"bound by", true, bound, false, alarm},
  };
}

std::string table(const Rows& rows, bool colour) {
  Lines lines(rows.size() + 1);
  for (const Column& column : columns_for(rows)) {
    if (!column.is_shown) continue;
    Lines cells{column.title};
    for (const Row& row : rows) cells.push_back(column.cell(row));
    std::size_t width = 0;
    for (const std::string& cell : cells) width = std::max(width, columns_of(cell));
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const char* style = bold;
      if (i != 0) style = column.style ? column.style(rows[i - 1]) : nullptr;
      const std::string shown = style != nullptr ? painted(cells[i], style, colour) : cells[i];
      const std::string gap(width - columns_of(cells[i]), ' ');
      lines[i] += (column.is_number ? gap + shown : shown + gap) + "  ";
    }
  }
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  return join(lines, "\n") + "\n";
}

std::string legend(const Rows& rows) {
  const auto is_estimate = [](const Row& row) {
    return row.occupancy && row.occupancy->is_estimate;
  };
  if (std::ranges::none_of(rows, is_estimate)) return "";
  if (std::ranges::any_of(rows,
                          [&](const Row& row) { return is_estimate(row) && row.registers == 0; }))
    return "~ is an estimate. Registers may lower it: give --registers, or a kernel and that "
           "vendor's --device.\n";
  return "~ is an estimate: the GPU's figures are unconfirmed, or the registers are another "
         "GPU's.\n";
}

/// Values by a text, in the order in which the texts came.
template <class Value>
using Grouped = std::vector<std::pair<std::string, Value>>;

template <class Value>
Value& entry_for(Grouped<Value>& all, const std::string& key) {
  const auto found = std::ranges::find(all, key, &std::pair<std::string, Value>::first);
  return found != all.end() ? found->second : all.emplace_back(key, Value{}).second;
}

/// The sentence, with the profiles that it is about unless that is all of them.
std::string about(const std::string& sentence, const Lines& names, const Rows& rows) {
  return printable(names.size() == rows.size() ? sentence : text("{} ({})", sentence, join(names)));
}

std::string remarks(const Rows& rows, Lines Row::* list, const std::string& label,
                    const char* style, bool colour) {
  Grouped<Lines> names;
  for (const Row& row : rows) {
    for (const std::string& remark : row.*list) entry_for(names, remark).push_back(row.name);
  }
  std::string lines;
  for (const auto& [remark, those] : names)
    lines +=
        wrapped(painted(label, style, colour) + " ", label.size() + 1, about(remark, those, rows));
  return lines;
}

std::string suggestions(const Plan& plan, bool colour) {
  struct Offer {
    std::string reason;  // the first that was given
    Grouped<Lines> problems;
  };
  Grouped<Offer> offers;
  for (const Row& row : plan.profiles) {
    for (const SizeSuggestion& better : row.suggestions) {
      const std::string size = size_text(better.fill.group_size);
      Offer& offer = entry_for(offers, size);
      if (offer.reason.empty()) offer.reason = better.reason;
      const std::string other =
          better.reason == offer.reason ? "" : text("; with {}, {}", size, better.reason);
      entry_for(offer.problems, better.problem + other).push_back(row.name);
    }
  }
  std::string lines;
  for (const auto& [size, offer] : offers) {
    lines += wrapped(painted("try", green, colour) + " ", 4, size + ": " + offer.reason);
    for (const auto& [problem, those] : offer.problems)
      lines += wrapped("  - ", 4, about(problem, those, plan.profiles));
  }
  if (lines.empty()) return lines;
  if (!plan.group_size_is_open) lines += "The kernel fixes its size, so change it in the source.\n";
  if (plan.grid.unit == Grid::Unit::groups)
    lines += "Another size needs another count of groups.\n";
  return lines;
}

}  // namespace

std::string Plan::to_text(bool colour) const {
  if (profiles.empty()) return "";
  Lines parts{heading(*this, colour), table(profiles, colour) + legend(profiles),
              remarks(profiles, &Row::limits_broken, "limit:", red, colour),
              suggestions(*this, colour), remarks(profiles, &Row::notes, "note:", bold, colour)};
  std::erase(parts, "");
  return join(parts, "\n");
}

std::ostream& operator<<(std::ostream& stream, const Plan& plan) {
  return stream << plan.to_text();
}

}  // namespace wavegrid
