// The driver as a guest in a program: its threads, its devices, its data and its end.
#include <atomic>
#include <cfenv>
#include <cstdlib>
#include <thread>

#include "driver/fixture.hpp"

namespace wavegrid::test {
namespace {

using std::uint32_t;
using Process = DriverTest;

constexpr const char* count_waves = R"(
  #extension GL_KHR_shader_subgroup_basic : require
  layout(local_size_x = 128) in;
  layout(binding = 0) buffer B { uint waves; };
  void main() { if (subgroupElect()) atomicAdd(waves, 1); })";

TEST_F(Process, DevicesOfSeveralWidthsWorkAtOnce) {
  Gpu narrow({.as = "4"});
  Gpu wide({.as = "128"});
  const auto expect_waves = [](Gpu& gpu, uint32_t in_a_group) {
    const Kernel program = gpu.kernel(count_waves, {storage});
    for (uint32_t groups = 1; groups <= 20; ++groups) {
      const Buffer out = gpu.buffer({0});
      gpu.run(program, gpu.set(program, {out}), groups);
      EXPECT_EQ(out.words[0], groups * in_a_group);
    }
  };
  const std::jthread one([&] { expect_waves(narrow, 32); });
  const std::jthread two([&] { expect_waves(wide, 1); });
  expect_waves(*this, 4);
}

TEST_F(Process, ThreadsUseTwoQueuesWhileAnotherMakesAndFreesObjects) {
  constexpr uint32_t rounds = 50;
  const Kernel program = kernel(count_waves, {storage});
  const VkComputePipelineCreateInfo again = pipeline_info(spirv_of(count_waves), program.layout);
  const Buffer outs[] = {buffer({0}), buffer({0})};
  const auto keep_busy = [&](VkQueue on, const Buffer& out) {
    VkCommandBuffer work = record([&](VkCommandBuffer commands) {
      bind(commands, program, set(program, {out}));
      vkCmdDispatch(commands, 100, 1, 1);
    });
    return std::jthread([=] {
      const VkSubmitInfo info{
          VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, 0, nullptr, nullptr, 1, &work};
      for (uint32_t i = 0; i < rounds; ++i) {
        EXPECT_OK(vkQueueSubmit(on, 1, &info, nullptr));
        EXPECT_OK(vkQueueWaitIdle(on));
      }
    });
  };
  {
    const std::jthread threads[] = {keep_busy(queue, outs[0]), keep_busy(second_queue, outs[1])};
    for (uint32_t i = 0; i < rounds; ++i) {
      set(program, {buffer({0})});
      VkPipeline made = nullptr;
      EXPECT_OK(vkCreateComputePipelines(device, nullptr, 1, &again, nullptr, &made));
      vkDestroyPipeline(device, made, nullptr);
    }
  }
  for (const Buffer& out : outs) EXPECT_EQ(out.words[0], rounds * 400);
}

TEST(Rounding, OfTheProgramDoesNotReachItsKernels) {
  ASSERT_EQ(std::fesetround(FE_UPWARD), 0);
  Gpu gpu;
  // The second sum is of constants, which are folded when the pipeline is made.
  const Kernel program = gpu.kernel(R"(
    layout(binding = 0) buffer B { float x, y; };
    void main() { float one = 1, tiny = 1.0 / (1 << 30); x += tiny, y = one + tiny; })",
                                    {storage});
  constexpr uint32_t one = 0x3f800000;
  const Buffer out = gpu.buffer({one, 0});
  gpu.run(program, gpu.set(program, {out}));
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  ASSERT_EQ(std::fesetround(FE_TONEAREST), 0);
  EXPECT_EQ(out.read(), (Words{one, one}));
}

TEST_F(Process, PrivateDataIsKeptForEachSlotAndObject) {
  const VkPrivateDataSlotCreateInfo info{VK_STRUCTURE_TYPE_PRIVATE_DATA_SLOT_CREATE_INFO};
  VkPrivateDataSlot slot = make(vkCreatePrivateDataSlot, vkDestroyPrivateDataSlot, info);
  VkPrivateDataSlot other = make(vkCreatePrivateDataSlot, vkDestroyPrivateDataSlot, info);
  const auto number = [](const void* handle) { return reinterpret_cast<std::uint64_t>(handle); };
  const auto get = [&](VkObjectType type, const void* handle, VkPrivateDataSlot in) {
    std::uint64_t value = 99;
    vkGetPrivateData(device, type, number(handle), in, &value);
    return value;
  };
  const std::pair<VkObjectType, const void*> objects[] = {
      {VK_OBJECT_TYPE_DEVICE, device},
      {VK_OBJECT_TYPE_QUEUE, queue},
      {VK_OBJECT_TYPE_COMMAND_BUFFER, record(barrier)},
      {VK_OBJECT_TYPE_BUFFER, bare_buffer(4)},
      {VK_OBJECT_TYPE_PRIVATE_DATA_SLOT, other}};
  for (const auto& [type, handle] : objects) {
    EXPECT_OK(vkSetPrivateData(device, type, number(handle), slot, ~number(handle)));
  }
  for (const auto& [type, handle] : objects) {
    EXPECT_EQ(get(type, handle, slot), ~number(handle));
    EXPECT_EQ(get(type, handle, other), 0U);
  }
  // Each new fence is likely to be where the last one was.
  for (int round = 0; round < 4; ++round) {
    const VkFenceCreateInfo plain{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence fence = nullptr;
    must(vkCreateFence(device, &plain, nullptr, &fence));
    EXPECT_EQ(get(VK_OBJECT_TYPE_FENCE, fence, slot), 0U);
    EXPECT_OK(vkSetPrivateData(device, VK_OBJECT_TYPE_FENCE, number(fence), slot, 5));
    vkDestroyFence(device, fence, nullptr);
  }
}

[[noreturn]] void leave_during_a_dispatch() {
  Gpu gpu({.validate = false});
  const Kernel program = gpu.kernel(R"(
    layout(local_size_x = 64) in;
    layout(binding = 0) buffer B { uint threads; };
    void main() { atomicOr(threads, 1); })",
                                    {storage});
  const Buffer out = gpu.buffer({0});
  VkFence fence = gpu.make(vkCreateFence, vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
  gpu.submit(gpu.record([&](VkCommandBuffer commands) {
    bind(commands, program, gpu.set(program, {out}));
    vkCmdDispatch(commands, 65535, 65535, 1);
  }),
             fence);
  while (std::atomic_ref(out.words[0]) == 0) {
    if (vkWaitForFences(gpu.device, 1, &fence, VK_TRUE, 1'000'000) != VK_TIMEOUT) std::abort();
  }
  std::exit(42);
}

TEST(Leaving, NeedsNothingDestroyedOrFinished) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(leave_during_a_dispatch(), testing::ExitedWithCode(42), "^$");
}

}  // namespace
}  // namespace wavegrid::test
