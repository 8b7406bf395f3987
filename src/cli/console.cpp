#include "cli/console.hpp"

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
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

}  // namespace

void write_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    fail("cannot write to standard output: {}", std::generic_category().message(errno));
  }
}

void write_message(std::string_view label, std::string_view message) {
  if (message.empty()) return;
  const bool colour = isatty(STDERR_FILENO) != 0 && !environment("NO_COLOR");
  const std::string line =
      colour ? text("\033[1;{}m{}:\033[0m {}\n", label == "error" ? 31 : 36, label, message)
             : text("{}: {}\n", label, message);
  static_cast<void>(std::fputs(line.c_str(), stderr));
}

void report_faults_as_device_errors() {
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE})
    static_cast<void>(std::signal(signal, on_fault));
}

}  // namespace wavegrid::cli
