#include "engine/run/sample.hpp"

#include "engine/run/random.hpp"

namespace wavegrid::engine {

using std::uint64_t;

uint64_t Sample::group_at(uint64_t place) const {
  if (place < taken) {
    const auto start = [&](uint64_t run) {
      return run * (groups / taken) + run * (groups % taken) / taken;
    };
    return start(place) + Random(place).below(start(place + 1) - start(place));
  }
  // Finds how many of the sample come before this one of the rest.
  const uint64_t rank = place - taken;
  uint64_t low = 0;
  for (uint64_t high = taken; low < high;) {
    const uint64_t middle = (low + high) / 2;
    if (group_at(middle) - middle <= rank) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return rank + low;
}

}  // namespace wavegrid::engine
