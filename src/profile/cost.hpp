// What requests cost. Each model has a file of its name.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "profile/key_set.hpp"

namespace wavegrid::profiler {

inline constexpr std::uint32_t sector_bytes = 32;
inline constexpr std::uint32_t bank_count = 32;
inline constexpr std::uint32_t bank_bytes = 4;

/// In the turns that the memory takes: sectors, passes over the banks, or single lanes' atomics.
struct Cost {
  std::uint64_t requests = 0;
  std::uint64_t turns = 0;
  std::uint64_t least = 0;  ///< That could have done. Of atomics, their distinct addresses.
  std::uint64_t fair = 0;   ///< That the same lanes would take in order, where some are idle.
  std::uint64_t most_on_one_address = 0;
  std::uint64_t outside = 0;  ///< Lanes that were out of bounds, and so are left out.
  /// Of the worst request: its turns beyond what is fair, and the bytes from lane to lane if those
  /// were mostly the same, else 0.
  std::pair<std::uint64_t, std::uint64_t> worst{};

  Cost& operator+=(const Cost& other) {
    requests += other.requests;
    turns += other.turns;
    least += other.least;
    fair += other.fair;
    most_on_one_address = std::max(most_on_one_address, other.most_on_one_address);
    outside += other.outside;
    worst = std::max(worst, other.worst);
    return *this;
  }
};

struct Touch {
  std::uint64_t address;
  std::uint32_t lane;  ///< In its wave.
};

/// Takes the active lanes of one wave, in order and at least one, and the bytes that each moves.
/// The set is scratch.
using Model = Cost (*)(std::span<const Touch> touches, std::uint32_t bytes, KeySet& set);

Cost count_sectors(std::span<const Touch> touches, std::uint32_t bytes, KeySet& set);
Cost count_banks(std::span<const Touch> touches, std::uint32_t bytes, KeySet& set);
Cost count_atomics(std::span<const Touch> touches, std::uint32_t bytes, KeySet& set);

}  // namespace wavegrid::profiler
