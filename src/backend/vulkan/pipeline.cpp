#include "backend/vulkan/pipeline.hpp"

#include <string>

#include "spirv/module.hpp"
#include "support/fail.hpp"

namespace wavegrid::vulkan {
namespace {

void create_layout(const Gpu& gpu, const PipelineDescription& description, Pipeline& pipeline) {
  const std::span bindings = description.bindings;
  pipeline.bindings.assign(bindings.begin(), bindings.end());
  for (const auto& binding : bindings) pipeline.descriptor_count += binding.descriptorCount;
  VkDescriptorSetLayoutCreateInfo set{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                      .bindingCount = static_cast<std::uint32_t>(bindings.size()),
                                      .pBindings = bindings.data()};
  pipeline.pushes_descriptors =
      !bindings.empty() && pipeline.descriptor_count <= gpu.adapter->max_push_descriptors;
  if (pipeline.pushes_descriptors)
    set.flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR;
  pipeline.set_layout = gpu.create(gpu.vk.vkCreateDescriptorSetLayout,
                                   gpu.vk.vkDestroyDescriptorSetLayout, set, pipeline.cleanup);

  const VkPushConstantRange push{VK_SHADER_STAGE_COMPUTE_BIT, 0, description.push_constant_bytes};
  pipeline.layout = gpu.create(gpu.vk.vkCreatePipelineLayout, gpu.vk.vkDestroyPipelineLayout,
                               {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                .setLayoutCount = 1,
                                .pSetLayouts = &pipeline.set_layout,
                                .pushConstantRangeCount = push.size != 0 ? 1U : 0U,
                                .pPushConstantRanges = &push},
                               pipeline.cleanup);
}

std::string cache_key(const Adapter& adapter, const PipelineDescription& description, bool pushes) {
  const VkPhysicalDeviceProperties& device = adapter.properties;
  std::string key = text("pipeline 1 {} {} {} {} {} {} {} {} {}", device.vendorID, device.deviceID,
                         device.driverVersion, device.deviceName,
                         adapter.info.has("robustBufferAccess"), description.push_constant_bytes,
                         description.pinned_width, description.full_waves, pushes);
  for (const auto& binding : description.bindings) key += text(" {}", binding.descriptorCount);
  key.append(std::begin(device.pipelineCacheUUID), std::end(device.pipelineCacheUUID));
  return key.append(spirv::bytes_of(description.words));
}

/// Nothing if the driver will not say.
std::string contents_of(const Gpu& gpu, VkPipelineCache cache) {
  std::size_t size = 0;
  if (gpu.vk.vkGetPipelineCacheData(gpu.device, cache, &size, nullptr) != VK_SUCCESS) return {};
  std::string bytes(size, '\0');
  if (gpu.vk.vkGetPipelineCacheData(gpu.device, cache, &size, bytes.data()) != VK_SUCCESS)
    return {};
  bytes.resize(size);
  return bytes;
}

/// Drivers name their statistics as they like. These are NVIDIA's, and Mesa's for AMD.
backend::Usage usage_of(const Gpu& gpu, VkPipeline pipeline) {
  const VkPipelineExecutableInfoKHR executable{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, .pipeline = pipeline};
  std::uint32_t count = 64;
  std::vector<VkPipelineExecutableStatisticKHR> all(
      count, {.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR});
  gpu.vk.vkGetPipelineExecutableStatisticsKHR(gpu.device, &executable, &count, all.data());
  backend::Usage usage;
  for (const VkPipelineExecutableStatisticKHR& statistic : all) {
    const std::string_view name = statistic.name;
    // NVIDIA's driver puts flags in the high word of a size.
    const auto value = static_cast<std::uint32_t>(statistic.value.u64);
    if (name == "Register Count" || name == "VGPRs") usage.registers = value;
    if (name == "Local Memory Size") usage.spilled_bytes = value;
    if (name == "Spilled VGPRs") usage.spilled_bytes = 4 * value;
    if (name == "Shared Memory Size" || name == "LDS size") usage.shared_bytes = value;
  }
  return usage;
}

}  // namespace

Pipeline build_pipeline(Core& context, const PipelineDescription& description) {
  const Gpu& gpu = context.gpu;
  Pipeline pipeline;
  create_layout(gpu, description, pipeline);

  // One small driver cache for each pipeline lets processes share the folder without merging.
  const std::string key = cache_key(*gpu.adapter, description, pipeline.pushes_descriptors);
  const std::string kept = context.cache.load(key).value_or("");
  Cleanup temporaries;
  VkPipelineCache cache = gpu.create(gpu.vk.vkCreatePipelineCache, gpu.vk.vkDestroyPipelineCache,
                                     {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                      .initialDataSize = kept.size(),
                                      .pInitialData = kept.data()},
                                     temporaries);

  VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = gpu.create(gpu.vk.vkCreateShaderModule, gpu.vk.vkDestroyShaderModule,
                                     {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = description.words.size_bytes(),
                                      .pCode = description.words.data()},
                                     temporaries),
                .pName = description.entry},
      .layout = pipeline.layout};
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfo width{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      .requiredSubgroupSize = description.pinned_width};
  if (description.pinned_width != 0) chain(info.stage, width);
  if (description.full_waves)
    info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  const bool has_statistics = gpu.adapter->info.has("pipelineExecutableInfo");
  if (has_statistics) info.flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
  check(gpu.vk.vkCreateComputePipelines(gpu.device, cache, 1, &info, nullptr, &pipeline.handle),
        "compiling a kernel for the device");
  pipeline.cleanup.add(
      [&gpu, handle = pipeline.handle] { gpu.vk.vkDestroyPipeline(gpu.device, handle, nullptr); });
  if (has_statistics) pipeline.usage = usage_of(gpu, pipeline.handle);

  // A driver that had to compile has added to what it was given.
  const std::string contents = contents_of(gpu, cache);
  const bool was_cached = !kept.empty() && contents.size() <= kept.size();
  ++(was_cached ? context.pipelines_cached : context.pipelines_compiled);
  if (!was_cached && !contents.empty()) context.cache.store(key, contents);
  return pipeline;
}

}  // namespace wavegrid::vulkan
