// From the words of the command line to the library's types.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <wavegrid/device_info.hpp>
#include <wavegrid/engine.hpp>
#include <wavegrid/grid.hpp>
#include <wavegrid/source.hpp>

namespace wavegrid::cli {

/// What every command that takes a kernel has.
struct KernelFlags {
  std::string path;
  std::string entry;
  std::vector<std::string> defines;
  std::vector<std::string> include_paths;
  std::vector<std::string> constants;
  std::string group_size;
  std::string max_group_threads;
  std::string width;
  std::string device;
  bool tuned = false;
};

/// What every command that launches a kernel has.
struct LaunchFlags {
  std::vector<std::string> arguments;
  std::string groups;
  std::string threads;
  bool zero_rest = false;
};

/// How the CPU engine is to run. An empty one keeps its default.
struct EngineFlags {
  std::string layout;
  std::string schedule;
  std::string seed;
  std::string max_steps;
  std::string host_threads;
};

KernelOptions kernel_options(const KernelFlags& flags);
Grid grid_of(const LaunchFlags& flags);
EngineOptions engine_options(const EngineFlags& flags);

/// Throws if a flag would be ignored, since the device is not the engine.
void check_engine_flags(const EngineFlags& flags, const DeviceInfo& device);

/// A whole number up to `most`, as given to `flag`.
std::uint64_t parse_count(const char* flag, const std::string& word, std::uint64_t most);

/// The items of lists with commas, each once.
std::vector<std::string> items_of(const char* flag, const std::vector<std::string>& lists);

/// "X[,Y[,Z]]", as given to `flag`.
Extent parse_extent(const char* flag, std::string_view sizes);

/// One number of lanes, as given to --width.
std::uint32_t parse_width(std::string_view lanes);

/// The two sides of "NAME=VALUE". `form` shows the user what was expected.
std::pair<std::string, std::string> parse_pair(std::string_view pair, const char* form);

}  // namespace wavegrid::cli
