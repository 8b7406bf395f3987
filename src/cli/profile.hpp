#pragma once

#include <CLI/CLI.hpp>

namespace wavegrid::cli {

void add_profile_command(CLI::App& app);

}  // namespace wavegrid::cli
