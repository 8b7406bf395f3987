#include <new>

#include <CLI/CLI.hpp>

#include <wavegrid/device.hpp>
#include <wavegrid/error.hpp>

#include "cli/check_command.hpp"
#include "cli/check_program.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/flags.hpp"
#include "cli/plan.hpp"
#include "cli/profile.hpp"
#include "cli/tune.hpp"

namespace wavegrid::cli {
namespace {

constexpr const char* run_help = R"(
Example: wavegrid run scale.slang --threads 5 values=1,2,3,4,5 factor=10 --print values)";

int dispatch(int argc, char** argv) {
  CLI::App app("Write a GPU kernel once, and run it on any GPU.", "wavegrid");
  app.set_version_flag("--version", "wavegrid " + std::string(version()));
  app.require_subcommand(0, 1);
  KernelFlags kernel;
  LaunchFlags launch;
  bool json = false;
  int status = 0;

  RunFlags flags;
  CLI::App& run_command = *app.add_subcommand("run", "Run a kernel over a grid")
                               ->footer(std::string(values_help) + run_help);
  add_kernel_flags(run_command, kernel);
  add_target_flags(run_command, kernel, true);
  add_launch_flags(run_command, launch);
  add_repeatable(run_command, "--save", flags.saves, "NAME=FILE",
                 "Save as .npy, .png, .csv, .txt or .bin");
  add_repeatable(run_command, "--print", flags.prints, "NAME", "Print a buffer or an image");
  run_command.add_flag("-v,--verbose", flags.verbose,
                       "Tell of the device, the launch and the cache");
  run_command.add_flag("--tuned", kernel.tuned, "Use the variant that `tune` found best");
  add_engine_flags(run_command, flags.engine);
  run_command.callback([&] { run(kernel, launch, flags); });

  std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
  add_check_command(app, take_program(words), status);
  add_profile_command(app);
  add_tune_command(app);
  add_plan_command(app);

  CLI::App& info_command = *app.add_subcommand("info", "Show a kernel's parameters and needs");
  add_kernel_flags(info_command, kernel);
  add_target_flags(info_command, kernel, true);
  info_command.add_flag("--json", json, "Write JSON");
  info_command.callback([&] { info(kernel, json); });

  CompileFlags compile_flags;
  CLI::App& compile_command = *app.add_subcommand("compile", "Compile a kernel to a file");
  add_kernel_flags(compile_command, kernel);
  add_target_flags(compile_command, kernel, false);
  compile_command.add_option("--target", compile_flags.target, "What to write")
      ->required()
      ->option_text("spirv|cuda|metal");
  compile_command.add_flag("--exact-threads", compile_flags.exact_threads,
                           "For CUDA: take the grid's size, and run exactly those threads");
  compile_command.add_option("-o,--output", compile_flags.output, "Where to write it")
      ->required()
      ->option_text("FILE");
  compile_command.callback([&] { compile(kernel, compile_flags); });

  DevicesFlags devices_flags;
  CLI::App& devices_command = *app.add_subcommand("devices", "List the devices and their limits");
  devices_command.add_option("--device", devices_flags.device, "Show just this one")
      ->option_text("D");
  devices_command
      .add_option("--save-profile", devices_flags.save_profile,
                  "Write its profile, for --device cpu:FILE.json")
      ->option_text("FILE.json");
  devices_command.add_flag("--json", json, "Write JSON");
  devices_command
      .add_flag("--driver", devices_flags.driver,
                "Print only the manifest of wavegrid's Vulkan driver, for VK_DRIVER_FILES")
      ->excludes("--device", "--save-profile", "--json");
  devices_command.callback([&] { devices(devices_flags, json); });

  BenchFlags bench_flags;
  CLI::App& bench_command =
      *app.add_subcommand("bench", "Time the algorithms, and verify their results")
           ->footer("\nExample: wavegrid bench --size 2^20 --only scan,sort-pairs");
  add_device_flag(bench_command, bench_flags.device);
  bench_command
      .add_option("--size", bench_flags.size, "Elements, rather than what suits the device")
      ->option_text("N|2^N");
  add_repeatable(bench_command, "--only", bench_flags.only, "WORD,...",
                 "Run the cases with one of these in their names");
  bench_command.add_flag("--json", json, "Write JSON");
  bench_command.callback([&] { benchmark(bench_flags, json); });

  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    const std::string command =
        app.get_subcommands().empty() ? "" : app.get_subcommands().front()->get_name() + " ";
    write_message("error", error.what() + ("\nSee `wavegrid " + command + "--help`."));
    return bad_input;
  }
  if (!app.get_subcommands().empty()) return status;
  write_message("error", "no command was given\n\n" + app.help());
  return bad_input;
}

}  // namespace
}  // namespace wavegrid::cli

int main(int argc, char** argv) {
  using namespace wavegrid;
  try {
    return cli::dispatch(argc, argv);
  } catch (const Error& error) {
    cli::write_message("error", error.what());
    return error.kind() == Error::Kind::input ? cli::bad_input : cli::device_failed;
  } catch (const std::bad_alloc&) {
    cli::write_message("error", "the host ran out of memory; use less data");
  } catch (const std::exception& error) {
    cli::write_message("error", error.what());
  }
  return cli::device_failed;
}
