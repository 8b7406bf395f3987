#include "backend/vulkan/hazards.hpp"

#include <algorithm>

namespace wavegrid::vulkan {
namespace {

using Touch = History::Touch;

// Past this many, a buffer's touches become one that covers them, so a check stays cheap.
constexpr std::size_t max_touches = 64;

void add(std::vector<Touch>& touches, Touch touch) {
  for (Touch& earlier : touches) {
    if (earlier.writes != touch.writes || earlier.first > touch.end || touch.first > earlier.end)
      continue;
    earlier = {std::min(earlier.first, touch.first), std::max(earlier.end, touch.end),
               touch.writes};
    return;
  }
  if (touches.size() == max_touches) {
    for (const Touch& earlier : touches) {
      touch = {std::min(earlier.first, touch.first), std::max(earlier.end, touch.end),
               earlier.writes || touch.writes};
    }
    touches.clear();
  }
  touches.push_back(touch);
}

}  // namespace

bool Hazards::need_barrier(std::span<const Use> uses) const {
  return std::ranges::any_of(uses, [&](const Use& use) {
    if (anywhere_ || use.history == nullptr) return any_;
    return use.history->epoch == epoch_ &&
           std::ranges::any_of(use.history->touches, [&](const Touch& earlier) {
             return (earlier.writes || use.touch.writes) && earlier.first < use.touch.end &&
                    use.touch.first < earlier.end;
           });
  });
}

void Hazards::note(std::span<const Use> uses) {
  any_ = true;
  for (const Use& use : uses) {
    if (use.history == nullptr) {
      anywhere_ = true;
      continue;
    }
    if (use.history->epoch != epoch_) use.history->touches.clear();
    use.history->epoch = epoch_;
    add(use.history->touches, use.touch);
  }
}

void Hazards::note_barrier() {
  ++epoch_;
  any_ = false;
  anywhere_ = false;
}

}  // namespace wavegrid::vulkan
