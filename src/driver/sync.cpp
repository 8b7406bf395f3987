// Fences, semaphores and events.
#include "driver/sync.hpp"

#include "driver/command_buffer.hpp"
#include "driver/device.hpp"
#include "driver/entry.hpp"

namespace wavegrid::driver {

struct Event : Object {
  Event(Device*, const VkEventCreateInfo&) {}

  /// Commands keep it, since they may still be running when the host has seen it set.
  const std::shared_ptr<bool> is_set = std::make_shared<bool>(false);
};

}  // namespace wavegrid::driver

WAVEGRID_HANDLE(Event);

namespace wavegrid::driver {
namespace {

using std::uint32_t;
using std::uint64_t;

/// For all of `count` things, or for any.
VkResult wait_for(Device& device, uint32_t count, bool all, uint64_t timeout,
                  const std::function<bool(uint32_t)>& is_ready) {
  const auto is_met = [&] {
    uint32_t ready = 0;
    for (uint32_t i = 0; i < count; ++i) ready += is_ready(i) ? 1 : 0;
    return ready == count || (!all && ready != 0);
  };
  return device.signals.wait(is_met, timeout);
}

VkResult wait_for_fences(VkDevice device, uint32_t count, const VkFence* fences, VkBool32 all,
                         uint64_t timeout) {
  return wait_for(*device, count, all != VK_FALSE, timeout,
                  [&](uint32_t i) { return fences[i]->is_signalled; });
}

VkResult get_fence_status(VkDevice device, VkFence fence) {
  const VkResult result = wait_for_fences(device, 1, &fence, VK_TRUE, 0);
  return result == VK_TIMEOUT ? VK_NOT_READY : result;
}

void reset_fences(VkDevice device, uint32_t count, const VkFence* fences) {
  device->signals.change([&] {
    for (VkFence fence : std::span(fences, count)) fence->is_signalled = false;
  });
}

VkResult wait_for_semaphores(VkDevice device, const VkSemaphoreWaitInfo* info, uint64_t timeout) {
  return wait_for(*device, info->semaphoreCount, (info->flags & VK_SEMAPHORE_WAIT_ANY_BIT) == 0,
                  timeout,
                  [&](uint32_t i) { return info->pSemaphores[i]->value >= info->pValues[i]; });
}

VkResult get_semaphore_value(VkDevice device, VkSemaphore semaphore, uint64_t* value) {
  return device->signals.wait([&] {
    *value = semaphore->value;
    return true;
  });
}

void signal_semaphore(VkDevice device, const VkSemaphoreSignalInfo* info) {
  device->signals.change([&] { info->semaphore->signal(info->value); });
  device->catch_up();
}

VkResult get_event_status(VkDevice device, VkEvent event) {
  const VkResult result = device->signals.wait([&] { return *event->is_set; }, 0);
  return result == VK_SUCCESS ? VK_EVENT_SET : result == VK_TIMEOUT ? VK_EVENT_RESET : result;
}

template <bool state>
void change_event(VkDevice device, VkEvent event) {
  device->signals.change([&] { *event->is_set = state; });
  if (state) device->catch_up();
}

template <bool state>
constexpr auto record_change = [](VkCommandBuffer buffer, VkEvent event, auto /*stages*/) {
  buffer->record([is_set = event->is_set](Execution& execution) {
    execution.device.signals.change([&] { *is_set = state; });
  });
};

constexpr auto record_wait = [](VkCommandBuffer buffer, uint32_t count, const VkEvent* events,
                                auto... /*barriers*/) {
  for (VkEvent event : std::span(events, count)) {
    buffer->record([is_set = event->is_set](Execution& execution) {
      execution.await([&] { return *is_set; });
    });
  }
};

}  // namespace

Semaphore::Semaphore(Device*, const VkSemaphoreCreateInfo& info) {
  const auto* type = find_in<const VkSemaphoreTypeCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
  is_timeline = type != nullptr && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE;
  if (is_timeline) value = type->initialValue;
}

void Semaphore::signal(uint64_t reached) {
  value = is_timeline ? std::max(value, reached) : value + 1;
}

Entries sync_entries() {
  static const Entry entries[] = {
      WAVEGRID_ENTRY(vkCreateFence, create),
      WAVEGRID_ENTRY(vkDestroyFence, destroy),
      WAVEGRID_ENTRY(vkResetFences, reset_fences),
      WAVEGRID_ENTRY(vkGetFenceStatus, get_fence_status),
      WAVEGRID_ENTRY(vkWaitForFences, wait_for_fences),
      WAVEGRID_ENTRY(vkCreateSemaphore, create),
      WAVEGRID_ENTRY(vkDestroySemaphore, destroy),
      WAVEGRID_ENTRY(vkWaitSemaphores, wait_for_semaphores),
      WAVEGRID_ENTRY(vkSignalSemaphore, signal_semaphore),
      WAVEGRID_ENTRY(vkGetSemaphoreCounterValue, get_semaphore_value),
      WAVEGRID_ENTRY(vkCreateEvent, create),
      WAVEGRID_ENTRY(vkDestroyEvent, destroy),
      WAVEGRID_ENTRY(vkGetEventStatus, get_event_status),
      WAVEGRID_ENTRY(vkSetEvent, change_event<true>),
      WAVEGRID_ENTRY(vkResetEvent, change_event<false>),
      WAVEGRID_ENTRY(vkCmdSetEvent, record_change<true>),
      WAVEGRID_ENTRY(vkCmdSetEvent2, record_change<true>),
      WAVEGRID_ENTRY(vkCmdResetEvent, record_change<false>),
      WAVEGRID_ENTRY(vkCmdResetEvent2, record_change<false>),
      WAVEGRID_ENTRY(vkCmdWaitEvents, record_wait),
      WAVEGRID_ENTRY(vkCmdWaitEvents2, record_wait),
  };
  return entries;
}

}  // namespace wavegrid::driver
