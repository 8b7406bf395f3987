#include <wavegrid/plan.hpp>

#include <memory>

#include <wavegrid/html.hpp>

#include "cli/console.hpp"
#include "cli/flags.hpp"
#include "cli/page_file.hpp"
#include "cli/plan.hpp"
#include "support/arithmetic.hpp"
#include "support/fail.hpp"

namespace wavegrid::cli {
namespace {

constexpr const char* help = R"(
It runs nothing. With no KERNEL, give --group-size. PROFILE is a built-in one
(see `wavegrid devices`) or FILE.json, and may end in @WIDTH.

Example: wavegrid plan --threads 1920,1080 --group-size 10,10)";

struct PlanFlags {
  KernelFlags kernel;
  LaunchFlags launch;
  std::vector<std::string> profiles;
  std::string registers;
  std::string shared_bytes;
  std::string html;
  bool json = false;
};

PlanOptions plan_options(const PlanFlags& flags) {
  PlanOptions options{.profiles = items_of("--as", flags.profiles)};
  if (!flags.registers.empty()) {
    options.registers =
        static_cast<std::uint32_t>(parse_count("--registers", flags.registers, max_uint32));
    if (options.registers == 0) fail("--registers takes 1 or more, and 0 was given");
  }
  if (!flags.shared_bytes.empty())
    options.shared_bytes = parse_count("--shared-bytes", flags.shared_bytes, max_uint32);
  return options;
}

Plan plan_for(const PlanFlags& flags, const Source* source) {
  const Grid grid = grid_of(flags.launch);
  const KernelOptions kernel = kernel_options(flags.kernel);
  PlanOptions options = plan_options(flags);
  std::optional<Device> device;
  if (!flags.kernel.device.empty())
    options.device = &device.emplace(Device::open(flags.kernel.device));
  if (source != nullptr) return plan(*source, grid, kernel, options);
  if (!kernel.group_size)
    fail("there is nothing to plan; give a KERNEL, or --group-size X[,Y[,Z]]");
  return plan(grid, *kernel.group_size, options);
}

}  // namespace

void add_plan_command(CLI::App& app) {
  const auto flags = std::make_shared<PlanFlags>();
  CLI::App& command =
      *app.add_subcommand("plan", "Show how a group size meets each GPU, and find a better one")
           ->footer(help);
  add_kernel_flags(command, flags->kernel);
  add_target_flags(command, flags->kernel, true);
  CLI::Option* const kernel = command.get_option("KERNEL")->required(false);
  for (const char* name : {"--entry", "-D", "-I", "--spec", "--max-group-threads", "--width"})
    command.get_option(name)->needs(kernel);
  command.get_option("--device")->description("Plan for it too, and ask its driver for registers");
  add_grid_flags(command, flags->launch);
  add_repeatable(command, "--as", flags->profiles, "PROFILE,...", "These GPUs, rather than all");
  command.add_option("--registers", flags->registers, "A thread's, of 32 bits")->option_text("N");
  command.add_option("--shared-bytes", flags->shared_bytes, "A group's, in place of the kernel's")
      ->option_text("N");
  command.add_flag("--json", flags->json, "Write JSON");
  add_html_flag(command, flags->html);
  command.callback([flags] {
    PageFile page(flags->html, flags->kernel.path);
    std::optional<Source> file;
    const Source* const source =
        flags->kernel.path.empty() ? nullptr : &file.emplace(Source::file(flags->kernel.path));
    const Plan result = plan_for(*flags, source);
    if (page.is_wanted()) page.save(to_html(result, {.source = source}));
    write_message("compiler", result.warnings);
    write_result(flags->json ? result.to_json() : result.to_text(results_take_colour()));
  });
}

}  // namespace wavegrid::cli
