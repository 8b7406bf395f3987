// Random GLSL kernels whose every output word follows from the specifications and the wave width.
#pragma once

#include <cstdint>
#include <string>

#include <wavegrid/device_info.hpp>
#include <wavegrid/grid.hpp>

namespace wavegrid::differential {

inline constexpr std::uint32_t source_words = 4096;
inline constexpr std::uint32_t total_words = 32;

/// It takes `src`, which counts up from 0, the zeroed `dst` and `totals`, and the number `salt`.
struct RandomKernel {
  std::string code;
  Extent grid;
  bool counts_threads = false;  ///< The grid is Threads, not Groups.
  bool uses_waves = false;
  std::uint32_t dst_words = 0;
  std::uint32_t salt = 0;
};

/// Uses only what `device` has, and gets right. It is the same wherever the same compiler built
/// this program.
RandomKernel generate(std::uint64_t seed, const DeviceInfo& device);

}  // namespace wavegrid::differential
