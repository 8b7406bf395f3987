// The subcommands. Each writes results to stdout, and throws Error on failure.
#pragma once

#include <string>
#include <vector>

#include "cli/check_options.hpp"
#include "cli/options.hpp"

namespace wavegrid::cli {

// Exit statuses.
inline constexpr int found_errors = 1;
inline constexpr int bad_input = 2;
inline constexpr int device_failed = 3;  ///< Or a program that is checked.

struct RunFlags {
  std::vector<std::string> saves;
  std::vector<std::string> prints;
  EngineFlags engine;
  bool verbose = false;
};

struct DevicesFlags {
  std::string device;
  std::string save_profile;
  bool driver = false;
};

struct CompileFlags {
  std::string target;
  std::string output;
  bool exact_threads = false;
};

struct BenchFlags {
  std::string device;
  std::string size;
  std::vector<std::string> only;
};

void run(const KernelFlags& kernel_flags, const LaunchFlags& launch, const RunFlags& flags);
/// Returns whether the kernel passes.
bool check(const KernelFlags& kernel, const LaunchFlags& launch, const CheckFlags& flags,
           bool json);
void info(const KernelFlags& flags, bool json);
void devices(const DevicesFlags& flags, bool json);
void benchmark(const BenchFlags& flags, bool json);
void compile(const KernelFlags& kernel, const CompileFlags& flags);

}  // namespace wavegrid::cli
