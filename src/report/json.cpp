// A report for scripts. docs/command.md describes the format.
#include <nlohmann/json.hpp>

#include <wavegrid/finding.hpp>

#include "report/wording.hpp"

namespace wavegrid {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Location& location) {
  return {{"file", location.file},
          {"line", location.line},
          {"instruction", location.instruction},
          {"source", location.source},
          {"note", location.note}};
}

Json json_of(const DispatchInfo& dispatch) {
  return {{"kernel", dispatch.kernel},       {"hash", dispatch.hash},
          {"constants", dispatch.constants}, {"number", dispatch.number},
          {"width", dispatch.width},         {"label", dispatch.label},
          {"saved_in", dispatch.saved_in}};
}

Json json_of(const Finding& finding) {
  Json locations = Json::array();
  for (const Location& location : finding.locations) locations.push_back(json_of(location));
  const Location first = finding.locations.empty() ? Location{} : finding.locations.front();
  Json json{{"rule", name_of(finding.rule)},
            {"severity", report::severity_name(finding.severity)},
            {"file", first.file},
            {"line", first.line},
            {"locations", locations},
            {"widths", finding.widths},
            {"message", finding.message},
            {"subject", finding.subject},
            {"count", finding.count},
            {"notes", finding.notes},
            {"fix", finding.fix}};
  if (!finding.dispatch.kernel.empty()) json["dispatch"] = json_of(finding.dispatch);
  return json;
}

Json json_of(const std::vector<Finding>& findings) {
  Json list = Json::array();
  for (const Finding& finding : findings) list.push_back(json_of(finding));
  return list;
}

Json json_of(const Coverage& coverage) {
  Json unreached = Json::array();
  for (const Location& location : coverage.unreached)
    unreached.push_back({{"file", location.file}, {"line", location.line}});
  return {{"widths", coverage.widths},       {"layouts", coverage.layouts},
          {"schedules", coverage.schedules}, {"runs", coverage.runs},
          {"launches", coverage.launches},   {"threads", coverage.threads},
          {"compared", coverage.compared},   {"lines", coverage.lines},
          {"unreached", unreached},          {"shadow_bytes", coverage.shadow_bytes}};
}

}  // namespace

std::string CheckReport::to_json() const {
  const Json json{{"version", 1},
                  {"ok", ok()},
                  {"findings", json_of(findings)},
                  {"accepted", json_of(accepted)},
                  {"silenced", silenced},
                  {"coverage", json_of(coverage)},
                  {"notes", notes}};
  // Names and source lines come from users' files, which need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace wavegrid
