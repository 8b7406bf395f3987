// A stand-in for libcuda.so.1. Its memory is the host's, transfers happen at once, and launches do
// nothing, or run in the emulator. It notes what CUDA would order, and what CUDA would not allow.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "backend/cuda/api.hpp"

namespace wavegrid::test::stand_in {

/// For each stream, how many of its commands are behind.
using Clock = std::map<CUstream_st*, std::uint64_t>;

struct Command {
  std::string name;  ///< Such as "launch", "fill" or "free".
  CUstream_st* stream = nullptr;
  Clock clock;

  bool follows(const Command& earlier) const {
    const auto found = clock.find(earlier.stream);
    return found != clock.end() && found->second >= earlier.clock.at(earlier.stream);
  }
};

struct KernelLaunch {
  std::array<unsigned, 3> blocks;
  std::array<unsigned, 3> threads;
  void** parameters;
};

struct Region {
  std::size_t bytes = 0;
  cuda::MemoryType type = cuda::MemoryType::device;
  int ordinal = 0;
};

/// What a test may set. The first three start from WAVEGRID_TEST_CUDA_VERSION, _GPUS and _SM.
struct Settings {
  int version = 13000;
  int gpus = 2;
  int sm = 90;
  bool has_pools = true;
  std::size_t memory_bytes = std::size_t{1} << 30;
  int registers = 24;
  int max_block_threads = 1024;  ///< Of every kernel.
  bool refuses_next_module = false;
  /// What every call in a context returns.
  cuda::Status status = cuda::Status::success;
  std::function<void(const KernelLaunch&)> on_launch = {};
};

struct Driver {
  std::recursive_mutex mutex;
  Settings settings;
  std::map<std::string, int> calls;
  std::vector<Command> commands;
  std::vector<std::string> misuses;
  std::map<cuda::Address, Region> regions;
  std::map<const void*, std::string> handles;  ///< The live ones, and what each is.
  Clock finished;                              ///< What the host has waited for.
  std::uint64_t release_threshold = 0;
  int retains = 0;
};

__attribute__((visibility("default"))) Driver& driver();

}  // namespace wavegrid::test::stand_in
