// What the checker reports. docs/check.md explains each rule.
#pragma once

#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include <wavegrid/export.hpp>

namespace wavegrid {

enum class Rule : std::uint8_t {
  out_of_bounds,
  race,
  divergent_barrier,
  uninitialized,
  inactive_lane,
  undefined_arithmetic,
  width_dependent,
  layout_dependent,
  forward_progress,
  device_limit,
};

/// Such as "out-of-bounds".
WAVEGRID_API std::string_view name_of(Rule rule);
/// Throws if there is none.
WAVEGRID_API Rule rule_named(std::string_view name);

enum class Severity : std::uint8_t { warning, error };

struct Location {
  std::string file;
  std::uint32_t line = 0;        ///< From 1, or 0 where it is not known.
  std::string instruction = {};  ///< Of SPIR-V that has no lines, such as "%42 = OpLoad %41".
  std::string source = {};       ///< The line's text, where that can be had.
  std::string note = {};         ///< What happened here.
};

/// Where in a Vulkan program a finding first showed.
struct DispatchInfo {
  std::string kernel;
  std::string hash;            ///< Of the kernel's SPIR-V.
  std::string constants = {};  ///< Those that the program set, such as "BLOCK_SIZE=32, 1=4".
  std::uint64_t number = 0;    ///< From 1 on its device, or 0 for a finding of `device_limit`.
  std::uint32_t width = 0;     ///< 0 with the number.
  std::string label = {};      ///< The innermost of VK_EXT_debug_utils.
  std::string saved_in = {};   ///< The file for `check_dispatch`, if one was saved.
};

/// One cause, however often it showed.
struct Finding {
  Rule rule = Rule::race;
  Severity severity = Severity::error;
  std::string message;
  std::string subject = {};              ///< The variable, buffer or GPU that it is about, if any.
  std::vector<Location> locations = {};  ///< At least one. The first is where it points.
  std::vector<std::uint32_t> widths = {};
  std::uint64_t count = 1;  ///< In the run that had the most.
  std::vector<std::string> notes = {};
  std::string fix = {};
  DispatchInfo dispatch = {};  ///< Its kernel is empty but in the check of a program or a dispatch.
};

/// A run checks only the paths that its input takes.
struct Coverage {
  std::vector<std::uint32_t> widths;
  std::vector<std::string> layouts;    ///< Such as "in-order".
  std::vector<std::string> schedules;  ///< Such as "hostile".
  std::uint32_t runs = 0;
  std::uint64_t launches = 0;         ///< In one run.
  std::uint64_t threads = 0;          ///< Of those.
  std::vector<std::string> compared;  ///< The buffers and images whose contents were.
  std::uint32_t lines = 0;            ///< That have code, or 0 if no kernel gives its lines.
  std::vector<Location> unreached;    ///< Those of them that no thread ran.
  std::uint64_t shadow_bytes = 0;  ///< The most that a launch set aside to find races in buffers.
};

struct WAVEGRID_API CheckReport {
  std::vector<Finding> findings;  ///< Errors first.
  std::vector<Finding> accepted;  ///< Those that the baseline holds.
  std::uint32_t silenced = 0;     ///< Findings that an option or a comment allows.
  Coverage coverage;
  std::vector<std::string> notes;  ///< Hints, and what could not be checked.

  /// Whether no finding is an error.
  bool ok() const;

  /// The findings as a compiler would write them, and a summary.
  std::string to_text(bool colour = false) const;
  std::string to_json() const;

  /// Writes a file that accepts `findings` and `accepted`, for CheckOptions::baseline.
  void save_baseline(const std::filesystem::path& file) const;
};

/// Writes `to_text()`.
WAVEGRID_API std::ostream& operator<<(std::ostream& stream, const CheckReport& report);

}  // namespace wavegrid
