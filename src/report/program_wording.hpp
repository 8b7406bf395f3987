#pragma once

#include <string>
#include <vector>

#include <wavegrid/check_program.hpp>

namespace wavegrid::report {

/// Such as "at widths 4, 128" or "as nvidia at width 32". It lists each width.
std::string runs_text(const std::vector<ProgramRun>& runs);

}  // namespace wavegrid::report
