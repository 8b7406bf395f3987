#pragma once

#include <array>
#include <cstdint>

namespace wavegrid::profiler {

/// A word for each distinct key of one wave, which has 128 at most. It is emptied in no time.
class KeySet {
 public:
  void clear() {
    if (++round_ != 0) return;
    entries_ = {};
    round_ = 1;
  }

  /// 0 for a new key.
  std::uint32_t& operator[](std::uint64_t key) {
    for (std::uint64_t at = key * 0x9e3779b97f4a7c15 >> (64 - bits);; ++at) {
      Entry& entry = entries_[at % entries_.size()];
      // Whether a key is new cannot be predicted, so only a collision branches.
      const std::uint64_t is_live = 0 - static_cast<std::uint64_t>(entry.round == round_);
      if (((entry.key ^ key) & is_live) != 0) continue;
      entry = {key, round_, entry.word & static_cast<std::uint32_t>(is_live)};
      return entry.word;
    }
  }

 private:
  struct Entry {
    std::uint64_t key;
    std::uint32_t round;
    std::uint32_t word;
  };
  static constexpr int bits = 10;

  std::array<Entry, 1 << bits> entries_{};
  std::uint32_t round_ = 1;
};

}  // namespace wavegrid::profiler
