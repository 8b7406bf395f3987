#include "cli/check_program.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "cli/check_files.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::cli {
namespace {

volatile std::sig_atomic_t caught_signal = 0;

extern "C" void on_interrupt(int signal) {
  caught_signal = signal;
}

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // One that is ignored, as under nohup, stays so for the program too.
    if (std::signal(signal, on_interrupt) == SIG_IGN)
      static_cast<void>(std::signal(signal, SIG_IGN));
  }
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
}

std::string extension_of(const std::string& path) {
  return lower_case(std::filesystem::path(path).extension().string());
}

bool names_an_input(const std::string& word) {
  constexpr std::array kernels{".slang", ".hlsl", ".comp", ".glsl", ".spv"};
  return std::ranges::count(kernels, extension_of(word)) != 0 || names_a_dispatch(word);
}

}  // namespace

std::optional<std::vector<std::string>> take_program(std::vector<std::string>& words) {
  const auto mark = std::ranges::find(words, "--");
  if (mark == words.end() || words.front() != "check" ||
      std::any_of(words.begin(), std::min(mark + 1, words.end() - 1) + 1, names_an_input)) {
    return std::nullopt;
  }
  std::vector<std::string> command(mark + 1, words.end());
  words.erase(mark, words.end());
  return command;
}

int check_program(const std::vector<std::string>& command, const CheckFlags& flags) {
  if (command.empty()) fail("no program follows `--`; write `wavegrid check -- PROGRAM [ARG...]`");
  const ProgramOptions options{
      .check = check_options(flags),
      .save_dispatches = flags.save_dispatch,
      .started =
          [](const ProgramRun& run) {
            write_message("wavegrid",
                          text("checking {}at width {}",
                               run.profile.empty() ? "" : "as " + run.profile + " ", run.width));
          },
      .interrupted = [] { return caught_signal != 0; }};
  CheckFiles files(flags, command.front(), "program");
  catch_interrupts();
  const ProgramReport report = wavegrid::check_program(command, options);
  // Standard output is the program's.
  write_aside("\n" + report.to_text(messages_take_colour()));
  files.save_report(report);
  if (report.interrupted) {
    // A shell stops its script only for a command that the signal has ended.
    static_cast<void>(std::signal(caught_signal, SIG_DFL));
    static_cast<void>(std::raise(caught_signal));
    return device_failed;
  }
  if (!flags.save_baseline.empty() && report.failed() && report.check.coverage.launches == 0 &&
      report.check.findings.empty() && report.check.accepted.empty()) {
    write_message("note", "no baseline was saved, since the program failed before any dispatch");
    return device_failed;
  }
  if (!files.save_baseline(report.check)) return found_errors;
  return report.failed() ? device_failed : 0;
}

bool names_a_dispatch(const std::string& path) {
  return extension_of(path) == ".dispatch";
}

bool names_a_program(const std::string& path) {
  std::error_code missing;
  return !names_an_input(path) && std::filesystem::is_regular_file(path, missing) &&
         access(path.c_str(), X_OK) == 0;
}

bool check_dispatch(const std::string& path, const CheckFlags& flags, bool json) {
  CheckFiles files(flags, path, "dispatch");
  const CheckReport report = wavegrid::check_dispatch(path, check_options(flags));
  write_result(json ? report.to_json() : report.to_text(results_take_colour()));
  files.save_report(report);
  return files.save_baseline(report);
}

}  // namespace wavegrid::cli
