// The flags of `check`, and which of its three forms they are for.
#include "cli/check_command.hpp"

#include <memory>
#include <set>

#include "cli/check_program.hpp"
#include "cli/commands.hpp"
#include "cli/flags.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::cli {
namespace {

constexpr const char* check_help = R"(
RULE is out-of-bounds, race, divergent-barrier, uninitialized, inactive-lane,
undefined-arithmetic, width-dependent, layout-dependent, forward-progress or
device-limit. The comment `// wavegrid: allow(RULE)` silences one on its line.
The exit status is 1 if there is an error.

With `-- PROGRAM [ARG...]` in place of KERNEL, it runs a Vulkan program on
wavegrid's driver, once for each width or profile. The report goes to stderr,
and the exit status is 3 if there is no error but the program failed.
KERNEL may also be a .dispatch file from --save-dispatch.

Examples: wavegrid check scale.slang --threads 1000 values=random:1000 factor=10
          wavegrid check --width 4,32,128 -- ./app --test)";

void add_check_flags(CLI::App& command, CheckFlags& flags) {
  const auto add = [&](const char* name, std::string& value, const char* form, const char* help) {
    command.add_option(name, value, help)->option_text(form);
  };
  add_repeatable(command, "--width", flags.widths, "N,...",
                 "The widths to try, rather than 4 to 128");
  add_repeatable(command, "--as", flags.profiles, "PROFILE,...",
                 "Run as these GPUs, within their limits");
  add("--tolerance", flags.tolerance, "REL[,ABS]", "How far floats may differ between runs");
  add_repeatable(command, "--ignore", flags.ignore, "NAME,...",
                 "Do not compare these buffers or images");
  add_repeatable(command, "--allow", flags.allow, "RULE,...", "Do not report these rules");
  add_repeatable(command, "--deny", flags.deny, "RULE,...",
                 "Make their warnings errors; `warnings` is all rules");
  add("--baseline", flags.baseline, "FILE", "Accept the findings in this file");
  add("--save-baseline", flags.save_baseline, "FILE", "Write such a file, and exit with 0");
  add("--max-steps", flags.max_steps, "N", "Stop after so many steps with no group finishing");
  add("--report", flags.report, "FILE.json", "Also write the report as JSON");
  add("--save-dispatch", flags.save_dispatch, "FOLDER", "Save a program's faulty dispatches");
}

struct Request {
  KernelFlags kernel;
  LaunchFlags launch;
  CheckFlags flags;
  bool json = false;
  std::optional<std::vector<std::string>> program;
};

/// Takes the flags that every form has, and `own`.
void refuse_other_flags(const CLI::App& command, std::set<std::string> own, const char* form) {
  own.insert({"--allow", "--deny", "--baseline", "--save-baseline", "--max-steps", "--report"});
  for (const CLI::Option* option : command.parse_order()) {
    if (own.contains(option->get_name())) continue;
    fail("{} does not apply to {}",
         option->get_positional() ? quote(option->results().front()) : option->get_name(), form);
  }
}

int perform(const CLI::App& command, const Request& request) {
  const std::string& path = request.kernel.path;
  if (request.program) {
    if (request.json) fail("--json would mix with the program's output; use --report FILE.json");
    if (!path.empty())
      fail("{} comes before `--`; the program and its arguments go after it", quote(path));
    refuse_other_flags(command, {"--width", "--as", "--save-dispatch"},
                       "a program, only to a kernel");
    return check_program(*request.program, request.flags);
  }
  if (path.empty()) fail("KERNEL is required, or `-- PROGRAM`\nSee `wavegrid check --help`.");
  if (names_a_dispatch(path)) {
    refuse_other_flags(command, {"KERNEL", "--json"}, "a saved dispatch, which runs as it was");
    return check_dispatch(path, request.flags, request.json) ? 0 : found_errors;
  }
  if (request.launch.groups.empty() && request.launch.threads.empty() && names_a_program(path))
    fail("{} is a program, which goes after `--`: wavegrid check [OPTIONS] -- PROGRAM",
         quote(path));
  if (!request.flags.save_dispatch.empty())
    fail("--save-dispatch does not apply to a kernel, only to `-- PROGRAM`");
  return check(request.kernel, request.launch, request.flags, request.json) ? 0 : found_errors;
}

}  // namespace

void add_check_command(CLI::App& app, std::optional<std::vector<std::string>> program,
                       int& status) {
  const auto request = std::make_shared<Request>();
  request->program = std::move(program);
  CLI::App& command = *app.add_subcommand("check", "Find the bugs that show only on other GPUs")
                           ->footer(std::string(values_help) + check_help);
  add_kernel_flags(command, request->kernel);
  command.get_option("KERNEL")->required(false);
  add_launch_flags(command, request->launch);
  add_check_flags(command, request->flags);
  command.add_flag("--json", request->json, "Write JSON");
  add_html_flag(command, request->flags.html);
  command.callback([&command, &status, request] { status = perform(command, *request); });
}

}  // namespace wavegrid::cli
