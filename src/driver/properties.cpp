// A profile's limits in Vulkan's terms. Those that only graphics has are 0.
#include <cstring>

#include "driver/entry.hpp"
#include "driver/instance.hpp"
#include "driver/registry.hpp"
#include "support/arithmetic.hpp"
#include "support/disk_cache.hpp"
#include "support/strings.hpp"

namespace wavegrid::driver {
namespace {

using registry::Structure;
using std::uint32_t;

constexpr uint32_t max_dynamic_buffers = 16;
constexpr uint32_t max_inline_blocks = 8;

uint32_t narrowed(std::uint64_t value) {
  return static_cast<uint32_t>(std::min<std::uint64_t>(value, max_uint32));
}

void set_uuid(std::uint8_t* uuid, const std::string& identity) {
  const std::string digits = digest(identity);
  std::memcpy(uuid, digits.data(), VK_UUID_SIZE);
}

/// Programs skip CPU devices. Some treat an integrated GPU's memory differently.
VkPhysicalDeviceType type_of(uint32_t vendor) {
  constexpr uint32_t apple = 0x106b;
  constexpr uint32_t arm = 0x13b5;
  constexpr uint32_t qualcomm = 0x5143;
  return vendor == apple || vendor == arm || vendor == qualcomm
             ? VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU
             : VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

VkPhysicalDeviceLimits limits_of(const Limits& limits) {
  // A profile leaves out the block that wavegrid's runtime keeps for itself.
  const uint32_t uniform_blocks = narrowed(limits.max_uniform_blocks + 1ULL);
  // What a set holds is shared among the stages, of which Vulkan counts six.
  const auto in_a_set = [](uint32_t in_a_stage) { return narrowed(6ULL * in_a_stage); };
  const Extent count = limits.max_group_count;
  const Extent size = limits.max_group_size;
  return {
      .maxImageDimension1D = limits.max_image_1d,
      .maxImageDimension2D = limits.max_image_2d,
      .maxImageDimension3D = limits.max_image_3d,
      .maxImageDimensionCube = limits.max_image_2d,
      .maxImageArrayLayers = limits.max_image_layers,
      .maxTexelBufferElements = limits.max_buffer_texels,
      .maxUniformBufferRange = limits.max_uniform_bytes,
      .maxStorageBufferRange = narrowed(limits.max_buffer_bytes),
      .maxPushConstantsSize = limits.max_push_constant_bytes,
      .maxMemoryAllocationCount = 32768,
      .maxSamplerAllocationCount = 32768,
      .bufferImageGranularity = 1,
      .maxBoundDescriptorSets = limits.max_buffers <= 4 ? 4U : 8U,
      .maxPerStageDescriptorSamplers = limits.max_samplers,
      .maxPerStageDescriptorUniformBuffers = uniform_blocks,
      .maxPerStageDescriptorStorageBuffers = limits.max_buffers,
      .maxPerStageDescriptorSampledImages = limits.max_sampled_images,
      .maxPerStageDescriptorStorageImages = limits.max_images,
      .maxPerStageResources = narrowed(std::uint64_t{uniform_blocks} + limits.max_buffers +
                                       limits.max_sampled_images + limits.max_images),
      .maxDescriptorSetSamplers = in_a_set(limits.max_samplers),
      .maxDescriptorSetUniformBuffers = in_a_set(uniform_blocks),
      .maxDescriptorSetUniformBuffersDynamic = max_dynamic_buffers,
      .maxDescriptorSetStorageBuffers = in_a_set(limits.max_buffers),
      .maxDescriptorSetStorageBuffersDynamic = max_dynamic_buffers,
      .maxDescriptorSetSampledImages = in_a_set(limits.max_sampled_images),
      .maxDescriptorSetStorageImages = in_a_set(limits.max_images),
      .maxComputeSharedMemorySize = limits.max_shared_bytes,
      .maxComputeWorkGroupCount = {count.x, count.y, count.z},
      .maxComputeWorkGroupInvocations = limits.max_group_threads,
      .maxComputeWorkGroupSize = {size.x, size.y, size.z},
      .subTexelPrecisionBits = 8,
      .mipmapPrecisionBits = 8,
      .maxSamplerLodBias = 16,
      .maxSamplerAnisotropy = 1,
      .minMemoryMapAlignment = 4096,
      .minTexelBufferOffsetAlignment = limits.texel_buffer_alignment,
      .minUniformBufferOffsetAlignment = uniform_alignment(limits),
      .minStorageBufferOffsetAlignment = limits.buffer_alignment,
      .minTexelOffset = -8,
      .maxTexelOffset = 7,
      .minTexelGatherOffset = -32,
      .maxTexelGatherOffset = 31,
      .sampledImageColorSampleCounts = VK_SAMPLE_COUNT_1_BIT,
      .sampledImageIntegerSampleCounts = VK_SAMPLE_COUNT_1_BIT,
      .storageImageSampleCounts = VK_SAMPLE_COUNT_1_BIT,
      .timestampComputeAndGraphics = VK_TRUE,
      .timestampPeriod = 1,
      .discreteQueuePriorities = 2,
      .optimalBufferCopyOffsetAlignment = 1,
      .optimalBufferCopyRowPitchAlignment = 1,
      .nonCoherentAtomSize = 64,
  };
}

VkSubgroupFeatureFlags wave_operations(const Names& features) {
  constexpr std::pair<std::string_view, VkSubgroupFeatureFlagBits> families[] = {
      {"subgroupVote", VK_SUBGROUP_FEATURE_VOTE_BIT},
      {"subgroupArithmetic", VK_SUBGROUP_FEATURE_ARITHMETIC_BIT},
      {"subgroupBallot", VK_SUBGROUP_FEATURE_BALLOT_BIT},
      {"subgroupShuffle", VK_SUBGROUP_FEATURE_SHUFFLE_BIT},
      {"subgroupShuffleRelative", VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT},
      {"subgroupClustered", VK_SUBGROUP_FEATURE_CLUSTERED_BIT},
      {"subgroupQuad", VK_SUBGROUP_FEATURE_QUAD_BIT},
      {"subgroupPartitioned", VK_SUBGROUP_FEATURE_PARTITIONED_BIT_NV},
      {"shaderSubgroupRotate", VK_SUBGROUP_FEATURE_ROTATE_BIT_KHR},
      {"shaderSubgroupRotateClustered", VK_SUBGROUP_FEATURE_ROTATE_CLUSTERED_BIT_KHR},
  };
  VkSubgroupFeatureFlags flags = VK_SUBGROUP_FEATURE_BASIC_BIT;
  for (const auto& [name, bit] : families) flags |= features.contains(name) ? bit : 0;
  return flags;
}

VkPhysicalDeviceVulkan11Properties properties_11(const PhysicalDevice& gpu) {
  VkPhysicalDeviceVulkan11Properties properties{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
      .subgroupSize = gpu.info.limits.width,
      .subgroupSupportedStages = VK_SHADER_STAGE_COMPUTE_BIT,
      .subgroupSupportedOperations = wave_operations(gpu.features),
      // Vulkan demands multiview, and so these, even of a device that cannot draw.
      .maxMultiviewViewCount = 6,
      .maxMultiviewInstanceIndex = (1U << 27) - 1,
      .maxPerSetDescriptors = max_set_descriptors,
      .maxMemoryAllocationSize = gpu.info.limits.max_allocation_bytes};
  set_uuid(properties.deviceUUID, gpu.info.name);
  set_uuid(properties.driverUUID, gpu.info.driver);
  return properties;
}

/// Khronos has given the driver no id, and it claims no version of the conformance tests.
VkPhysicalDeviceVulkan12Properties properties_12(const PhysicalDevice& gpu) {
  const VkPhysicalDeviceLimits limits = limits_of(gpu.info.limits);
  VkPhysicalDeviceVulkan12Properties properties{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
  std::string_view("wavegrid").copy(properties.driverName, VK_MAX_DRIVER_NAME_SIZE - 1);
  std::string_view(WAVEGRID_VERSION).copy(properties.driverInfo, VK_MAX_DRIVER_INFO_SIZE - 1);
  properties.denormBehaviorIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;
  properties.roundingModeIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;
  properties.maxTimelineSemaphoreValueDifference = max_uint64;
  if (!gpu.features.contains("runtimeDescriptorArray")) return properties;
  properties.maxUpdateAfterBindDescriptorsInAllPools = max_uint32;
  properties.robustBufferAccessUpdateAfterBind = VK_TRUE;
  // Vulkan demands this many of all but uniform buffers.
  const auto raised = [](uint32_t limit) { return std::max(limit, 500000U); };
  properties.maxPerStageDescriptorUpdateAfterBindSamplers =
      raised(limits.maxPerStageDescriptorSamplers);
  properties.maxPerStageDescriptorUpdateAfterBindUniformBuffers =
      limits.maxPerStageDescriptorUniformBuffers;
  properties.maxPerStageDescriptorUpdateAfterBindStorageBuffers =
      raised(limits.maxPerStageDescriptorStorageBuffers);
  properties.maxPerStageDescriptorUpdateAfterBindSampledImages =
      raised(limits.maxPerStageDescriptorSampledImages);
  properties.maxPerStageDescriptorUpdateAfterBindStorageImages =
      raised(limits.maxPerStageDescriptorStorageImages);
  properties.maxPerStageUpdateAfterBindResources = raised(limits.maxPerStageResources);
  properties.maxDescriptorSetUpdateAfterBindSamplers = raised(limits.maxDescriptorSetSamplers);
  properties.maxDescriptorSetUpdateAfterBindUniformBuffers = limits.maxDescriptorSetUniformBuffers;
  properties.maxDescriptorSetUpdateAfterBindUniformBuffersDynamic = max_dynamic_buffers;
  properties.maxDescriptorSetUpdateAfterBindStorageBuffers =
      raised(limits.maxDescriptorSetStorageBuffers);
  properties.maxDescriptorSetUpdateAfterBindStorageBuffersDynamic = max_dynamic_buffers;
  properties.maxDescriptorSetUpdateAfterBindSampledImages =
      raised(limits.maxDescriptorSetSampledImages);
  properties.maxDescriptorSetUpdateAfterBindStorageImages =
      raised(limits.maxDescriptorSetStorageImages);
  return properties;
}

VkPhysicalDeviceVulkan13Properties properties_13(const Limits& limits) {
  return {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES,
          .minSubgroupSize = limits.min_width,
          .maxSubgroupSize = limits.max_width,
          .maxComputeWorkgroupSubgroups = limits.max_group_waves,
          .requiredSubgroupSizeStages = VK_SHADER_STAGE_COMPUTE_BIT,
          .maxInlineUniformBlockSize = max_inline_bytes,
          .maxPerStageDescriptorInlineUniformBlocks = max_inline_blocks,
          .maxPerStageDescriptorUpdateAfterBindInlineUniformBlocks = max_inline_blocks,
          .maxDescriptorSetInlineUniformBlocks = max_inline_blocks,
          .maxDescriptorSetUpdateAfterBindInlineUniformBlocks = max_inline_blocks,
          .maxInlineUniformTotalSize = max_inline_blocks * max_inline_bytes,
          .storageTexelBufferOffsetAlignmentBytes = limits.texel_buffer_alignment,
          .uniformTexelBufferOffsetAlignmentBytes = limits.texel_buffer_alignment,
          .maxBufferSize = limits.max_allocation_bytes};
}

/// Copies the member that has the same name in `source`, where "subgroup" may come before it.
void copy_member(const registry::Member& member, const void* source, void* target) {
  const auto type = static_cast<const VkBaseInStructure*>(source)->sType;
  const std::string prefixed = lower_case(text("subgroup{}", member.name));
  for (const auto& twin : registry::find_structure(type, Structure::properties)->members) {
    if (twin.name != member.name && lower_case(twin.name) != prefixed) continue;
    std::memcpy(static_cast<std::byte*>(target) + member.offset,
                static_cast<const std::byte*>(source) + twin.offset, member.size);
  }
}

void get_properties(VkPhysicalDevice gpu, VkPhysicalDeviceProperties* properties) {
  *properties = properties_of(gpu->info);
}

void get_properties2(VkPhysicalDevice gpu, VkPhysicalDeviceProperties2* properties) {
  get_properties(gpu, &properties->properties);
  const auto of_11 = properties_11(*gpu);
  const auto of_12 = properties_12(*gpu);
  const auto of_13 = properties_13(gpu->info.limits);
  const VkPhysicalDevicePushDescriptorPropertiesKHR of_pushes{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PUSH_DESCRIPTOR_PROPERTIES_KHR, nullptr, 32};
  const VkPhysicalDeviceRobustness2PropertiesEXT of_bounds{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_PROPERTIES_EXT, nullptr, 1, 1};
  constexpr auto unchecked = VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT;
  const VkPhysicalDevicePipelineRobustnessPropertiesEXT of_defaults{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_ROBUSTNESS_PROPERTIES_EXT,
      nullptr,
      unchecked,
      unchecked,
      unchecked,
      VK_PIPELINE_ROBUSTNESS_IMAGE_BEHAVIOR_DISABLED_EXT};
  const void* const sources[] = {&of_11, &of_12, &of_13, &of_pushes, &of_bounds, &of_defaults};

  for (auto* link = static_cast<VkBaseOutStructure*>(properties->pNext); link != nullptr;
       link = link->pNext) {
    const Structure* structure = registry::find_structure(link->sType, Structure::properties);
    if (structure == nullptr || !is_provided(structure->providers, gpu->extensions)) continue;
    for (const registry::Member& member : structure->members) {
      std::byte* const place = reinterpret_cast<std::byte*>(link) + member.offset;
      std::memset(place, 0, member.size);
      for (const void* source : sources) copy_member(member, source, link);
      // A profile lists the controls of floats among its features.
      const VkBool32 yes = VK_TRUE;
      if (gpu->features.contains(member.name)) std::memcpy(place, &yes, sizeof yes);
    }
  }
}

}  // namespace

VkPhysicalDeviceProperties properties_of(const DeviceInfo& info) {
  const std::vector<std::string_view> version = split(WAVEGRID_VERSION, '.');
  const auto part = [&](std::size_t at) { return narrowed(*parse_unsigned(version.at(at))); };
  VkPhysicalDeviceProperties properties{
      .apiVersion = VK_API_VERSION_1_3,
      .driverVersion = VK_MAKE_API_VERSION(0, part(0), part(1), part(2)),
      .vendorID = info.vendor_id,
      .deviceType = type_of(info.vendor_id),
      .limits = limits_of(info.limits)};
  info.name.copy(properties.deviceName, VK_MAX_PHYSICAL_DEVICE_NAME_SIZE - 1);
  set_uuid(properties.pipelineCacheUUID, info.driver + info.name);
  return properties;
}

Entries property_entries() {
  static const Entry entries[] = {
      WAVEGRID_ENTRY(vkGetPhysicalDeviceProperties, get_properties),
      WAVEGRID_ENTRY(vkGetPhysicalDeviceProperties2, get_properties2),
  };
  return entries;
}

}  // namespace wavegrid::driver
