#include "backend/vulkan/hazards.hpp"

#include <algorithm>

namespace wavegrid::vulkan {
namespace {

// Past this many, the oldest touches become one that covers them, so a check stays cheap.
constexpr std::size_t max_touches = 64;

Touch covering(const Touch& older, const Touch& newer) {
  return {std::min(older.first, newer.first), std::max(older.end, newer.end),
          older.writes || newer.writes, newer.epoch};
}

void record(std::vector<Touch>& touches, Touch touch) {
  std::erase_if(touches, [&](const Touch& earlier) {
    const bool is_hidden = touch.first <= earlier.first && earlier.end <= touch.end &&
                           (touch.writes || !earlier.writes);
    const bool adjoins = earlier.epoch == touch.epoch && earlier.writes == touch.writes &&
                         earlier.first <= touch.end && touch.first <= earlier.end;
    if (adjoins) touch = covering(earlier, touch);
    return is_hidden || adjoins;
  });
  touches.push_back(touch);
  if (touches.size() > max_touches) {
    touches[1] = covering(touches[0], touches[1]);
    touches.erase(touches.begin());
  }
}

}  // namespace

bool Hazards::conflicts(const Ordered& stage, const Use& use) const {
  if (use.history == nullptr) return stage.unordered != 0;
  return last_address_epoch_ > stage.through_epoch ||
         std::ranges::any_of(use.history->touches, [&](const Touch& earlier) {
           return earlier.epoch > stage.through_epoch && (earlier.writes || use.touch.writes) &&
                  earlier.first < use.touch.end && use.touch.first < earlier.end;
         });
}

std::optional<Barrier> Hazards::add(VkPipelineStageFlags command_stages,
                                    std::span<const Use> uses) {
  VkPipelineStageFlags waiting = 0;
  for (std::size_t i = 0; i < stages.size(); ++i) {
    if ((command_stages & stages[i]) != 0 &&
        std::ranges::any_of(uses, [&](const Use& use) { return conflicts(ordered_[i], use); })) {
      waiting |= stages[i];
    }
  }
  const std::optional<Barrier> barrier = order(waiting);
  for (Ordered& stage : ordered_) stage.unordered |= command_stages;
  for (const Use& use : uses) {
    if (use.history == nullptr) {
      last_address_epoch_ = epoch_;
    } else {
      record(use.history->touches, {use.touch.first, use.touch.end, use.touch.writes, epoch_});
    }
  }
  return barrier;
}

std::optional<Barrier> Hazards::order(VkPipelineStageFlags later_stages) {
  Barrier barrier{.to = later_stages};
  for (std::size_t i = 0; i < stages.size(); ++i) {
    if ((later_stages & stages[i]) != 0) barrier.from |= ordered_[i].unordered;
  }
  if (barrier.from == 0) return std::nullopt;
  for (std::size_t i = 0; i < stages.size(); ++i) {
    if ((later_stages & stages[i]) != 0) ordered_[i] = {.through_epoch = epoch_};
  }
  ++epoch_;
  return barrier;
}

}  // namespace wavegrid::vulkan
