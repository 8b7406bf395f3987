#pragma once

#include <optional>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

namespace wavegrid::cli {

/// `program` is what followed `--`. The subcommand leaves its exit status in `status`.
void add_check_command(CLI::App& app, std::optional<std::vector<std::string>> program, int& status);

}  // namespace wavegrid::cli
