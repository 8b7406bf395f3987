#include "report/baseline.hpp"

#include <algorithm>

#include "report/wording.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"
#include "support/json.hpp"
#include "support/strings.hpp"

namespace wavegrid::report {
namespace {

using json::Json, json::list_of, json::member, json::refuse, json::string_of;

constexpr std::uint32_t format_version = 1;
constexpr std::uint64_t max_file_bytes = std::uint64_t{16} << 20;
constexpr std::size_t most_columns = 400;

/// As it is stored. Bytes that JSON cannot hold are escaped, so that they still match when read.
std::string stored(std::string_view raw) {
  return printable(trim(raw), most_columns);
}

Baseline::Entry entry_for(const Finding& finding, Severity severity) {
  Baseline::Entry entry{{}, finding.rule, stored(finding.subject), severity};
  for (const Location& location : finding.locations) {
    std::string code = stored(location.source);
    if (code.empty()) code = stored(location.instruction);
    if (code.empty() && location.line != 0) code = text("line {}", location.line);
    // SPIR-V keeps the paths of the system that compiled it.
    const std::string name = location.file.substr(location.file.find_last_of("/\\") + 1);
    entry.places.push_back({stored(name), std::move(code)});
  }
  std::ranges::sort(entry.places);
  return entry;
}

std::string read_text(const Json& value) {
  return stored(string_of(value));
}

Severity read_severity(const Json& value) {
  if (value != "error" && value != "warning") refuse(value, R"("error" or "warning")");
  return value == "error" ? Severity::error : Severity::warning;
}

Baseline::Place read_place(const Json& object) {
  Baseline::Place place;
  place.file = member(object, "file", read_text);
  place.code = member(object, "code", read_text);
  return place;
}

/// Other keys are passed over, which leaves room for a team's own, such as a reason.
Baseline::Entry read_entry(const Json& object) {
  Baseline::Entry entry;
  entry.rule = member(object, "rule", [](const Json& name) { return rule_named(string_of(name)); });
  entry.severity = member(object, "severity", read_severity);
  entry.subject = member(object, "subject", read_text);
  entry.places =
      member(object, "locations", [](const Json& list) { return list_of(list, read_place); });
  std::ranges::sort(entry.places);
  return entry;
}

}  // namespace

Baseline Baseline::parse(std::string bytes) {
  const Json file = json::parse_versioned(std::move(bytes), "baseline", format_version);
  if (file.contains("coverage")) {
    fail("it is a report, not a baseline; write one with --save-baseline (in C++, save_baseline)");
  }
  Baseline baseline;
  for (Entry& entry :
       member(file, "accepted", [](const Json& list) { return list_of(list, read_entry); }))
    baseline.entries_.insert(std::move(entry));
  return baseline;
}

Baseline Baseline::read(const std::filesystem::path& file) {
  std::string bytes = with_context("baseline", [&] { return read_file(file, max_file_bytes); });
  return with_context("baseline " + file.string(), [&] { return parse(std::move(bytes)); });
}

std::string Baseline::to_json() const {
  const auto literal = [](std::string_view value) { return Json(value).dump(); };
  std::vector<std::string> entries;
  for (const Entry& entry : entries_) {
    std::vector<std::string> places;
    for (const Place& place : entry.places) {
      places.push_back(
          text("\n      {{\"file\": {}, \"code\": {}}}", literal(place.file), literal(place.code)));
    }
    entries.push_back(text(R"(
    {{"rule": "{}", "severity": "{}", "subject": {}, "locations": [{}
    ]}})",
                           name_of(entry.rule), severity_name(entry.severity),
                           literal(entry.subject), join(places, ",")));
  }
  return text("{{\n  \"version\": {},\n  \"accepted\": [{}\n  ]\n}}\n", format_version,
              join(entries, ","));
}

void Baseline::save(const std::filesystem::path& file) const {
  const std::string contents = to_json();
  if (contents.size() > max_file_bytes) {
    fail("cannot write {}: {} findings are over a baseline's limit of {}; allow a rule instead",
         file.string(), entries_.size(), bytes_text(max_file_bytes));
  }
  PendingFile pending(file);
  pending.write(contents);
  pending.commit();
}

void Baseline::add(const Finding& finding) {
  entries_.insert(entry_for(finding, finding.severity));
}

bool Baseline::take(const Finding& finding, Severity severity) {
  const auto found = entries_.find(entry_for(finding, severity));
  if (found == entries_.end()) return false;
  entries_.erase(found);
  return true;
}

}  // namespace wavegrid::report
