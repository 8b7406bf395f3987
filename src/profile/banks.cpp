// A pass takes one word from each bank, for as many lanes as want it. Lanes are served in runs that
// could share a pass: 32 of them for words, 16 for 8 bytes each, and 8 for 16.
#include <array>
#include <bit>

#include "profile/cost.hpp"

namespace wavegrid::profiler {

Cost count_banks(std::span<const Touch> touches, std::uint32_t bytes, KeySet& set) {
  const int run_bits = std::countr_zero(bank_count * bank_bytes / std::max(bytes, bank_bytes));
  Cost cost{.requests = 1};
  for (auto touch = touches.begin(); touch != touches.end();) {
    // Wider accesses are aligned, so they meet in all of their banks or in none.
    std::array<std::uint8_t, bank_count> words{};
    std::uint8_t passes = 0;
    set.clear();
    for (const std::uint32_t run = touch->lane >> run_bits;
         touch != touches.end() && touch->lane >> run_bits == run; ++touch) {
      const std::uint64_t word = touch->address / bank_bytes;
      if (set[word]++ == 0) passes = std::max(passes, ++words[word % bank_count]);
    }
    cost.turns += passes;
    ++cost.least;
  }
  cost.fair = cost.least;
  return cost;
}

}  // namespace wavegrid::profiler
