#include "driver/queue.hpp"

#include <cfenv>
#include <csignal>

#include "driver/device.hpp"
#include "driver/entry.hpp"
#include "driver/sync.hpp"

namespace wavegrid::driver {
namespace {

using std::uint32_t;

/// A thread inherits these from the program's, and passes them on to the engine's.
void disown_program_state() {
  static_cast<void>(std::fesetenv(FE_DFL_ENV));
  sigset_t signals;
  sigfillset(&signals);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPROF}) sigdelset(&signals, fault);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

std::shared_ptr<const Commands> commands_of(VkCommandBuffer buffer) {
  if (buffer->status != VK_SUCCESS) fail("a command buffer failed while it was recorded");
  return buffer->commands;
}

std::vector<Submission::Point> points(std::span<const VkSemaphore> semaphores,
                                      std::span<const std::uint64_t> values) {
  std::vector<Submission::Point> all;
  for (std::size_t i = 0; i < semaphores.size(); ++i) {
    all.push_back({semaphores[i], i < values.size() ? values[i] : 0});
  }
  return all;
}

std::vector<Submission::Point> points(std::span<const VkSemaphoreSubmitInfo> infos) {
  std::vector<Submission::Point> all;
  for (const VkSemaphoreSubmitInfo& info : infos) all.push_back({info.semaphore, info.value});
  return all;
}

VkResult submit1(VkQueue queue, uint32_t count, const VkSubmitInfo* infos, VkFence fence) {
  std::vector<Submission> all;
  for (const VkSubmitInfo& info : std::span(infos, count)) {
    const auto* given = find_in<const VkTimelineSemaphoreSubmitInfo>(
        info.pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
    auto values = given != nullptr ? *given : VkTimelineSemaphoreSubmitInfo{};
    if (values.pWaitSemaphoreValues == nullptr) values.waitSemaphoreValueCount = 0;
    if (values.pSignalSemaphoreValues == nullptr) values.signalSemaphoreValueCount = 0;
    all.push_back(
        {.waits = points({info.pWaitSemaphores, info.waitSemaphoreCount},
                         {values.pWaitSemaphoreValues, values.waitSemaphoreValueCount}),
         .signals = points({info.pSignalSemaphores, info.signalSemaphoreCount},
                           {values.pSignalSemaphoreValues, values.signalSemaphoreValueCount})});
    for (VkCommandBuffer buffer : std::span(info.pCommandBuffers, info.commandBufferCount)) {
      all.back().work.push_back(commands_of(buffer));
    }
  }
  return queue->submit(std::move(all), fence);
}

VkResult submit2(VkQueue queue, uint32_t count, const VkSubmitInfo2* infos, VkFence fence) {
  std::vector<Submission> all;
  for (const VkSubmitInfo2& info : std::span(infos, count)) {
    all.push_back({.waits = points({info.pWaitSemaphoreInfos, info.waitSemaphoreInfoCount}),
                   .signals = points({info.pSignalSemaphoreInfos, info.signalSemaphoreInfoCount})});
    for (const auto& item : std::span(info.pCommandBufferInfos, info.commandBufferInfoCount)) {
      all.back().work.push_back(commands_of(item.commandBuffer));
    }
  }
  return queue->submit(std::move(all), fence);
}

VkResult wait_until_idle(VkQueue queue) {
  return queue->wait_idle();
}

}  // namespace

Queue::Queue(Device& device) : execution_{device}, thread_([this] { serve(); }) {}

Queue::~Queue() {
  execution_.device.signals.lose_device();
  thread_.join();
}

VkResult Queue::submit(std::vector<Submission> submissions, VkFence fence) {
  if (submissions.empty()) submissions.emplace_back();
  submissions.back().fence = fence;
  const VkResult result = execution_.device.signals.change(
      [&] { std::ranges::move(submissions, std::back_inserter(pending_)); });
  execution_.device.catch_up();
  return result;
}

void Queue::submit(const Command& command) {
  submit({{.work = {std::make_shared<Commands>(1, command)}}}, nullptr);
}

VkResult Queue::wait_idle() {
  return execution_.device.signals.wait([&] { return is_idle(); });
}

void Queue::serve() {
  disown_program_state();
  Signals& signals = execution_.device.signals;
  const Submission* next = nullptr;
  const auto take = [&] {
    next = is_idle() ? nullptr : &pending_.front();
    return next != nullptr;
  };
  try {
    while (signals.wait(take) == VK_SUCCESS) {
      for (const Submission::Point& point : next->waits) {
        execution_.await([&] { return point.semaphore->has_reached(point.value); },
                         [&] { point.semaphore->end_wait(); });
      }
      for (const auto& commands : next->work) execute(*commands, execution_);
      signals.change([&] {
        for (const Submission::Point& point : next->signals) point.semaphore->signal(point.value);
        if (next->fence != nullptr) next->fence->is_signalled = true;
        pending_.pop_front();
      });
    }
  } catch (...) {
    if (!signals.is_lost()) handle_failure("the device is lost");
    signals.lose_device();
  }
}

Entries queue_entries() {
  static const Entry entries[] = {
      WAVEGRID_ENTRY(vkQueueSubmit, submit1),
      WAVEGRID_ENTRY(vkQueueSubmit2, submit2),
      WAVEGRID_ENTRY(vkQueueWaitIdle, wait_until_idle),
  };
  return entries;
}

}  // namespace wavegrid::driver
