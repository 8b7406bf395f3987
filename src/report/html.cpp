#include <wavegrid/html.hpp>

#include "report/page.hpp"

namespace wavegrid {
namespace {

std::string page_of(const char* command, const CheckReport* check, const ProfileReport* counts,
                    const Plan* plan, const PageOptions& options) {
  const auto json_of = [](const auto* part) { return part != nullptr ? part->to_json() : ""; };
  return report::write_page({.command = command,
                             .source = options.source,
                             .check = json_of(check),
                             .counts = json_of(counts),
                             .plan = json_of(plan),
                             .notes = options.notes});
}

}  // namespace

std::string to_html(const Plan& plan, const PageOptions& options) {
  return page_of("plan", nullptr, options.counts, &plan, options);
}

std::string to_html(const ProfileReport& report, const PageOptions& options) {
  return page_of("profile", nullptr, &report, options.plan, options);
}

std::string to_html(const CheckReport& report, const PageOptions& options) {
  return page_of("check", &report, options.counts, options.plan, options);
}

}  // namespace wavegrid
