#include "cli/profile.hpp"

#include <memory>

#include <wavegrid/html.hpp>
#include <wavegrid/profiler.hpp>

#include "cli/console.hpp"
#include "cli/flags.hpp"
#include "cli/operands.hpp"
#include "cli/page_file.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::cli {
namespace {

constexpr const char* profile_help = R"(
It runs on the CPU engine, and gives counts, not times. Of a grid of more than
2^22 threads it counts a sample, and runs no other group.

Example: wavegrid profile scale.slang --threads 1000 values=random:1000 factor=10)";

struct ProfileFlags {
  KernelFlags kernel;
  LaunchFlags launch;
  EngineFlags engine;
  std::string profile = ProfileOptions{}.profile;
  std::string sample;
  std::string html;
  bool json = false;
};

std::uint32_t parse_sample(const std::string& word) {
  if (word.empty()) return 0;
  if (word == "all") return ProfileOptions::every_group;
  const std::uint64_t groups = parse_unsigned(word).value_or(0);
  if (groups == 0 || groups >= ProfileOptions::every_group) {
    fail("--sample takes `all` or a number of groups from 1 to {}, and {} was given",
         ProfileOptions::every_group - 1, quote(word));
  }
  return static_cast<std::uint32_t>(groups);
}

void run_profile(const ProfileFlags& flags) {
  if (flags.profile.find(',') != std::string::npos && !flags.profile.ends_with(".json"))
    fail("--as {}: profile runs as one GPU; run it once for each", quote(flags.profile));
  const Grid grid = grid_of(flags.launch);
  const KernelOptions options = kernel_options(flags.kernel);
  const Source source = Source::file(flags.kernel.path);
  PageFile page(flags.html, flags.kernel.path);
  const auto work = [&](Device& device) {
    const Kernel kernel = device.load(source, options);
    write_message("compiler", kernel.warnings());
    Inputs inputs(Inputs::Use::once);
    const Operands operands(device, kernel.pipeline(grid).signature, flags.launch.arguments,
                            inputs);
    kernel(grid, operands.arguments(), {.zero_rest = flags.launch.zero_rest});
  };
  ProfileReport report = profile(work, {.profile = flags.profile,
                                        .sample = parse_sample(flags.sample),
                                        .skip_uncounted = true,
                                        .max_steps = engine_options(flags.engine).max_steps});
  write_result(flags.json ? report.to_json() : report.to_text(results_take_colour()));
  if (!page.is_wanted()) return;
  const Plan planned = plan(source, grid, options, {.profiles = gpus_from(flags.profile)});
  report.profile = planned.profiles.front().name;  // as the switch has it
  page.save(to_html(report, {.source = &source, .plan = &planned}));
}

}  // namespace

void add_profile_command(CLI::App& app) {
  const auto flags = std::make_shared<ProfileFlags>();
  CLI::App& command =
      *app.add_subcommand("profile",
                          "Count idle lanes, sectors, bank conflicts and atomics by line")
           ->footer(std::string(values_help) + profile_help);
  add_kernel_flags(command, flags->kernel);
  add_target_flags(command, flags->kernel, false);
  add_launch_flags(command, flags->launch);
  command.add_option("--as", flags->profile, "Run as this GPU, rather than nvidia")
      ->option_text("PROFILE");
  command.add_option("--sample", flags->sample, "Count so many groups, spread over the grid")
      ->option_text("N|all");
  command
      .add_option("--max-steps", flags->engine.max_steps,
                  "Stop after so many steps with no group finishing")
      ->option_text("N");
  command.add_flag("--json", flags->json, "Write JSON");
  add_html_flag(command, flags->html);
  command.callback([flags] { run_profile(*flags); });
}

}  // namespace wavegrid::cli
