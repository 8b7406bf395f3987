#include "cli/flags.hpp"

namespace wavegrid::cli {

void add_repeatable(CLI::App& command, const char* name, std::vector<std::string>& values,
                    const char* form, const char* help) {
  command.add_option(name, values, help)->allow_extra_args(false)->option_text(form);
}

void add_kernel_flags(CLI::App& command, KernelFlags& flags) {
  command.add_option("KERNEL", flags.path, "A .slang, .hlsl, .comp, .glsl or .spv file")
      ->required()
      ->option_text(" ");
  command.add_option("--entry", flags.entry, "The entry point, if there are several")
      ->option_text("NAME");
  add_repeatable(command, "-D", flags.defines, "NAME[=VALUE]", "Define a macro");
  add_repeatable(command, "-I", flags.include_paths, "FOLDER",
                 "Look for includes and imports here");
  add_repeatable(command, "--spec", flags.constants, "NAME_OR_ID=V",
                 "Set a constant; V may be the word width");
  command.add_option("--group-size", flags.group_size, "Where the kernel leaves it open")
      ->option_text("X[,Y[,Z]]");
  command
      .add_option("--max-group-threads", flags.max_group_threads,
                  "Promise that no group has more threads")
      ->option_text("N");
}

void add_device_flag(CLI::App& command, std::string& device) {
  command.add_option("--device", device, "auto, vulkan[:N], cuda[:N] or cpu[:WIDTH|:PROFILE]")
      ->option_text("D");
}

void add_target_flags(CLI::App& command, KernelFlags& flags, bool takes_device) {
  command.add_option("--width", flags.width, "Pin the wave width")->option_text("LANES");
  if (takes_device) add_device_flag(command, flags.device);
}

void add_grid_flags(CLI::App& command, LaunchFlags& flags) {
  command.add_option("--groups", flags.groups, "Launch whole groups")->option_text("X[,Y[,Z]]");
  command.add_option("--threads", flags.threads, "Launch exactly these threads")
      ->option_text("X[,Y[,Z]]");
}

void add_launch_flags(CLI::App& command, LaunchFlags& flags) {
  command.add_option("ARGUMENTS", flags.arguments, "The kernel's arguments")
      ->option_text("NAME=VALUE...");
  add_grid_flags(command, flags);
  command.add_flag("--zero-rest", flags.zero_rest, "Make the scalars that are not given 0");
}

void add_html_flag(CLI::App& command, std::string& file) {
  command.add_option("--html", file, "Also draw it, as one web page")->option_text("FILE");
}

void add_engine_flags(CLI::App& command, EngineFlags& flags) {
  const auto add = [&](const char* name, std::string& value, const char* form, const char* help) {
    command.add_option(name, value, help)->option_text(form)->group("CPU ENGINE");
  };
  add("--layout", flags.layout, "L", "Which threads share a wave: in-order, patches or shuffled");
  add("--schedule", flags.schedule, "S",
      "The order of groups and waves: forward, reverse or hostile");
  add("--seed", flags.seed, "N", "For shuffled and hostile; makes the run repeatable");
  add("--max-steps", flags.max_steps, "N", "Stop after so many steps with no group finishing");
  add("--host-threads", flags.host_threads, "N", "Use so many cores, rather than all");
}

}  // namespace wavegrid::cli
