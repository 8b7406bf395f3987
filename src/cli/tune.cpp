#include <wavegrid/tune.hpp>

#include <memory>

#include "cli/check_options.hpp"
#include "cli/console.hpp"
#include "cli/flags.hpp"
#include "cli/operands.hpp"
#include "cli/tune.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::cli {
namespace {

constexpr const char* tune_help = R"(
Example: wavegrid tune blur.slang --threads 1920,1080 src=random:1920x1080 dst=zeros:1920x1080 --try unroll=1,2,4)";

struct TuneFlags {
  KernelFlags kernel;
  LaunchFlags launch;
  CheckFlags comparison;
  EngineFlags engine;
  std::vector<std::string> constants;
  std::vector<std::string> sizes;
  bool exhaustive = false;
  bool forgets = false;
  bool json = false;
};

ConstantChoices parse_choices(const std::string& given) {
  const auto [name, list] = parse_pair(given, "--try NAME=VALUE,...");
  ConstantChoices choices{name, {}};
  for (const std::string_view word : split(list, ',')) {
    const auto number = Number::parse(trim(word));
    if (!number) fail("--try {}: {} is not a number, true or false", name, quote(word));
    choices.values.push_back(*number);
  }
  return choices;
}

TuneOptions tune_options(const TuneFlags& flags) {
  CheckOptions comparison = check_options(flags.comparison);
  TuneOptions options{.kernel = kernel_options(flags.kernel),
                      .widths = std::move(comparison.widths),
                      .exhaustive = flags.exhaustive,
                      .tolerance = comparison.tolerance,
                      .ignore = std::move(comparison.ignore),
                      .zero_rest = flags.launch.zero_rest,
                      .remember = !flags.forgets};
  for (const std::string& size : flags.sizes)
    options.group_sizes.push_back(parse_extent("--try-size", size));
  for (const std::string& constant : flags.constants)
    options.constants.push_back(parse_choices(constant));
  options.progress = [](std::size_t tried) { write_status(text("tuning: variant {}", tried)); };
  return options;
}

/// A wrong variant must not reach other memory. On CUDA the guards would be timed too, and the
/// library verifies with guards of its own.
Device open_for_tuning(const TuneFlags& flags) {
  Device device = Device::open(flags.kernel.device,
                               {.robust_buffers = true, .engine = engine_options(flags.engine)});
  check_engine_flags(flags.engine, device.info());
  return device.info().id.starts_with("cuda") ? Device::open(device.info().id) : device;
}

void run_tune(const TuneFlags& flags) {
  const Grid grid = grid_of(flags.launch);
  const TuneOptions options = tune_options(flags);
  const Source source = Source::file(flags.kernel.path);
  const Device device = open_for_tuning(flags);
  const Kernel kernel = device.load(source, options.kernel);
  write_message("compiler", kernel.warnings());
  Inputs inputs(Inputs::Use::once);
  const Operands operands(device, kernel.pipeline(grid).signature, flags.launch.arguments, inputs);
  report_faults_as_device_errors();
  const TuneReport report = tune(device, source, grid, operands.arguments(), options);
  write_status("");
  write_result(flags.json ? report.to_json() : report.to_text());
}

}  // namespace

void add_tune_command(CLI::App& app) {
  const auto flags = std::make_shared<TuneFlags>();
  CLI::App& command =
      *app.add_subcommand("tune", "Find the fastest group size, width and constants")
           ->footer(std::string(values_help) + tune_help);
  add_kernel_flags(command, flags->kernel);
  add_target_flags(command, flags->kernel, true);
  add_launch_flags(command, flags->launch);
  add_repeatable(command, "--try", flags->constants, "NAME=V,...",
                 "Try these values of a constant");
  add_repeatable(command, "--try-size", flags->sizes, "X[,Y[,Z]]",
                 "Try this group size, rather than the legal ones");
  add_repeatable(command, "--try-width", flags->comparison.widths, "N,...",
                 "Try these widths, rather than all");
  command.add_flag("--exhaustive", flags->exhaustive, "Try every combination, and more sizes");
  command
      .add_option("--tolerance", flags->comparison.tolerance,
                  "How far floats may differ from the default's")
      ->option_text("REL[,ABS]");
  add_repeatable(command, "--ignore", flags->comparison.ignore, "NAME,...",
                 "Do not compare these buffers or images");
  command.add_flag("--no-save", flags->forgets, "Do not remember the winner");
  command.add_flag("--json", flags->json, "Write JSON");
  add_engine_flags(command, flags->engine);
  command.callback([flags] { run_tune(*flags); });
}

}  // namespace wavegrid::cli
