// Calls that the validation layer would speak of, so they are made without it.
#include <algorithm>
#include <cstdlib>

#include "driver/fixture.hpp"

namespace wavegrid::test {
namespace {

using std::uint32_t;

/// Expects that result, and a message of the driver's with `part` in it.
void expect_refusal(const std::function<VkResult()>& call, VkResult expected, const char* part) {
  VkResult result = VK_SUCCESS;
  const std::string said = said_by([&] { result = call(); });
  EXPECT_EQ(result, expected) << part;
  EXPECT_TRUE(said.starts_with("wavegrid: ")) << said;
  EXPECT_PRED_FORMAT2(testing::IsSubstring, part, said);
}

class Misuse : public testing::Test, public Gpu {
 protected:
  Misuse() : Gpu({.as = "vulkan-minimum", .validate = false}) {}

  VkResult try_device(
      const std::function<void(VkDeviceCreateInfo&, VkDeviceQueueCreateInfo&)>& adjust) {
    const float priorities[8] = {};
    VkDeviceQueueCreateInfo queues{
        VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, priorities};
    VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, nullptr, 0, 1, &queues};
    adjust(info, queues);
    VkDevice made = nullptr;
    const VkResult result = vkCreateDevice(physical, &info, nullptr, &made);
    if (result == VK_SUCCESS) vkDestroyDevice(made, nullptr);
    return result;
  }

  VkResult try_recording(const Recording& recording) {
    VkCommandBuffer commands = record(barrier);
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    must(vkBeginCommandBuffer(commands, &begin));
    recording(commands);
    return vkEndCommandBuffer(commands);
  }

  VkResult try_pipeline(const Words& spirv, const Adjustment& adjust = {}) {
    VkComputePipelineCreateInfo info = pipeline_info(spirv, layout({}));
    if (adjust) adjust(info);
    VkPipeline made = nullptr;
    const VkResult result = vkCreateComputePipelines(device, nullptr, 1, &info, nullptr, &made);
    EXPECT_EQ(made, nullptr);
    return result;
  }

  /// Expects that a kernel which is past the device's limits runs, twice, and is told of once.
  void expect_warning(const char* part, const std::string& head, const Adjustment& adjust = {},
                      const std::string& body = "") {
    const Kernel program = kernel(head + R"(
      layout(binding = 0) buffer B { uint runs; };
      void main() { )" + body + " if (gl_GlobalInvocationID == uvec3(0)) ++runs; }",
                                  std::vector(buffer_count, storage), adjust);
    const VkDebugUtilsObjectNameInfoEXT name{
        VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, nullptr, VK_OBJECT_TYPE_PIPELINE,
        reinterpret_cast<std::uint64_t>(program.pipeline), "blur"};
    must(DEVICE_FUNCTION(device, vkSetDebugUtilsObjectNameEXT)(device, &name));
    const Buffer out = buffer({0, 0});
    VkDescriptorSet descriptors = set(program.set_layout);
    write(descriptors, 0, storage, {{out.handle, offset, 4}});
    const std::string said = said_by([&] {
      for (int i = 0; i < 2; ++i) run(program, descriptors, groups);
    });
    EXPECT_EQ(out.words[offset / 4], 2U) << part;
    EXPECT_TRUE(said.starts_with("wavegrid: warning: the kernel `blur`: ")) << said;
    EXPECT_PRED_FORMAT2(testing::IsSubstring, part, said);
    EXPECT_EQ(std::ranges::count(said, '\n'), 1) << said;
  }

  std::size_t buffer_count = 1;
  VkDeviceSize offset = 0;
  uint32_t groups = 1;
};

TEST(BadChoices, FailTheInstanceAndSayWhy) {
  const std::pair<const char*, const char*> choices[] = {{"33", "33"},
                                                         {"voodoo", "mali-valhall"},
                                                         {"apple@64", "only 32"},
                                                         {"none.json", "none.json"}};
  for (const auto& [choice, part] : choices) {
    setenv("WAVEGRID_AS", choice, 1);
    const VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    VkInstance instance = nullptr;
    // The loader gives this when none of its drivers has made an instance.
    expect_refusal([&] { return vkCreateInstance(&info, nullptr, &instance); },
                   VK_ERROR_INCOMPATIBLE_DRIVER, part);
  }
}

TEST_F(Misuse, WhatIsNotOfferedGivesItsError) {
  for (const char* name :
       {"VK_KHR_swapchain", "VK_KHR_cooperative_matrix", "VK_KHR_16bit_storage"}) {
    EXPECT_EQ(try_device([&](auto& info, auto&) {
                info.enabledExtensionCount = 1;
                info.ppEnabledExtensionNames = &name;
              }),
              VK_ERROR_EXTENSION_NOT_PRESENT);
  }
  const VkPhysicalDeviceFeatures core{.geometryShader = VK_TRUE};
  expect_refusal(
      [&] { return try_device([&](auto& info, auto&) { info.pEnabledFeatures = &core; }); },
      VK_ERROR_FEATURE_NOT_PRESENT, "geometryShader");
  const VkPhysicalDeviceVulkan12Features later{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .shaderFloat16 = VK_TRUE};
  expect_refusal([&] { return try_device([&](auto& info, auto&) { info.pNext = &later; }); },
                 VK_ERROR_FEATURE_NOT_PRESENT, "shaderFloat16");
  expect_refusal([&] { return try_device([](auto&, auto& queues) { queues.queueCount = 5; }); },
                 VK_ERROR_INITIALIZATION_FAILED, "4 queues");

  const VkRenderPassCreateInfo pass_info{VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO};
  VkRenderPass pass = nullptr;
  expect_refusal([&] { return vkCreateRenderPass(device, &pass_info, nullptr, &pass); },
                 VK_ERROR_FEATURE_NOT_PRESENT, "no graphics");
  expect_refusal(
      [&] { return try_recording([](auto commands) { vkCmdDraw(commands, 3, 1, 0, 0); }); },
      VK_ERROR_FEATURE_NOT_PRESENT, "vkCmdDraw");
  const VkQueryPoolCreateInfo pool_info{VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0,
                                        VK_QUERY_TYPE_PIPELINE_STATISTICS, 1};
  VkQueryPool pool = nullptr;
  expect_refusal([&] { return vkCreateQueryPool(device, &pool_info, nullptr, &pool); },
                 VK_ERROR_FEATURE_NOT_PRESENT, "timestamps");
  const VkBufferCreateInfo sparse{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr,
                                  VK_BUFFER_CREATE_SPARSE_BINDING_BIT, 4};
  VkBuffer made = nullptr;
  expect_refusal([&] { return vkCreateBuffer(device, &sparse, nullptr, &made); },
                 VK_ERROR_FEATURE_NOT_PRESENT, "sparse");
  const VkMemoryAllocateInfo huge{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, (1 << 30) + 1};
  VkDeviceMemory block = nullptr;
  expect_refusal([&] { return vkAllocateMemory(device, &huge, nullptr, &block); },
                 VK_ERROR_OUT_OF_DEVICE_MEMORY, "1 GiB");
}

TEST_F(Misuse, APoolRunsOutAndGetsBackWhatIsFreed) {
  const VkDescriptorPoolSize sizes[] = {{storage, 3}, {storage, 2}};
  VkDescriptorPool pool = make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                               {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr,
                                VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT, 9, 2, sizes});
  const std::vector layouts(3, set_layout({{0, storage, 2, compute}}));
  std::vector<VkDescriptorSet> sets(3);
  const auto allocate = [&](uint32_t count) {
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                           pool, count, layouts.data()};
    return vkAllocateDescriptorSets(device, &info, sets.data());
  };
  EXPECT_EQ(allocate(3), VK_ERROR_OUT_OF_POOL_MEMORY);
  EXPECT_EQ(sets, std::vector<VkDescriptorSet>(3));
  EXPECT_OK(allocate(2));
  EXPECT_EQ(allocate(1), VK_ERROR_OUT_OF_POOL_MEMORY);
  EXPECT_OK(vkFreeDescriptorSets(device, pool, 2, sets.data()));  // of which the first is null
  EXPECT_OK(allocate(1));
  EXPECT_OK(vkResetDescriptorPool(device, pool, 0));
  EXPECT_OK(allocate(2));
}

TEST_F(Misuse, ABadCommandFailsItsBufferAndNoMore) {
  const Buffer small = buffer({1, 2});
  const std::pair<Recording, const char*> mistakes[] = {
      {[&](auto commands) { vkCmdFillBuffer(commands, small.handle, 4, 8, 0); }, "past the end"},
      {[&](auto commands) {
         const VkBufferCopy region{~VkDeviceSize{3}, 0, 8};
         vkCmdCopyBuffer(commands, small.handle, small.handle, 1, &region);
       },
       "past the end"},
      {[&](auto commands) { vkCmdDispatchIndirect(commands, small.handle, 0); }, "past the end"},
      {[&](auto commands) { vkCmdDispatch(commands, 1, 1, 1); }, "no compute pipeline"}};
  for (const auto& mistake : mistakes) {
    expect_refusal([&] { return try_recording(mistake.first); }, VK_ERROR_UNKNOWN, mistake.second);
  }
  run([&](VkCommandBuffer commands) { vkCmdFillBuffer(commands, small.handle, 4, 4, 7); });
  EXPECT_EQ(small.read(), (Words{1, 7}));
}

TEST_F(Misuse, ACommandOnMemoryThatIsNotThereLosesTheDevice) {
  VkFence fence = make(vkCreateFence, vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
  VkCommandBuffer fill =
      record([&](auto commands) { vkCmdFillBuffer(commands, bare_buffer(4), 0, 4, 0); });
  expect_refusal(
      [&] {
        submit(fill, fence);
        return vkWaitForFences(device, 1, &fence, VK_TRUE, UINT64_MAX);
      },
      VK_ERROR_DEVICE_LOST, "never bound");
  EXPECT_EQ(vkQueueSubmit(second_queue, 0, nullptr, nullptr), VK_ERROR_DEVICE_LOST);
  EXPECT_EQ(vkDeviceWaitIdle(device), VK_ERROR_DEVICE_LOST);
}

TEST_F(Misuse, AKernelThatCannotRunFailsItsPipeline) {
  const Words empty = spirv_of("void main() {}");
  expect_refusal(
      [&] { return try_pipeline(empty, [](auto& info) { info.stage.pName = "other"; }); },
      VK_ERROR_UNKNOWN, "other");
  expect_refusal([&] { return try_pipeline({empty.begin(), empty.begin() + 9}); }, VK_ERROR_UNKNOWN,
                 "SPIR-V");
  expect_refusal(
      [&] {
        return try_pipeline(
            spirv_of("layout(local_size_x = 64, local_size_y = 32) in; void main() {}"));
      },
      VK_ERROR_UNKNOWN, "2048 threads");
  const uint32_t value = 0;
  const VkSpecializationMapEntry entry{0, 2, 4};
  const VkSpecializationInfo constants{1, &entry, 4, &value};
  expect_refusal(
      [&] {
        return try_pipeline(spirv_of("layout(local_size_x_id = 0) in; void main() {}"),
                            [&](auto& info) { info.stage.pSpecializationInfo = &constants; });
      },
      VK_ERROR_UNKNOWN, "constant 0");
}

TEST_F(Misuse, AKernelPastTheProfileRunsWithAWarning) {
  expect_warning("limit is 128", "layout(local_size_x = 128, local_size_y = 2) in;");
  expect_warning("shared memory", "shared uint big[4097];", {}, "big[runs] = 0;");
  expect_warning("shaderFloat64", "", {}, "runs = uint(double(runs));");
  constexpr auto full = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  expect_warning("full waves of 32", "layout(local_size_x = 48) in;",
                 [](auto& info) { info.stage.flags = full; });
  expect_warning("full waves of 128", "layout(local_size_x = 64) in;", [](auto& info) {
    info.stage.flags = full | VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT;
  });
}

TEST_F(Misuse, ALayoutPastTheProfileRunsWithAWarning) {
  buffer_count = 5;
  expect_warning("5 storage buffers", "");
}

TEST_F(Misuse, AGridPastTheProfileRunsWithAWarning) {
  groups = 65536;
  expect_warning("limit of 65535", "");
}

TEST_F(Misuse, AnOffsetThatTheProfileForbidsRunsWithAWarning) {
  offset = 4;
  expect_warning("multiple of 256", "");
}

}  // namespace
}  // namespace wavegrid::test
