// Reports as web pages. Each is one UTF-8 document that loads nothing else, so it can be saved as a
// file or, once escaped, be the `srcdoc` of an iframe. docs/pages.md says what they show.
#pragma once

#include <string>
#include <vector>

#include <wavegrid/export.hpp>
#include <wavegrid/finding.hpp>
#include <wavegrid/plan.hpp>
#include <wavegrid/profiler.hpp>
#include <wavegrid/source.hpp>

namespace wavegrid {

/// What a page shows besides its report. A part of the report's own type is ignored.
struct PageOptions {
  /// Is listed. Without it, a page has the lines that its report holds.
  const Source* source = nullptr;
  /// Of the same launch. It gives the grid, the groups and the switch between GPUs.
  const Plan* plan = nullptr;
  /// Of the same launch. It shades the source by the share of lanes that were active.
  const ProfileReport* counts = nullptr;
  std::vector<std::string> notes = {};  ///< For the foot of the page.
};

WAVEGRID_API std::string to_html(const Plan& plan, const PageOptions& options = {});
WAVEGRID_API std::string to_html(const ProfileReport& report, const PageOptions& options = {});
WAVEGRID_API std::string to_html(const CheckReport& report, const PageOptions& options = {});

}  // namespace wavegrid
