#pragma once

#include <CLI/CLI.hpp>

namespace wavegrid::cli {

/// Sets up `wavegrid plan`.
void add_plan_command(CLI::App& app);

}  // namespace wavegrid::cli
