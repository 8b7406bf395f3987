// Dispatches, transfers and command buffers.
#include "driver/fixture.hpp"

namespace wavegrid::test {
namespace {

using Commands = DriverTest;

/// Gives the number of groups, the grid, and the sum of the groups' ids as pairs of digits.
constexpr const char* list_groups = R"(
  layout(binding = 0) buffer B { uint count; uint groups[3]; uint sum; };
  void main() {
    atomicAdd(count, 1);
    for (int i = 0; i < 3; ++i) atomicMax(groups[i], gl_NumWorkGroups[i]);
    atomicAdd(sum, gl_WorkGroupID.x + 100 * gl_WorkGroupID.y + 10000 * gl_GlobalInvocationID.z);
  })";

TEST_F(Commands, DispatchRunsEachGroupOnce) {
  const Kernel program = kernel(list_groups, {storage});
  const Buffer out = buffer(Words(5));
  run(program, set(program, {out}), 2, 3, 4);
  EXPECT_EQ(out.read(), (Words{24, 2, 3, 4, 12 + 2400 + 360000}));
}

TEST_F(Commands, ABaseMovesTheIdsAndNotTheCount) {
  const Kernel program = kernel(list_groups, {storage}, [](auto& info) {
    info.flags = VK_PIPELINE_CREATE_DISPATCH_BASE_BIT;
  });
  const Buffer out = buffer(Words(5));
  run([&](VkCommandBuffer commands) {
    bind(commands, program, set(program, {out}));
    vkCmdSetDeviceMask(commands, 1);
    vkCmdDispatchBase(commands, 5, 6, 7, 2, 1, 1);
  });
  EXPECT_EQ(out.read(), (Words{2, 2, 1, 1, 70605 + 70606}));
}

TEST_F(Commands, IndirectCountsAreReadWhenTheDispatchRuns) {
  const Kernel program = kernel(list_groups, {storage});
  const Buffer out = buffer(Words(5));
  const Buffer counts = buffer({9, 9, 9, 9, 0, 1});
  run([&](VkCommandBuffer commands) {
    const Words wanted{3, 1, 2};
    vkCmdUpdateBuffer(commands, counts.handle, 4, 12, wanted.data());
    barrier(commands);
    bind(commands, program, set(program, {out}));
    vkCmdDispatchIndirect(commands, counts.handle, 4);
    vkCmdDispatchIndirect(commands, counts.handle, 12);  // which has no groups
    vkCmdDispatch(commands, 0, 7, 7);
  });
  EXPECT_EQ(out.read(), (Words{6, 3, 1, 2, 30006}));
}

TEST_F(Commands, CopiesFillsAndUpdatesTouchOnlyTheirBytes) {
  const Buffer from = buffer({0x04030201, 0x08070605, 9});
  const Buffer to = buffer(Words(8, 0xffffffff));
  run([&](VkCommandBuffer commands) {
    const VkBufferCopy regions[] = {{1, 2, 3}, {8, 8, 4}};
    vkCmdCopyBuffer(commands, from.handle, to.handle, 2, regions);
    const VkBufferCopy2 region{VK_STRUCTURE_TYPE_BUFFER_COPY_2, nullptr, 7, 15, 1};
    const VkCopyBufferInfo2 copy{
        VK_STRUCTURE_TYPE_COPY_BUFFER_INFO_2, nullptr, from.handle, to.handle, 1, &region};
    vkCmdCopyBuffer2(commands, &copy);
    vkCmdFillBuffer(commands, to.handle, 16, 8, 0x01020304);
    std::uint32_t word = 77;
    vkCmdUpdateBuffer(commands, to.handle, 24, 4, &word);
    word = 0;
  });
  EXPECT_EQ(to.read(),
            (Words{0x0302ffff, 0xffffff04, 9, 0x08ffffff, 0x01020304, 0x01020304, 77, 0xffffffff}));
}

TEST_F(Commands, AFillOfTheWholeSizeLeavesAPartOfAWord) {
  const Buffer all = buffer({1, 2, 3, 4});
  VkBuffer part = bare_buffer(15);
  must(vkBindBufferMemory(device, part, all.memory, 0));
  run([&](VkCommandBuffer commands) { vkCmdFillBuffer(commands, part, 4, VK_WHOLE_SIZE, 7); });
  EXPECT_EQ(all.read(), (Words{1, 7, 7, 4}));
}

/// Appends two digits to a number.
constexpr const char* append = R"(
  layout(binding = 0) buffer B { uint number; };
  layout(push_constant) uniform P { uint tens; uint ones; };
  void main() { number = 100 * number + 10 * tens + ones; })";

void append_digits(VkCommandBuffer commands, const Kernel& kernel, const Words& last) {
  const auto bytes = static_cast<std::uint32_t>(4 * last.size());
  vkCmdPushConstants(commands, kernel.layout, compute, 8 - bytes, bytes, last.data());
  vkCmdDispatch(commands, 1, 1, 1);
  barrier(commands);
}

TEST_F(Commands, EachDispatchHasTheConstantsOfItsTime) {
  const Kernel program = kernel(append, {storage});
  const Buffer out = buffer({0});
  run([&](VkCommandBuffer commands) {
    bind(commands, program, set(program, {out}));
    append_digits(commands, program, {1, 2});
    append_digits(commands, program, {3});
  });
  EXPECT_EQ(out.read(), Words{1213});
}

TEST_F(Commands, SecondaryBuffersRunInPlace) {
  const Kernel program = kernel(append, {storage});
  const Buffer out = buffer({0});
  const auto appending = [&](VkCommandBuffer commands, const Words& digits) {
    bind(commands, program, set(program, {out}));
    append_digits(commands, program, digits);
  };
  VkCommandBuffer secondary = record([&](VkCommandBuffer commands) { appending(commands, {3, 4}); },
                                     VK_COMMAND_BUFFER_LEVEL_SECONDARY);
  run([&](VkCommandBuffer commands) {
    appending(commands, {1, 2});
    const VkCommandBuffer twice[] = {secondary, secondary};
    vkCmdExecuteCommands(commands, 2, twice);
    appending(commands, {5, 6});
  });
  EXPECT_EQ(out.read(), Words{12343456});
}

TEST_F(Commands, ABufferRunsAgainUntilItIsReset) {
  const Kernel program = kernel(append, {storage});
  const Buffer out = buffer({0});
  VkDescriptorSet descriptors = set(program, {out});
  VkCommandBuffer reused = record([&](VkCommandBuffer commands) {
    bind(commands, program, descriptors);
    append_digits(commands, program, {1, 2});
  });
  submit(reused);
  submit(reused);
  for (const std::uint32_t way : {0U, 1U, 2U}) {
    must(vkQueueWaitIdle(queue));
    if (way == 1) must(vkResetCommandBuffer(reused, 0));
    if (way == 2) must(vkResetCommandPool(device, command_pool, 0));
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    must(vkBeginCommandBuffer(reused, &begin));
    bind(reused, program, descriptors);
    append_digits(reused, program, {0, way + 5});
    must(vkEndCommandBuffer(reused));
    submit(reused);
  }
  must(vkDeviceWaitIdle(device));
  vkFreeCommandBuffers(device, command_pool, 1, &reused);
  vkTrimCommandPool(device, command_pool, 0);
  EXPECT_EQ(out.read(), Words{1212050607});
}

}  // namespace
}  // namespace wavegrid::test
