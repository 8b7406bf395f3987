// The subcommands. Each writes results to stdout, and throws Error on failure.
#pragma once

#include <string>
#include <vector>

#include "cli/options.hpp"

namespace wavegrid::cli {

struct RunFlags {
  std::vector<std::string> arguments;
  std::string groups;
  std::string threads;
  std::vector<std::string> saves;
  std::vector<std::string> prints;
  EngineFlags engine;
  bool zero_rest = false;
  bool verbose = false;
};

struct DevicesFlags {
  std::string device;
  std::string save_profile;
};

void run(const KernelFlags& kernel_flags, const RunFlags& flags);
void info(const KernelFlags& flags, bool json);
void devices(const DevicesFlags& flags, bool json);
void compile(const KernelFlags& flags, const std::string& target, const std::string& output);

}  // namespace wavegrid::cli
