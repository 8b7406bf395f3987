// Each way to give a kernel its buffers.
#include "driver/fixture.hpp"

namespace wavegrid::test {
namespace {

using std::uint32_t;

constexpr auto uniform = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
constexpr auto inline_block = VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
constexpr auto write_type = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;

/// Appends the digits of bindings 1 and 3 to a number.
constexpr const char* append = R"(
  layout(binding = 0) buffer A { uint number; };
  layout(binding = 1) readonly buffer B { uint digit; } pair[2];
  layout(binding = 3) readonly buffer C { uint last; };
  void main() { number = 1000 * number + 100 * pair[0].digit + 10 * pair[1].digit + last; })";

class Descriptors : public testing::Test, public Gpu {
 protected:
  Descriptors() : Gpu({.extensions = {"VK_KHR_push_descriptor"}}) {}

  Kernel appending(VkDescriptorSetLayoutCreateFlags flags = 0) {
    return kernel_for(append, set_layout({{3, storage, 1, compute},
                                          {0, storage, 1, compute},
                                          {2, storage, 0, compute},
                                          {1, storage, 2, compute}},
                                         flags));
  }

  VkDescriptorBufferInfo digit(uint32_t value) const { return {digits.handle, 4ULL * value, 4}; }

  /// It takes the odd items of `data`, then the even ones.
  VkDescriptorUpdateTemplate pattern(const Kernel& of, VkDescriptorUpdateTemplateType type) {
    constexpr std::size_t size = sizeof(VkDescriptorBufferInfo);
    const VkDescriptorUpdateTemplateEntry entries[] = {{0, 0, 2, storage, size, 2 * size},
                                                       {1, 1, 2, storage, 0, 2 * size}};
    return make(vkCreateDescriptorUpdateTemplate, vkDestroyDescriptorUpdateTemplate,
                {VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO, nullptr, 0, 2, entries,
                 type, of.set_layout, VK_PIPELINE_BIND_POINT_COMPUTE, of.layout});
  }

  const Buffer out = buffer({0});
  const Buffer digits = buffer({0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
  const std::vector<VkDescriptorBufferInfo> data{digit(5), out.whole(), digit(6), digit(4)};
};

TEST_F(Descriptors, AWriteGoesOnIntoTheNextBindings) {
  const Kernel program = appending();
  VkDescriptorSet all = set(program.set_layout);
  write(all, 0, storage, {out.whole(), digit(1), digit(2), digit(3)});
  run(program, all);
  EXPECT_EQ(out.read(), Words{123});
}

TEST_F(Descriptors, ACopyTakesWhatWasJustWrittenAndKeepsIt) {
  const Kernel program = appending();
  VkDescriptorSet from = set(program.set_layout);
  VkDescriptorSet to = set(program, {out});
  write(to, 3, storage, {digit(9)});
  const VkDescriptorBufferInfo infos[] = {digit(7), digit(8)};
  const VkWriteDescriptorSet change{write_type, nullptr, from, 1, 1, 2, storage, nullptr, infos};
  const VkCopyDescriptorSet copy{
      VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, nullptr, from, 1, 1, to, 1, 0, 2};
  vkUpdateDescriptorSets(device, 1, &change, 1, &copy);
  write(from, 3, storage, {digit(0)});
  run(program, to);
  EXPECT_EQ(out.read(), Words{789});
}

TEST_F(Descriptors, ATemplateFollowsItsOffsetsAndStrides) {
  const Kernel program = appending();
  VkDescriptorSet all = set(program.set_layout);
  vkUpdateDescriptorSetWithTemplate(
      device, all, pattern(program, VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET),
      data.data());
  run(program, all);
  EXPECT_EQ(out.read(), Words{456});
}

TEST_F(Descriptors, APushChangesOnlyWhatItNamesAndOnlyForLaterDispatches) {
  const Kernel program = appending(VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR);
  run([&](VkCommandBuffer commands) {
    bind(commands, program, nullptr);
    DEVICE_FUNCTION(device, vkCmdPushDescriptorSetWithTemplateKHR)(
        commands, pattern(program, VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR),
        program.layout, 0, data.data());
    vkCmdDispatch(commands, 1, 1, 1);
    barrier(commands);
    const VkDescriptorBufferInfo info = digit(9);
    const VkWriteDescriptorSet change{write_type, nullptr, nullptr, 1,    1,
                                      1,          storage, nullptr, &info};
    DEVICE_FUNCTION(device, vkCmdPushDescriptorSetKHR)(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                                                       program.layout, 0, 1, &change);
    vkCmdDispatch(commands, 1, 1, 1);
  });
  EXPECT_EQ(out.read(), Words{456496});
}

TEST_F(Descriptors, DynamicOffsetsGoBySetThenBindingThenElement) {
  constexpr auto moving = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
  constexpr auto moving_uniform = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
  VkDescriptorSetLayout first = set_layout(
      {{5, moving_uniform, 1, compute}, {1, moving, 2, compute}, {0, storage, 1, compute}});
  VkDescriptorSetLayout second = set_layout({{0, moving, 1, compute}});
  VkPipelineLayout both = layout({first, set_layout({}), first, second});
  VkPipeline program = pipeline(pipeline_info(spirv_of(R"(
    layout(set = 2, binding = 0) buffer A { uint number; };
    layout(set = 2, binding = 1) readonly buffer B { uint digit; } pair[2];
    layout(set = 2, binding = 5) uniform C { uint third; };
    layout(set = 3, binding = 0) readonly buffer D { uint last; };
    void main() { number = 1000 * pair[0].digit + 100 * pair[1].digit + 10 * third + last; })"),
                                              both));
  const VkDescriptorSet sets[] = {set(first), set(second)};
  write(sets[0], 0, storage, {out.whole()});
  write(sets[0], 1, moving, {digit(1), digit(0)});
  write(sets[0], 5, moving_uniform, {digit(4)});
  write(sets[1], 0, moving, {digit(0)});
  run([&](VkCommandBuffer commands) {
    const Words offsets{4, 12, 16, 36};
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, both, 2, 2, sets, 4,
                            offsets.data());
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, program);
    vkCmdDispatch(commands, 1, 1, 1);
  });
  EXPECT_EQ(out.read(), Words{2389});
}

TEST_F(Descriptors, AnInlineBlockIsWrittenAndCopiedByTheByte) {
  const Kernel program =
      kernel_for(R"(
    layout(binding = 0) buffer A { uint number; };
    layout(binding = 1) uniform B { uvec4 digits; };
    void main() { number = 1000 * digits.x + 100 * digits.y + 10 * digits.z + digits.w; })",
                 set_layout({{0, storage, 1, compute}, {1, inline_block, 16, compute}}));
  VkDescriptorSet from = set(program.set_layout);
  VkDescriptorSet to = set(program, {out});
  const Words words{1, 2, 3, 4, 5};
  const VkDescriptorUpdateTemplateEntry entry{1, 0, 16, inline_block, 4, 99};
  vkUpdateDescriptorSetWithTemplate(
      device, to,
      make(vkCreateDescriptorUpdateTemplate, vkDestroyDescriptorUpdateTemplate,
           {VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO, nullptr, 0, 1, &entry,
            VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET, program.set_layout}),
      words.data());
  const VkWriteDescriptorSetInlineUniformBlock block{
      VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK, nullptr, 8, &digits.words[8]};
  const VkWriteDescriptorSet change{write_type, &block, from, 1, 8, 8, inline_block};
  const VkCopyDescriptorSet copy{
      VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, nullptr, from, 1, 8, to, 1, 4, 8};
  vkUpdateDescriptorSets(device, 1, &change, 1, &copy);
  run(program, to);
  EXPECT_EQ(out.read(), Words{2895});
}

TEST_F(Descriptors, AVariableArrayMayBePartlyBoundAndUpdatedAfterBinding) {
  const VkDescriptorBindingFlags bits[] = {0, VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT |
                                                  VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT |
                                                  VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT};
  const VkDescriptorSetLayoutBindingFlagsCreateInfo flags{
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, nullptr, 2, bits};
  // Every device that has descriptor indexing must allow this many.
  const Kernel program =
      kernel_for(R"(
    #extension GL_EXT_nonuniform_qualifier : require
    layout(local_size_x = 3) in;
    layout(binding = 0) buffer A { uint number; };
    layout(binding = 1) readonly buffer B { uint digit; } many[];
    void main() {
      uint i = gl_LocalInvocationIndex;
      atomicAdd(number, many[nonuniformEXT(i)].digit << 4 * i);
    })",
                 set_layout({{0, storage, 1, compute}, {1, storage, 499999, compute}},
                            VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT, &flags));
  const uint32_t count = 40;
  const VkDescriptorSetVariableDescriptorCountAllocateInfo length{
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO, nullptr, 1, &count};
  VkDescriptorSet all = set(program.set_layout, &length);
  write(all, 0, storage, {out.whole()});
  VkCommandBuffer recorded = record([&](VkCommandBuffer commands) {
    bind(commands, program, all);
    vkCmdDispatch(commands, 1, 1, 1);
  });
  write(all, 1, storage, {digit(7), digit(2), digit(5)});
  EXPECT_EQ(said_by([&] {
              submit(recorded);
              must(vkQueueWaitIdle(queue));
            }),
            "");
  EXPECT_EQ(out.read(), Words{0x527});
}

TEST_F(Descriptors, TheMostThatAVariableBindingMayHaveIsSupported) {
  VkPhysicalDeviceVulkan13Properties limits{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES};
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &limits};
  vkGetPhysicalDeviceProperties2(physical, &properties);
  const auto most = [&](VkDescriptorType type, uint32_t count) {
    const VkDescriptorBindingFlags bits[] = {0,
                                             VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT};
    const VkDescriptorSetLayoutBindingFlagsCreateInfo flags{
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, nullptr, 2, bits};
    const VkDescriptorSetLayoutBinding bindings[] = {{0, uniform, 3, compute},
                                                     {1, type, count, compute}};
    const VkDescriptorSetLayoutCreateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                               &flags, 0, 2, bindings};
    VkDescriptorSetVariableDescriptorCountLayoutSupport variable{
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_LAYOUT_SUPPORT};
    VkDescriptorSetLayoutSupport support{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_SUPPORT,
                                         &variable};
    vkGetDescriptorSetLayoutSupport(device, &info, &support);
    return support.supported == VK_TRUE ? variable.maxVariableDescriptorCount : 0;
  };
  const uint32_t buffers = most(storage, 0);
  EXPECT_EQ(buffers, (1U << 20) - 3);
  EXPECT_EQ(most(storage, buffers), buffers);
  EXPECT_EQ(most(storage, buffers + 1), 0U);
  EXPECT_EQ(most(inline_block, 4), limits.maxInlineUniformBlockSize);
}

}  // namespace
}  // namespace wavegrid::test
