// The runs that the check of a program makes, and the sum of their journals.
#include <wavegrid/check_program.hpp>

#include <algorithm>

#include "analysis/replay.hpp"
#include "analysis/shared_input.hpp"
#include "analysis/sources.hpp"
#include "analysis/stage.hpp"
#include "analysis/targets.hpp"
#include "check/findings.hpp"
#include "report/program_wording.hpp"
#include "report/triage.hpp"
#include "support/arithmetic.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"
#include "support/strings.hpp"
#include "watch/journal.hpp"

namespace wavegrid {
namespace analysis {
namespace {

namespace fs = std::filesystem;
using watch::Entry;

/// A run, and what follows `cpu:` in the name of its device.
struct Turn {
  ProgramRun run;
  std::string device;
};

std::string device_of(const Target& target, bool keeps_one_width) {
  std::string width = std::to_string(target.device.limits.width);
  if (target.profile.empty()) return width;
  // The program may change its folder.
  const bool is_file = lower_case(target.profile).find(".json") != std::string::npos;
  const std::string profile = is_file ? fs::absolute(target.profile).string() : target.profile;
  const Limits& limits = target.device.limits;
  return keeps_one_width && limits.min_width != limits.max_width ? profile + "@" + width : profile;
}

std::vector<Turn> turns_for(const CheckOptions& options) {
  std::vector<Turn> turns;
  std::ptrdiff_t first = 0;  // of the last profile
  for (const Target& target : targets_for(options)) {
    const bool is_new = turns.empty() || turns.back().run.profile != target.profile;
    if (is_new) first = std::ssize(turns);
    if (!is_new && !target.profile.empty() && options.widths.empty()) continue;
    turns.push_back(
        {{target.profile, target.device.limits.width}, device_of(target, !options.widths.empty())});
    std::ranges::sort(turns.begin() + first, turns.end(), {},
                      [](const Turn& turn) { return turn.run.width; });
  }
  return turns;
}

/// Throws now if dispatches could not be saved there later.
std::string prepared_folder(const fs::path& folder) {
  if (folder.empty()) return {};
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) fail("cannot make the folder {}: {}", folder.string(), error.message());
  const PendingFile trial(folder / "trial.dispatch");
  return fs::absolute(folder).string();
}

class Tally {
 public:
  explicit Tally(CheckReport& report) : report_(report) {}

  void add(const fs::path& journals, ProgramRun& run) {
    Coverage& coverage = report_.coverage;
    std::map<std::string, checker::Findings> found;
    std::map<std::string, Sources> sources;  // by module
    std::uint64_t threads = 0;
    for (Entry& entry : watch::read_journals(journals)) {
      switch (entry.kind) {
        case Entry::Kind::device: run.devices += entry.count; break;
        case Entry::Kind::dispatches:
          run.dispatches += entry.count;
          widths_.insert(entry.width);
          schedules_.insert(entry.text);
          break;
        case Entry::Kind::threads: threads = saturating_add(threads, entry.count); break;
        case Entry::Kind::shadow_bytes:
          coverage.shadow_bytes = std::max(coverage.shadow_bytes, entry.count);
          break;
        case Entry::Kind::note: notes_.insert(entry.text); break;
        case Entry::Kind::finding:
          fill_in_source(journals, entry, sources);
          found[entry.text].add(std::move(entry.finding));
          break;
      }
    }
    for (const auto& [kernel, findings] : found) {
      for (const Finding& finding : findings.all()) kernels_[kernel].add_from_run(finding);
    }
    ++coverage.runs;
    coverage.launches = std::max(coverage.launches, run.dispatches);
    coverage.threads = std::max(coverage.threads, threads);
  }

  /// Returns the findings, and fills in the rest of the report.
  std::vector<Finding> complete() {
    report_.coverage.widths.assign(widths_.begin(), widths_.end());
    report_.coverage.schedules.assign(schedules_.begin(), schedules_.end());
    if (!widths_.empty()) report_.coverage.layouts = {"in-order"};
    report_.notes.assign(notes_.begin(), notes_.end());
    std::vector<Finding> all;
    for (auto& [kernel, findings] : kernels_) {
      findings.drop_consequences();
      findings.fold();
      all.insert(all.end(), findings.all().begin(), findings.all().end());
    }
    return all;
  }

 private:
  /// Two modules may give one name to different texts, so each has sources of its own.
  static void fill_in_source(const fs::path& journals, Entry& entry,
                             std::map<std::string, Sources>& sources) {
    if (entry.module.empty()) return;
    const auto [known, is_new] = sources.try_emplace(entry.module);
    if (is_new) {
      known->second.add(
          spirv::parse(spirv::words_of(read_file(journals / entry.module, max_uint32))));
    }
    for (Location& location : entry.finding.locations) known->second.fill(location);
  }

  CheckReport& report_;
  std::map<std::string, checker::Findings> kernels_;
  std::set<std::uint32_t> widths_;
  std::set<std::string> schedules_;
  std::set<std::string> notes_;
};

void add_hints(ProgramReport& report, const SharedInput& input) {
  const std::vector<ProgramRun>& runs = report.runs;
  std::vector<ProgramRun> idle;
  std::ranges::copy_if(runs, std::back_inserter(idle),
                       [](const ProgramRun& run) { return run.dispatches == 0; });
  if (!idle.empty()) {
    const bool has_device = std::ranges::any_of(idle, &ProgramRun::devices);
    const bool is_all = idle.size() == runs.size();
    report.check.notes.push_back(text(
        "the program never dispatched{}, so nothing was checked{}{}",
        is_all ? "" : " " + report::runs_text(idle), is_all ? "" : " there",
        has_device ? ""
                   : "; it made no Vulkan device on wavegrid's driver, which has no graphics"));
  }
  if (input.is_cut()) {
    report.check.notes.push_back(
        text("a run read over {} from a pipe, and later ones got only that much; redirect a file",
             bytes_text(SharedInput::max_bytes)));
  }
}

}  // namespace
}  // namespace analysis

ProgramReport check_program(const std::vector<std::string>& command,
                            const ProgramOptions& options) {
  const CheckOptions& check = options.check;
  if (command.empty()) fail("check_program was given no program to run");
  analysis::refuse_options_of_kernels(check);
  const report::Triage triage(check);
  std::vector<analysis::Turn> turns = analysis::turns_for(check);
  analysis::Stage stage;
  watch::Settings settings{"", check.max_steps, analysis::prepared_folder(options.save_dispatches),
                           options.save_dispatches.string()};

  ProgramReport report{.check = {}, .command = command, .runs = {}};
  analysis::Tally tally(report.check);
  analysis::SharedInput input(turns.size());
  for (auto& [run, device] : turns) {
    report.interrupted |= options.interrupted && options.interrupted();
    if (report.interrupted) break;
    const std::filesystem::path journals = stage.add_folder();
    settings.profile = run.profile;
    settings.write(journals);
    if (options.started) options.started(run);
    analysis::run_child(command, stage.variables(device, journals), input, options.interrupted,
                        run);
    tally.add(journals, run);
    report.runs.push_back(run);
    report.interrupted = run.interrupted;
  }
  triage.apply(tally.complete(), report.check);
  analysis::add_hints(report, input);
  return report;
}

}  // namespace wavegrid
