// Memory, addresses and robust access.
#include <algorithm>

#include "driver/fixture.hpp"

namespace wavegrid::test {
namespace {

using Memory = DriverTest;

/// Adds up a linked list, whose nodes are an address and a value.
constexpr const char* sum_list = R"(
  #extension GL_EXT_buffer_reference : require
  #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
  layout(buffer_reference) buffer Node;
  layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; uint value; };
  layout(push_constant) uniform P { Node head; };
  void main() {
    for (Node node = head.next; uint64_t(node) != 0; node = node.next) head.value += node.value;
  })";

Words node(VkDeviceAddress next, std::uint32_t value) {
  return {static_cast<std::uint32_t>(next), static_cast<std::uint32_t>(next >> 32), value, 0};
}

VkCommandBuffer summing(Gpu& gpu, const Buffer& head) {
  const Kernel program = gpu.kernel(sum_list, {});
  return gpu.record([&](VkCommandBuffer commands) {
    bind(commands, program, nullptr);
    vkCmdPushConstants(commands, program.layout, compute, 0, 8, &head.address);
    vkCmdDispatch(commands, 1, 1, 1);
  });
}

TEST_F(Memory, AddressesReachBuffersThatWereMadeAfterTheRecording) {
  const Buffer head = buffer(node(0, 0));
  VkCommandBuffer commands = summing(*this, head);
  VkDeviceAddress next = 0;
  for (const std::uint32_t value : {1U, 20U, 300U}) {
    const Words last = node(next, value);
    next = buffer({9, 9, last[0], last[1], last[2], 9}).address + 8;
    std::ranges::copy(node(next, 0), head.words.begin());
    submit(commands);
    must(vkQueueWaitIdle(queue));
  }
  EXPECT_EQ(head.words[2], 321U);
}

TEST_F(Memory, AliasedBuffersShowTheSameBytes) {
  const Buffer all = buffer(Words(128));
  VkBuffer half = bare_buffer(256);
  const VkBindBufferMemoryInfo binding{VK_STRUCTURE_TYPE_BIND_BUFFER_MEMORY_INFO, nullptr, half,
                                       all.memory, 256};
  must(vkBindBufferMemory2(device, 1, &binding));
  const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, half};
  std::ranges::copy(node(all.address + 272, 5), &all.words[64]);
  std::ranges::copy(node(0, 60), &all.words[68]);
  const Buffer head = buffer(node(vkGetBufferDeviceAddress(device, &info), 0));
  submit(summing(*this, head));
  must(vkQueueWaitIdle(queue));
  EXPECT_EQ(head.words[2], 65U);
}

TEST_F(Memory, AMappingStartsAtItsOffsetAndKeepsWhatWasWritten) {
  const Buffer all = buffer(Words(64, 3));
  vkUnmapMemory(device, all.memory);
  std::uint32_t* words = nullptr;
  must(vkMapMemory(device, all.memory, 128, 64, 0, reinterpret_cast<void**>(&words)));
  VkPhysicalDeviceProperties properties{};
  vkGetPhysicalDeviceProperties(physical, &properties);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(words) % properties.limits.minMemoryMapAlignment,
            128U);
  words[0] = 8;
  const VkMappedMemoryRange range{VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, nullptr, all.memory, 128,
                                  64};
  EXPECT_OK(vkFlushMappedMemoryRanges(device, 1, &range));
  run([&](VkCommandBuffer commands) {
    const VkBufferCopy region{128, 136, 4};
    vkCmdCopyBuffer(commands, all.handle, all.handle, 1, &region);
  });
  EXPECT_OK(vkInvalidateMappedMemoryRanges(device, 1, &range));
  EXPECT_EQ(Words(words, words + 4), (Words{8, 3, 8, 3}));
}

TEST_F(Memory, RequirementsCanBeForetold) {
  const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, 1001,
                                VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
  VkMemoryDedicatedRequirements dedicated{VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS, nullptr,
                                          VK_TRUE, VK_TRUE};
  VkMemoryRequirements2 foretold{VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2, &dedicated};
  const VkDeviceBufferMemoryRequirements early{VK_STRUCTURE_TYPE_DEVICE_BUFFER_MEMORY_REQUIREMENTS,
                                               nullptr, &info};
  vkGetDeviceBufferMemoryRequirements(device, &early, &foretold);
  VkMemoryRequirements2 told{VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
  const VkBufferMemoryRequirementsInfo2 late{VK_STRUCTURE_TYPE_BUFFER_MEMORY_REQUIREMENTS_INFO_2,
                                             nullptr, make(vkCreateBuffer, vkDestroyBuffer, info)};
  vkGetBufferMemoryRequirements2(device, &late, &told);
  EXPECT_GE(told.memoryRequirements.size, 1001U);
  EXPECT_EQ(foretold.memoryRequirements.size, told.memoryRequirements.size);
  EXPECT_EQ(foretold.memoryRequirements.alignment, told.memoryRequirements.alignment);
  EXPECT_EQ(foretold.memoryRequirements.memoryTypeBits, told.memoryRequirements.memoryTypeBits);
  EXPECT_FALSE(dedicated.requiresDedicatedAllocation);
}

TEST_F(Memory, TheBudgetCountsWhatIsAllocated) {
  const auto in_use = [&] {
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budget{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
    VkPhysicalDeviceMemoryProperties2 properties{
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2, &budget};
    vkGetPhysicalDeviceMemoryProperties2(physical, &properties);
    EXPECT_EQ(budget.heapBudget[0], properties.memoryProperties.memoryHeaps[0].size);
    return budget.heapUsage[0];
  };
  const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, 1 << 20};
  VkDeviceMemory block = nullptr;
  must(vkAllocateMemory(device, &info, nullptr, &block));
  EXPECT_EQ(in_use(), 1U << 20);
  vkFreeMemory(device, block, nullptr);
  EXPECT_EQ(in_use(), 0U);
}

/// What robustBufferAccess2 promises, to the word: the descriptors end in the middle of their
/// buffer.
void expect_exact_bounds(Gpu& gpu, const Adjustment& adjust) {
  const Kernel program = gpu.kernel(R"(
    layout(binding = 0) buffer A { uint seen[]; };
    layout(binding = 1) buffer B { uint words[]; };
    layout(binding = 2) uniform C { uvec4 rows[4]; };
    void main() {
      uint far = seen[0];
      seen[0] = words.length();
      seen[1] = words[2];
      seen[2] = words[3] | words[far] | words[-1 - int(far)];
      seen[3] = rows[0].w;
      seen[4] = rows[1].x | rows[far].y;
      words[3] = words[far] = words[-1 - int(far)] = 0;
      atomicAdd(words[4], 1);
    })",
                                    {storage, storage, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER}, adjust);
  const Words before{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  const Buffer data = gpu.buffer(before);
  const Buffer seen = gpu.buffer({1 << 30, 9, 9, 9, 9});  // whose byte offset wraps around to 0
  VkDescriptorSet set = gpu.set(program, {seen});
  gpu.write(set, 1, storage, {{data.handle, 4, 12}});
  gpu.write(set, 2, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, {{data.handle, 16, 16}});
  gpu.run(program, set);
  EXPECT_EQ(seen.read(), (Words{3, 4, 0, 8, 0}));
  EXPECT_EQ(data.read(), before);
}

TEST(RobustAccess, OfTheDevice) {
  VkPhysicalDeviceRobustness2FeaturesEXT feature{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT, nullptr, VK_TRUE};
  Gpu gpu({.robust = true, .extensions = {"VK_EXT_robustness2"}, .features = &feature});
  expect_exact_bounds(gpu, {});
}

TEST(RobustAccess, OfAPipeline) {
  VkPhysicalDevicePipelineRobustnessFeaturesEXT feature{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_ROBUSTNESS_FEATURES_EXT, nullptr, VK_TRUE};
  Gpu gpu({.extensions = {"VK_EXT_pipeline_robustness"}, .features = &feature});
  constexpr auto exact = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_2_EXT;
  const VkPipelineRobustnessCreateInfoEXT robust{
      VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT, nullptr, exact, exact};
  expect_exact_bounds(gpu, [&](auto& info) { info.pNext = &robust; });
}

}  // namespace
}  // namespace wavegrid::test
