// The report on a whole program, as text and as JSON. docs/check-programs.md describes the format.
#include <algorithm>
#include <cstring>
#include <map>

#include <nlohmann/json.hpp>

#include "report/program_wording.hpp"
#include "report/wording.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid {
namespace {

/// Such as "the program failed at width 128 (exit status 1)", or nothing.
std::string failure_text(const std::vector<ProgramRun>& runs) {
  std::map<std::string, std::vector<ProgramRun>> by_end;
  for (const ProgramRun& run : runs) {
    if (!run.failed()) continue;
    by_end[run.signal != 0 ? text("signal {}, {}", run.signal, strsignal(run.signal))
                           : text("exit status {}", run.status)]
        .push_back(run);
  }
  std::vector<std::string> parts;
  for (const auto& [end, those] : by_end)
    parts.push_back(text("{} ({})", report::runs_text(those), end));
  return parts.empty() ? "" : "the program failed " + join(parts, ", and ");
}

}  // namespace

std::string report::runs_text(const std::vector<ProgramRun>& runs) {
  std::map<std::string, std::vector<std::string>> widths;  // by profile
  for (const ProgramRun& run : runs) widths[run.profile].push_back(std::to_string(run.width));
  std::vector<std::string> parts;
  for (const auto& [profile, those] : widths) {
    parts.push_back(text("{}at width{} {}", profile.empty() ? "" : "as " + profile + " ",
                         those.size() == 1 ? "" : "s", join(those)));
  }
  return join(parts, " and ");
}

bool ProgramReport::failed() const {
  return std::ranges::any_of(runs, &ProgramRun::failed);
}

std::string ProgramReport::to_text(bool colour) const {
  std::string shown = check.to_text(colour);
  const auto add = [&](const std::string& what) {
    shown += report::painted("error:", "1;31", colour) + " " + report::printable(what) + "\n";
  };
  if (failed()) add(failure_text(runs));
  if (interrupted) add("the check was interrupted, so this report is not complete");
  return shown;
}

std::string ProgramReport::to_json() const {
  using Json = nlohmann::ordered_json;
  Json list = Json::array();
  for (const ProgramRun& run : runs) {
    list.push_back({{"profile", run.profile},
                    {"width", run.width},
                    {"failed", run.failed()},
                    {"status", run.status},
                    {"signal", run.signal},
                    {"devices", run.devices},
                    {"dispatches", run.dispatches}});
  }
  Json json = Json::parse(check.to_json());
  json["ok"] = ok();
  json["program"] = {{"command", command},
                     {"failure", failure_text(runs)},
                     {"interrupted", interrupted},
                     {"runs", list}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace wavegrid
