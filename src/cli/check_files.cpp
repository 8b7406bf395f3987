#include "cli/check_files.hpp"

#include "cli/console.hpp"
#include "support/fail.hpp"

namespace wavegrid::cli {
namespace {

namespace fs = std::filesystem;

bool is_same_file(const std::string& a, const std::string& b) {
  std::error_code missing;
  return !a.empty() && (fs::equivalent(a, b, missing) ||
                        fs::path(a).lexically_normal() == fs::path(b).lexically_normal());
}

}  // namespace

CheckFiles::CheckFiles(const CheckFlags& flags, const std::string& subject, const char* kind)
    : baseline_(flags.save_baseline) {
  if (is_same_file(baseline_, subject))
    fail("--save-baseline {} would overwrite the {} itself; name another file", baseline_, kind);
  if (is_same_file(flags.report, subject))
    fail("--report {} would overwrite the {} itself; name another file", flags.report, kind);
  if (is_same_file(flags.report, flags.baseline) || is_same_file(flags.report, baseline_))
    fail("--report {} would overwrite the baseline; name another file", flags.report);
  if (!baseline_.empty()) const PendingFile trial(baseline_);
  if (!flags.report.empty()) report_.emplace(flags.report);
}

bool CheckFiles::save_baseline(const CheckReport& report) const {
  if (baseline_.empty()) return report.ok();
  report.save_baseline(baseline_);
  const std::size_t count = report.findings.size() + report.accepted.size();
  write_message("note", text("saved {} finding{}; accept {} with --baseline {}", count,
                             count == 1 ? "" : "s", count == 1 ? "it" : "them", baseline_));
  return true;
}

}  // namespace wavegrid::cli
