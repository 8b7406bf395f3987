#include "cli/console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <set>
#include <system_error>

#include "support/environment.hpp"
#include "support/fail.hpp"

namespace wavegrid::cli {
namespace {

extern "C" void on_fault(int /*signal*/) {
  constexpr std::string_view message =
      "error: the device's driver crashed on this kernel, which probably went outside its memory; "
      "check its indices and addresses\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  _exit(3);
}

bool takes_colour(int stream) {
  return isatty(stream) != 0 && !environment("NO_COLOR");
}

}  // namespace

void write_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    fail("cannot write to standard output: {}", std::generic_category().message(errno));
  }
}

bool results_take_colour() {
  return takes_colour(STDOUT_FILENO);
}

void write_aside(std::string_view text) {
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

bool messages_take_colour() {
  return takes_colour(STDERR_FILENO);
}

void write_message(std::string_view label, std::string_view message) {
  if (message.empty()) return;
  write_status("");
  const bool colour = takes_colour(STDERR_FILENO);
  const std::string line =
      colour ? text("\033[1;{}m{}:\033[0m {}\n", label == "error" ? 31 : 36, label, message)
             : text("{}: {}\n", label, message);
  static_cast<void>(std::fputs(line.c_str(), stderr));
}

void write_message_once(std::string_view label, std::string_view message) {
  static std::set<std::string> written;
  if (written.insert(text("{}: {}", label, message)).second) write_message(label, message);
}

void write_status(std::string_view line) {
  static std::size_t shown_columns = 0;
  if ((line.empty() && shown_columns == 0) || isatty(STDERR_FILENO) == 0) return;
  // A line that wrapped could not be taken back.
  if (winsize size{}; ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0)
    line = line.substr(0, size.ws_col - 1U);
  // Blanks erase on any terminal, and escape codes only on most.
  static_cast<void>(std::fputs(text("\r{:{}}\r", line, shown_columns).c_str(), stderr));
  shown_columns = line.size();
}

void report_faults_as_device_errors() {
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE})
    static_cast<void>(std::signal(signal, on_fault));
}

}  // namespace wavegrid::cli
