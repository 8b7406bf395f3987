#include "analysis/child.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <system_error>
#include <thread>

#include "support/fail.hpp"
#include "support/strings.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): POSIX has it in no header

namespace wavegrid::analysis {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

std::vector<std::string> environment_with(const Variables& changes) {
  std::vector<std::string> all;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string pair = *entry;
    if (!changes.contains(pair.substr(0, pair.find('=')))) all.push_back(pair);
  }
  for (const auto& [name, value] : changes) {
    if (value) all.push_back(name + "=" + *value);
  }
  return all;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::string why_it_cannot_start(const std::string& name, int error) {
  std::error_code missing;
  if (error == ENOENT && std::filesystem::is_regular_file(name, missing)) {
    return name.find('/') == std::string::npos
               ? "it is not on the PATH; write " + quote("./" + name)
               : "the interpreter that it names is missing";
  }
  return error == ENOEXEC ? "it is no program for this machine, nor a script that starts with #!"
                          : std::generic_category().message(error);
}

/// A process, which does not outlive this.
class Child {
 public:
  Child(std::vector<std::string> command, std::vector<std::string> variables, int input) {
    const std::vector<char*> words = pointers_to(command);
    const std::vector<char*> pairs = pointers_to(variables);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int error =
        input == STDIN_FILENO ? 0 : posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    if (error == 0)
      error = posix_spawnp(&id_, words[0], &actions, nullptr, words.data(), pairs.data());
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
      fail("cannot start {}: {}", quote(command[0]), why_it_cannot_start(command[0], error));
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    if (has_ended_) return;
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }

  /// Returns whether it has ended.
  bool wait_for(Clock::duration time) {
    for (const Clock::time_point end = Clock::now() + time; !has_ended_ && Clock::now() < end;) {
      const pid_t found = waitpid(id_, &status_, WNOHANG);
      has_ended_ = found != 0;
      if (found < 0) fail_device("the program's exit status is lost, since SIGCHLD is ignored");
      if (!has_ended_) std::this_thread::sleep_for(5ms);
    }
    return has_ended_;
  }

  /// A terminal's Ctrl-C has reached it too, so it first gets time to act on that.
  void end() {
    if (!wait_for(300ms)) kill(id_, SIGTERM);
    if (!wait_for(2s)) kill(id_, SIGKILL);
    wait_for(1min);
  }

  int status() const { return status_; }

 private:
  pid_t id_ = 0;
  int status_ = 0;
  bool has_ended_ = false;
};

}  // namespace

void run_child(const std::vector<std::string>& command, const Variables& changes,
               SharedInput& input, const std::function<bool()>& interrupted, ProgramRun& run) {
  Child child(command, environment_with(changes), input.start_run());
  for (bool has_ended = false; !has_ended && !run.interrupted;) {
    has_ended = child.wait_for(5ms);
    input.feed();
    run.interrupted = interrupted && interrupted();
  }
  if (run.interrupted) child.end();
  input.end_run();
  const int status = child.status();
  run.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  run.status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
}

}  // namespace wavegrid::analysis
