// Runs another program, and waits for it.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <wavegrid/check_program.hpp>

#include "analysis/shared_input.hpp"

namespace wavegrid::analysis {

/// Changes to this process's environment. A variable with no value is removed.
using Variables = std::map<std::string, std::optional<std::string>>;

/// Looks for the program on the PATH, and fills in how `run` ended. Throws if it cannot be started.
void run_child(const std::vector<std::string>& command, const Variables& changes,
               SharedInput& input, const std::function<bool()>& interrupted, ProgramRun& run);

}  // namespace wavegrid::analysis
