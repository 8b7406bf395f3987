// The flags and the help that several subcommands share.
#pragma once

#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include "cli/options.hpp"

namespace wavegrid::cli {

inline constexpr const char* values_help = R"(
NAME is a parameter's name in the source; `wavegrid info KERNEL` lists them.
VALUE is a number, a list (1,2,3), a file (.npy, .png, .csv, .txt, .bin),
zeros:N, iota:N or random:N[:SEED], where N may be 640x480. @VALUE gives a
pointer the address of such a buffer.
)";

/// An option that takes one value each time it is given. `form` is how the help shows the value.
void add_repeatable(CLI::App& command, const char* name, std::vector<std::string>& values,
                    const char* form, const char* help);

/// KERNEL, and how to compile it.
void add_kernel_flags(CLI::App& command, KernelFlags& flags);
void add_device_flag(CLI::App& command, std::string& device);
/// For the commands that work at one width.
void add_target_flags(CLI::App& command, KernelFlags& flags, bool takes_device);
/// --groups and --threads.
void add_grid_flags(CLI::App& command, LaunchFlags& flags);
/// The grid and the kernel's arguments.
void add_launch_flags(CLI::App& command, LaunchFlags& flags);
void add_html_flag(CLI::App& command, std::string& file);
void add_engine_flags(CLI::App& command, EngineFlags& flags);

}  // namespace wavegrid::cli
