// Checks a whole Vulkan program, on wavegrid's own driver. docs/check-programs.md explains it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <wavegrid/check.hpp>

namespace wavegrid {

/// One run of the program, with the processes that it started.
struct WAVEGRID_API ProgramRun {
  std::string profile;        ///< Empty for no GPU in particular.
  std::uint32_t width = 0;    ///< That the device reported.
  int status = 0;             ///< Its exit status, unless a signal ended it.
  int signal = 0;             ///< That ended it, or 0.
  bool interrupted = false;   ///< It was ended on request, which is no failure of its own.
  std::uint64_t devices = 0;  ///< That it made on the driver.
  std::uint64_t dispatches = 0;

  bool failed() const { return !interrupted && (status != 0 || signal != 0); }
};

struct ProgramOptions {
  /// With no `widths`, each profile has one run. `tolerance`, `ignore` and `progress` must be
  /// empty.
  CheckOptions check = {};
  /// A folder for each dispatch that shows a new finding, as a file for `check_dispatch`.
  std::filesystem::path save_dispatches = {};
  /// Called before each run, of which only the profile and the width are known.
  std::function<void(const ProgramRun&)> started = {};
  /// Asked every few milliseconds. True ends the program, and the report has what was found so far.
  std::function<bool()> interrupted = {};
};

struct WAVEGRID_API ProgramReport {
  CheckReport check;
  std::vector<std::string> command;
  std::vector<ProgramRun> runs;
  bool interrupted = false;

  /// Whether a run did.
  bool failed() const;
  /// Whether all runs were made, none failed, and no finding is an error.
  bool ok() const { return check.ok() && !failed() && !interrupted; }

  std::string to_text(bool colour = false) const;
  /// That of `check`, with the key `program`.
  std::string to_json() const;
};

/// Runs `command`, a program and its arguments, once for each width or profile, with no shell. It
/// shares this process's standard streams. Throws if it cannot be started.
WAVEGRID_API ProgramReport check_program(const std::vector<std::string>& command,
                                         const ProgramOptions& options = {});

/// Runs one saved dispatch as it ran in its program. `widths` and `profiles` must be empty too.
WAVEGRID_API CheckReport check_dispatch(const std::filesystem::path& file,
                                        const CheckOptions& options = {});

/// The manifest of wavegrid's Vulkan driver, for VK_DRIVER_FILES. Throws if it is not installed.
WAVEGRID_API std::filesystem::path driver_manifest();

}  // namespace wavegrid
