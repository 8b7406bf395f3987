#pragma once

#include <CLI/CLI.hpp>

namespace wavegrid::cli {

void add_tune_command(CLI::App& app);

}  // namespace wavegrid::cli
