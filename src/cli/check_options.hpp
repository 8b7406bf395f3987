// From the flags of `check` to the library's options.
#pragma once

#include <string>
#include <vector>

#include <wavegrid/check.hpp>

namespace wavegrid::cli {

/// Each item of a list may itself be several, parted by commas.
struct CheckFlags {
  std::vector<std::string> widths;
  std::vector<std::string> profiles;
  std::vector<std::string> ignore;
  std::vector<std::string> allow;
  std::vector<std::string> deny;
  std::string tolerance;
  std::string baseline;
  std::string save_baseline;
  std::string max_steps;
  std::string html;
  std::string report;
  std::string save_dispatch;
};

/// The names in `ignore` are as the user wrote them.
CheckOptions check_options(const CheckFlags& flags);

}  // namespace wavegrid::cli
