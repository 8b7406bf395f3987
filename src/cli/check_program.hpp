// The forms of `check` that take no kernel. Each throws Error on failure.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <wavegrid/check_program.hpp>

#include "cli/check_options.hpp"

namespace wavegrid::cli {

/// Takes `-- PROGRAM [ARG...]` off the words of a command line, and returns what follows the `--`.
/// Nothing if there is none, or if it only ends the options of a check of a kernel.
std::optional<std::vector<std::string>> take_program(std::vector<std::string>& words);

/// Returns the exit status. If a signal interrupts it, that ends this process after the report.
int check_program(const std::vector<std::string>& command, const CheckFlags& flags);

bool names_a_dispatch(const std::string& path);
/// Whether it is an executable file, and not named as a kernel is.
bool names_a_program(const std::string& path);
/// Returns whether it passes.
bool check_dispatch(const std::string& path, const CheckFlags& flags, bool json);

}  // namespace wavegrid::cli
