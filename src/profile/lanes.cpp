#include "profile/lanes.hpp"

#include <algorithm>

namespace wavegrid::profiler {
namespace {

using std::size_t;
using std::uint32_t;
using std::uint64_t;

/// Without the instruction for it, which not every processor has.
uint64_t count_bits(uint64_t bits) {
  bits -= bits >> 1 & 0x5555555555555555;
  bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
  return ((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56;
}

}  // namespace

LaneCounts& LaneCounts::operator+=(const LaneCounts& other) {
  waves += other.waves;
  lanes += other.lanes;
  takers[0] += other.takers[0];
  takers[1] += other.takers[1];
  return *this;
}

LaneCounter::LaneCounter(uint32_t width) : width_(width) {
  const uint32_t step = std::min(width, 64U);
  for (uint32_t lane = step - 1; lane < 64; lane += step) last_lanes_ |= uint64_t{1} << lane;
}

uint64_t LaneCounter::waves_in(uint64_t lanes) const {
  // The sum carries into the last lane of each wave that has any other.
  return count_bits((((lanes & ~last_lanes_) + ~last_lanes_) | lanes) & last_lanes_);
}

void LaneCounter::count(const engine::Lanes& lanes, engine::Column condition,
                        LaneCounts& counts) const {
  const size_t words = lanes.word_count();
  const size_t step = std::max(width_ / 64, 1U);
  LaneCounts seen;
  for (size_t first = 0; first < words; first += step) {
    // The words of a wider wave are laid over each other.
    uint64_t if_true = 0;
    uint64_t if_false = 0;
    for (size_t word = first; word < std::min(first + step, words); ++word) {
      const uint64_t active = lanes.words[word];
      const uint64_t holds = condition.data != nullptr ? condition.bit_word(word) : ~uint64_t{0};
      seen.lanes += count_bits(active);
      if_true |= active & holds;
      if_false |= active & ~holds;
    }
    const uint64_t waves = waves_in(if_true | if_false);
    seen.waves += waves;
    if (if_true == 0 || if_false == 0) {
      seen.takers[if_false == 0 ? 0 : 1] += waves;
    } else {
      seen.takers[0] += waves_in(if_true);
      seen.takers[1] += waves_in(if_false);
    }
  }
  counts += seen;
}

}  // namespace wavegrid::profiler
