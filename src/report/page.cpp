#include "report/page.hpp"

#include <algorithm>
#include <map>

#include <nlohmann/json.hpp>

#include "report/listing.hpp"
#include "support/strings.hpp"

namespace wavegrid::report {
namespace {

using Json = nlohmann::json;

constexpr std::size_t max_findings = 100;
constexpr std::size_t max_message_bytes = 1000;
constexpr std::uint64_t context_lines = 3;

/// Names and source lines come from users' files, which need not be UTF-8.
std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

const std::string& string_in(const Json& json) {
  return json.get_ref<const std::string&>();
}

void show(Listing& listing, const Json& place, std::uint64_t context) {
  listing.show(string_in(place.at("file")), place.at("line").get<std::uint64_t>(),
               place.value("source", ""), context);
}

void add_source(Listing& listing, const Source& source) {
  if (source.language == Language::spirv) return;
  std::vector<std::string_view> lines = split(source.code, '\n');
  // After such a directive, a line's place in the text is not its number in the reports.
  if (std::ranges::any_of(lines, [](auto line) { return trim(line).starts_with("#line "); }))
    return;
  const Json as_in_reports = Json::parse(dump(source.path.string()));
  listing.set_text(string_in(as_in_reports), std::move(lines));
}

void choose_lines(Listing& listing, const Json& check, const Json& counts) {
  std::vector<const Json*> remarks;
  std::vector<const Json*> counted;
  if (!check.is_null()) {
    for (const Json& finding : check.at("findings")) {
      for (const Json& location : finding.at("locations")) remarks.push_back(&location);
    }
  }
  if (!counts.is_null()) {
    for (const Json& file : counts.at("files")) {
      std::vector<std::string_view> lines;
      for (const Json& line : file.at("lines")) lines.emplace_back(string_in(line));
      if (!lines.empty()) listing.set_text(string_in(file.at("file")), std::move(lines));
    }
    for (const Json& advice : counts.at("advice")) remarks.push_back(&advice);
    for (const Json& line : counts.at("lines")) counted.push_back(&line);
  }
  std::ranges::stable_sort(counted, std::greater(), [](const Json* line) {
    return line->at("instructions").get<std::uint64_t>();
  });
  for (const std::uint64_t context : {std::uint64_t{0}, context_lines}) {
    for (const Json* place : remarks) show(listing, *place, context);
  }
  for (const std::uint64_t context : {std::uint64_t{0}, context_lines}) {
    for (const Json* place : counted) show(listing, *place, context);
  }
  listing.show_rest();
}

Json json_of(const Listing& listing) {
  Json files = Json::array();
  for (const Listing::File& file : listing.files()) {
    if (file.shown.empty()) continue;
    files.push_back({{"file", file.name}, {"line_count", file.text.size()}, {"lines", file.shown}});
  }
  return files;
}

/// Those of the places that are listed, without their text and their counters of 0.
Json listed(const Json& places, const Listing& listing) {
  Json kept = Json::array();
  for (const Json& place : places) {
    if (!listing.shows(string_in(place.at("file")), place.at("line").get<std::uint64_t>()))
      continue;
    Json& copy = kept.emplace_back(Json::object());
    for (const auto& item : place.items()) {
      if (item.key() == "active_lanes" || (item.key() != "source" && item.value() != 0))
        copy[item.key()] = item.value();
    }
  }
  return kept;
}

/// Keeps the first findings, and the counts of all.
void limit_findings(Json& check) {
  auto& findings = check.at("findings").get_ref<Json::array_t&>();
  const auto is_error = [](const Json& finding) { return finding.at("severity") == "error"; };
  check["errors"] = std::ranges::count_if(findings, is_error);
  check["warnings"] = std::ssize(findings) - std::ranges::count_if(findings, is_error);
  check["accepted"] = check.at("accepted").size();
  findings.resize(std::min(findings.size(), max_findings));
}

void shorten_strings(Json& json) {
  if (json.is_string()) json = cut_short(string_in(json), max_message_bytes);
  if (!json.is_structured()) return;
  for (Json& part : json) shorten_strings(part);
}

/// With no `<`, it can neither end its script element nor open a comment in it.
std::string report_of(const PageParts& parts) {
  const auto parse = [](const std::string& json) {
    return json.empty() ? Json() : Json::parse(json);
  };
  Json check = parse(parts.check);
  Json counts = parse(parts.counts);
  if (!check.is_null()) limit_findings(check);

  Listing listing;
  if (parts.source != nullptr) add_source(listing, *parts.source);
  choose_lines(listing, check, counts);
  Json sources = json_of(listing);
  if (!check.is_null()) {
    Json& unreached = check.at("coverage").at("unreached");
    unreached = listed(unreached, listing);
  }
  if (!counts.is_null()) {
    counts["lines"] = listed(counts.at("lines"), listing);
    counts.erase("files");
  }

  Json report{{"version", 1},
              {"command", parts.command},
              {"check", std::move(check)},
              {"counts", std::move(counts)},
              {"plan", parse(parts.plan)},
              {"sources", std::move(sources)},
              {"notes", parts.notes}};
  shorten_strings(report);
  std::string escaped;
  for (const char c : dump(report)) escaped += c == '<' ? "\\u003c" : std::string(1, c);
  return escaped;
}

}  // namespace

std::string write_page(const PageParts& parts) {
  std::map<std::string_view, std::string> slots{{"report", report_of(parts)}};
  std::string_view frame;
  for (const auto& [name, contents] : page_files()) {
    if (name.ends_with(".html")) frame = contents;
    if (name.ends_with(".css")) slots["style"] += contents;
    if (name.ends_with(".js")) slots["script"] += contents;
  }
  std::string page;
  for (auto open = frame.find("{{"); open != std::string_view::npos; open = frame.find("{{")) {
    const std::size_t close = frame.find("}}", open);
    page.append(frame.substr(0, open)).append(slots.at(frame.substr(open + 2, close - open - 2)));
    frame.remove_prefix(close + 2);
  }
  return page.append(frame);
}

}  // namespace wavegrid::report
