// Fences, events, semaphores and timestamps.
#include <chrono>
#include <thread>

#include "driver/fixture.hpp"

namespace wavegrid::test {
namespace {

using std::uint32_t;
using std::uint64_t;

constexpr uint64_t a_moment = 5'000'000;
constexpr uint64_t for_ever = UINT64_MAX;
constexpr auto all_stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;

class Sync : public testing::Test, public Gpu {
 protected:
  explicit Sync(const Options& options = {}) : Gpu(options) {}

  VkFence fence(VkFenceCreateFlags flags = 0) {
    return make(vkCreateFence, vkDestroyFence,
                {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, flags});
  }

  VkEvent event() {
    return make(vkCreateEvent, vkDestroyEvent, {VK_STRUCTURE_TYPE_EVENT_CREATE_INFO});
  }

  VkSemaphore semaphore(VkSemaphoreType type, uint64_t value = 0) {
    const VkSemaphoreTypeCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                         type, value};
    return make(vkCreateSemaphore, vkDestroySemaphore,
                {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &info});
  }

  void signal(VkSemaphore timeline, uint64_t value) {
    const VkSemaphoreSignalInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr, timeline,
                                     value};
    must(vkSignalSemaphore(device, &info));
  }

  VkResult await(const std::vector<VkSemaphore>& timelines, uint64_t value, uint64_t timeout,
                 VkSemaphoreWaitFlags flags = 0) {
    const std::vector values(timelines.size(), value);
    const VkSemaphoreWaitInfo info{
        VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr,          flags,
        static_cast<uint32_t>(values.size()),  timelines.data(), values.data()};
    return vkWaitSemaphores(device, &info, timeout);
  }

  /// Copies a word of `chain` to the next.
  void pass_on(VkCommandBuffer commands, VkDeviceSize word) const {
    const VkBufferCopy region{4 * word, 4 * word + 4, 4};
    vkCmdCopyBuffer(commands, chain.handle, chain.handle, 1, &region);
  }

  struct Point {
    VkSemaphore semaphore;
    uint64_t value = 0;
  };

  void pass_on1(VkQueue on, Point after, VkDeviceSize word, Point done, VkFence last = nullptr) {
    VkCommandBuffer work = record([&](VkCommandBuffer commands) { pass_on(commands, word); });
    const VkTimelineSemaphoreSubmitInfo values{
        VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, 1, &after.value, 1, &done.value};
    const VkPipelineStageFlags stage = all_stages;
    const VkSubmitInfo info{VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            &values,
                            1,
                            &after.semaphore,
                            &stage,
                            1,
                            &work,
                            1,
                            &done.semaphore};
    must(vkQueueSubmit(on, 1, &info, last));
  }

  void pass_on2(VkQueue on, Point after, VkDeviceSize word, Point done) {
    const VkCommandBufferSubmitInfo work{
        VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, nullptr,
        record([&](VkCommandBuffer commands) { pass_on(commands, word); })};
    const VkSemaphoreSubmitInfo points[] = {
        {VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, after.semaphore, after.value,
         all_stages},
        {VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, nullptr, done.semaphore, done.value, all_stages}};
    const VkSubmitInfo2 info{
        VK_STRUCTURE_TYPE_SUBMIT_INFO_2, nullptr, 0, 1, &points[0], 1, &work, 1, &points[1]};
    must(vkQueueSubmit2(on, 1, &info, nullptr));
  }

  const Buffer chain = buffer(Words(4));
};

/// Vulkan once let the host set an event that submitted work waits for, and programs still do.
class LateEvents : public Sync {
 protected:
  LateEvents() : Sync({.validate = false}) {}
};

TEST_F(Sync, FencesAreAwaitedAllOrAny) {
  const VkFence fences[] = {fence(), fence(VK_FENCE_CREATE_SIGNALED_BIT)};
  EXPECT_EQ(vkGetFenceStatus(device, fences[0]), VK_NOT_READY);
  EXPECT_EQ(vkWaitForFences(device, 2, fences, VK_TRUE, a_moment), VK_TIMEOUT);
  EXPECT_OK(vkWaitForFences(device, 2, fences, VK_FALSE, 0));
  must(vkQueueSubmit(queue, 0, nullptr, fences[0]));
  EXPECT_OK(vkWaitForFences(device, 2, fences, VK_TRUE, for_ever - 1));
  EXPECT_OK(vkResetFences(device, 2, fences));
  EXPECT_EQ(vkWaitForFences(device, 2, fences, VK_FALSE, 0), VK_TIMEOUT);
}

TEST_F(Sync, TimelinesAreAwaitedAllOrAny) {
  constexpr uint64_t large = uint64_t{1} << 40;
  VkSemaphore behind = semaphore(VK_SEMAPHORE_TYPE_TIMELINE, 3);
  VkSemaphore ahead = semaphore(VK_SEMAPHORE_TYPE_TIMELINE, large);
  EXPECT_EQ(await({behind, ahead}, large, a_moment), VK_TIMEOUT);
  EXPECT_OK(await({behind, ahead}, large, 0, VK_SEMAPHORE_WAIT_ANY_BIT));
  const std::jthread other([&] { signal(behind, large + 1); });
  EXPECT_OK(await({behind, ahead}, large, for_ever));
  uint64_t value = 0;
  EXPECT_OK(vkGetSemaphoreCounterValue(device, behind, &value));
  EXPECT_EQ(value, large + 1);
}

TEST_F(Sync, QueuesWaitForSignalsThatAreSubmittedLater) {
  VkSemaphore timeline = semaphore(VK_SEMAPHORE_TYPE_TIMELINE);
  VkFence last = fence();
  pass_on2(queue, {timeline, 2}, 1, {timeline, 3});
  pass_on2(second_queue, {timeline, 1}, 0, {timeline, 2});
  pass_on1(second_queue, {timeline, 3}, 2, {timeline, 4}, last);
  EXPECT_EQ(await({timeline}, 2, a_moment), VK_TIMEOUT);
  chain.words[0] = 7;
  signal(timeline, 1);
  EXPECT_OK(vkWaitForFences(device, 1, &last, VK_TRUE, for_ever));
  EXPECT_OK(await({timeline}, 4, 0));
  EXPECT_EQ(chain.read(), Words(4, 7));
}

TEST_F(Sync, ABinarySemaphoreAndAnEventOfTheHostOrderWork) {
  VkSemaphore timeline = semaphore(VK_SEMAPHORE_TYPE_TIMELINE);
  VkSemaphore binary = semaphore(VK_SEMAPHORE_TYPE_BINARY);
  VkEvent go = event();
  chain.words[0] = 7;
  must(vkSetEvent(device, go));
  submit(record([&](VkCommandBuffer commands) {
    vkCmdWaitEvents(commands, 1, &go, VK_PIPELINE_STAGE_HOST_BIT, all_stages, 0, nullptr, 0,
                    nullptr, 0, nullptr);
    pass_on(commands, 0);
  }));
  pass_on2(queue, {timeline, 0}, 1, {binary});
  pass_on1(second_queue, {binary}, 2, {timeline, 1});
  EXPECT_OK(await({timeline}, 1, for_ever));
  EXPECT_EQ(chain.read(), Words(4, 7));
}

TEST_F(LateEvents, ShowThatAWaitTakesABinarySemaphoresSignal) {
  VkSemaphore gate = semaphore(VK_SEMAPHORE_TYPE_TIMELINE);
  VkSemaphore done = semaphore(VK_SEMAPHORE_TYPE_TIMELINE);
  VkSemaphore binary = semaphore(VK_SEMAPHORE_TYPE_BINARY);
  // Vulkan demands that whatever a binary signal waits for has been submitted, so the wait is an
  // event.
  VkEvent go = event();
  for (const uint32_t round : {1U, 2U}) {
    signal(gate, round);
    submit(record([&](VkCommandBuffer commands) {
      vkCmdWaitEvents(commands, 1, &go, VK_PIPELINE_STAGE_HOST_BIT, all_stages, 0, nullptr, 0,
                      nullptr, 0, nullptr);
      vkCmdFillBuffer(commands, chain.handle, 0, 4, round);
    }));
    pass_on1(queue, {gate, round}, 0, {binary});
    pass_on2(second_queue, {binary}, 1, {done, round});
    EXPECT_EQ(await({done}, round, a_moment), VK_TIMEOUT);
    must(vkSetEvent(device, go));
    must(vkDeviceWaitIdle(device));
    must(vkResetEvent(device, go));
    EXPECT_EQ(chain.read(), (Words{round, round, round, 0}));
  }
}

TEST_F(LateEvents, GoBothWaysInTheMiddleOfACommandBuffer) {
  VkEvent reached = event();
  VkEvent go = event();
  VkFence last = fence();
  const VkMemoryBarrier2 from_host{
      VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, nullptr,    VK_PIPELINE_STAGE_2_HOST_BIT,
      VK_ACCESS_2_HOST_WRITE_BIT,         all_stages, VK_ACCESS_2_MEMORY_READ_BIT};
  const VkDependencyInfo dependency{VK_STRUCTURE_TYPE_DEPENDENCY_INFO, nullptr, 0, 1, &from_host};
  submit(record([&](VkCommandBuffer commands) {
           vkCmdSetEvent(commands, reached, all_stages);
           vkCmdWaitEvents2(commands, 1, &go, &dependency);
           pass_on(commands, 0);
           barrier(commands);
           vkCmdResetEvent2(commands, reached, all_stages);
         }),
         last);
  while (vkGetEventStatus(device, reached) == VK_EVENT_RESET) std::this_thread::yield();
  EXPECT_EQ(vkWaitForFences(device, 1, &last, VK_TRUE, a_moment), VK_TIMEOUT);
  chain.words[0] = 7;
  must(vkSetEvent(device, go));
  EXPECT_OK(vkWaitForFences(device, 1, &last, VK_TRUE, for_ever));
  EXPECT_EQ(chain.words[1], 7U);
  EXPECT_EQ(vkGetEventStatus(device, reached), VK_EVENT_RESET);
  EXPECT_EQ(vkGetEventStatus(device, go), VK_EVENT_SET);
}

TEST_F(Sync, TheSecondKindOfBarriersAndEventsOrderWork) {
  VkEvent between = event();
  chain.words[0] = 7;
  const VkMemoryBarrier2 copies{VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, nullptr,
                                VK_PIPELINE_STAGE_2_COPY_BIT,       VK_ACCESS_2_TRANSFER_WRITE_BIT,
                                VK_PIPELINE_STAGE_2_COPY_BIT,       VK_ACCESS_2_TRANSFER_READ_BIT};
  const VkDependencyInfo dependency{VK_STRUCTURE_TYPE_DEPENDENCY_INFO, nullptr, 0, 1, &copies};
  run([&](VkCommandBuffer commands) {
    pass_on(commands, 0);
    vkCmdPipelineBarrier2(commands, &dependency);
    pass_on(commands, 1);
    vkCmdSetEvent2(commands, between, &dependency);
    vkCmdWaitEvents2(commands, 1, &between, &dependency);
    pass_on(commands, 2);
  });
  EXPECT_EQ(chain.read(), Words(4, 7));
  EXPECT_EQ(vkGetEventStatus(device, between), VK_EVENT_SET);
  run([&](VkCommandBuffer commands) { vkCmdResetEvent(commands, between, all_stages); });
  EXPECT_EQ(vkGetEventStatus(device, between), VK_EVENT_RESET);
}

TEST_F(Sync, TimestampsCountNanosecondsAndAreUnavailableUntilWritten) {
  VkQueryPool pool =
      make(vkCreateQueryPool, vkDestroyQueryPool,
           {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_TIMESTAMP, 2});
  vkResetQueryPool(device, pool, 0, 2);
  std::vector<uint64_t> results(4, 9);
  const auto read = [&](uint32_t count, VkQueryResultFlags flags) {
    return vkGetQueryPoolResults(
        device, pool, 0, count, 32, results.data(), 16,
        flags | VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT);
  };
  const auto start = std::chrono::steady_clock::now();
  run([&](VkCommandBuffer commands) {
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, pool, 0);
  });
  EXPECT_EQ(read(2, 0), VK_NOT_READY);
  EXPECT_EQ(results, (std::vector<uint64_t>{results[0], 1, 9, 0}));
  std::this_thread::sleep_for(std::chrono::nanoseconds(a_moment));
  submit(record([&](VkCommandBuffer commands) {
    vkCmdWriteTimestamp2(commands, all_stages, pool, 1);
    vkCmdCopyQueryPoolResults(commands, pool, 0, 2, chain.handle, 0, 8, VK_QUERY_RESULT_WAIT_BIT);
  }));
  EXPECT_OK(read(2, VK_QUERY_RESULT_WAIT_BIT));
  const std::chrono::nanoseconds between(results[2] - results[0]);
  EXPECT_GE(between, std::chrono::nanoseconds(a_moment));
  EXPECT_LE(between, std::chrono::steady_clock::now() - start);
  must(vkQueueWaitIdle(queue));
  EXPECT_EQ(chain.read(),
            (Words{static_cast<uint32_t>(results[0]), 0, static_cast<uint32_t>(results[2]), 0}));
  run([&](VkCommandBuffer commands) { vkCmdResetQueryPool(commands, pool, 0, 1); });
  EXPECT_EQ(read(1, 0), VK_NOT_READY);
}

}  // namespace
}  // namespace wavegrid::test
