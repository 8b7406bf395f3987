#include "driver/features.hpp"

#include <cstring>

#include "driver/entry.hpp"
#include "driver/object.hpp"
#include "driver/registry.hpp"
#include "support/strings.hpp"

namespace wavegrid::driver {
namespace {

using registry::Structure;

constexpr std::string_view mandatory =
    "bufferDeviceAddress computeFullSubgroups hostQueryReset inlineUniformBlock maintenance4 "
    "pipelineCreationCacheControl privateData robustBufferAccess robustImageAccess "
    "shaderIntegerDotProduct shaderSubgroupExtendedTypes shaderZeroInitializeWorkgroupMemory "
    "subgroupBroadcastDynamicId subgroupSizeControl synchronization2 timelineSemaphore "
    "uniformBufferStandardLayout vulkanMemoryModel vulkanMemoryModelDeviceScope "
    // Programs enable these without asking. With no graphics queue, nothing can use them.
    "dynamicRendering imagelessFramebuffer multiview separateDepthStencilLayouts "
    "shaderDemoteToHelperInvocation shaderTerminateInvocation";

constexpr std::string_view always =
    "pipelineRobustness robustBufferAccess2 shaderRelaxedExtendedInstruction texelBufferAlignment";

constexpr std::string_view with_runtime_arrays =
    "descriptorBindingInlineUniformBlockUpdateAfterBind descriptorBindingPartiallyBound "
    "descriptorBindingSampledImageUpdateAfterBind descriptorBindingStorageBufferUpdateAfterBind "
    "descriptorBindingStorageImageUpdateAfterBind "
    "descriptorBindingStorageTexelBufferUpdateAfterBind "
    "descriptorBindingUniformBufferUpdateAfterBind "
    "descriptorBindingUniformTexelBufferUpdateAfterBind descriptorBindingUpdateUnusedWhilePending "
    "descriptorBindingVariableDescriptorCount";

constexpr std::string_view needed_for_indexing =
    "runtimeDescriptorArray shaderSampledImageArrayDynamicIndexing "
    "shaderSampledImageArrayNonUniformIndexing shaderStorageBufferArrayDynamicIndexing "
    "shaderStorageBufferArrayNonUniformIndexing shaderStorageTexelBufferArrayDynamicIndexing "
    "shaderUniformTexelBufferArrayDynamicIndexing shaderUniformTexelBufferArrayNonUniformIndexing";

/// Each is offered if the feature after its colon is. Some programs insist on a promoted one's
/// name.
constexpr std::string_view extension_list =
    "EXT_descriptor_indexing:descriptorIndexing EXT_host_query_reset EXT_image_robustness "
    "EXT_inline_uniform_block EXT_memory_budget EXT_pipeline_creation_cache_control "
    "EXT_pipeline_creation_feedback EXT_pipeline_robustness EXT_private_data EXT_robustness2 "
    "EXT_scalar_block_layout:scalarBlockLayout "
    "EXT_shader_atomic_float:shaderBufferFloat32Atomics "
    "EXT_shader_atomic_float2:shaderBufferFloat16Atomics "
    "EXT_shader_atomic_float2:shaderBufferFloat32AtomicMinMax "
    "EXT_shader_subgroup_ballot:VK_EXT_shader_subgroup_ballot "
    "EXT_shader_subgroup_vote:VK_EXT_shader_subgroup_vote EXT_subgroup_size_control "
    "EXT_texel_buffer_alignment EXT_tooling_info KHR_16bit_storage:storageBuffer16BitAccess "
    "KHR_8bit_storage:storageBuffer8BitAccess KHR_bind_memory2 KHR_buffer_device_address "
    "KHR_copy_commands2 KHR_dedicated_allocation KHR_descriptor_update_template KHR_device_group "
    "KHR_driver_properties KHR_external_fence KHR_external_memory KHR_external_semaphore "
    "KHR_format_feature_flags2 KHR_get_memory_requirements2 KHR_image_format_list "
    "KHR_maintenance1 KHR_maintenance2 KHR_maintenance3 KHR_maintenance4 KHR_push_descriptor "
    "KHR_relaxed_block_layout KHR_shader_atomic_int64:shaderBufferInt64Atomics "
    "KHR_shader_clock:shaderSubgroupClock KHR_shader_expect_assume:shaderExpectAssume "
    "KHR_shader_float16_int8:shaderFloat16 KHR_shader_float16_int8:shaderInt8 "
    "KHR_shader_float_controls KHR_shader_float_controls2:shaderFloatControls2 "
    "KHR_shader_integer_dot_product KHR_shader_maximal_reconvergence:shaderMaximalReconvergence "
    "KHR_shader_non_semantic_info KHR_shader_quad_control:shaderQuadControl "
    "KHR_shader_relaxed_extended_instruction KHR_shader_subgroup_extended_types "
    "KHR_shader_subgroup_rotate:shaderSubgroupRotate "
    "KHR_shader_subgroup_uniform_control_flow:shaderSubgroupUniformControlFlow KHR_spirv_1_4 "
    "KHR_storage_buffer_storage_class KHR_synchronization2 KHR_timeline_semaphore "
    "KHR_uniform_buffer_standard_layout KHR_variable_pointers:variablePointersStorageBuffer "
    "KHR_vulkan_memory_model KHR_workgroup_memory_explicit_layout:workgroupMemoryExplicitLayout "
    "KHR_zero_initialize_workgroup_memory NV_shader_subgroup_partitioned:subgroupPartitioned";

const Structure& core_features() {
  return *registry::find_structure(VK_STRUCTURE_TYPE_MAX_ENUM, Structure::features);
}

void write(const Structure& structure, const Names& features, void* target) {
  for (const registry::Member& member : structure.members) {
    const VkBool32 value = features.contains(member.name) ? VK_TRUE : VK_FALSE;
    std::memcpy(static_cast<std::byte*>(target) + member.offset, &value, sizeof value);
  }
}

void read(const Structure& structure, const Names& offered, const void* source, Names& asked) {
  for (const registry::Member& member : structure.members) {
    VkBool32 value = VK_FALSE;
    std::memcpy(&value, static_cast<const std::byte*>(source) + member.offset, sizeof value);
    if (value == VK_FALSE) continue;
    if (!offered.contains(member.name)) {
      throw Failure{VK_ERROR_FEATURE_NOT_PRESENT, text("the device lacks {}", member.name)};
    }
    asked.emplace(member.name);
  }
}

}  // namespace

Names offered_features(const DeviceInfo& profile) {
  Names features(profile.features.begin(), profile.features.end());
  const auto add = [&](std::string_view names) {
    for (const std::string_view name : split(names, ' ')) features.emplace(name);
  };
  const auto has = [&](std::string_view name) { return features.contains(name); };
  add(mandatory);
  add(always);
  if (has("runtimeDescriptorArray")) add(with_runtime_arrays);
  if (std::ranges::all_of(split(needed_for_indexing, ' '), has)) add("descriptorIndexing");
  return features;
}

Names offered_extensions(const Names& features) {
  Names extensions;
  for (const std::string_view item : split(extension_list, ' ')) {
    const std::vector<std::string_view> parts = split(item, ':');
    if (parts.size() == 1 || features.contains(parts[1]))
      extensions.insert(text("VK_{}", parts[0]));
  }
  return extensions;
}

bool is_provided(std::string_view providers, const Names& extensions) {
  return std::ranges::any_of(split(providers, ' '), [&](std::string_view name) {
    return name.starts_with("VK_VERSION_") ? name <= "VK_VERSION_1_3" : extensions.contains(name);
  });
}

void write_features(const Names& features, VkPhysicalDeviceFeatures& target) {
  write(core_features(), features, &target);
}

void write_features(const Names& features, const Names& extensions, void* chain) {
  const Names none;
  for (auto* link = static_cast<VkBaseOutStructure*>(chain); link != nullptr; link = link->pNext) {
    if (const Structure* structure = registry::find_structure(link->sType, Structure::features)) {
      write(*structure, is_provided(structure->providers, extensions) ? features : none, link);
    }
  }
}

Names requested_features(const Names& features, const Names& extensions,
                         const VkDeviceCreateInfo& info) {
  const Names none;
  Names asked;
  const auto* second = find_in<const VkPhysicalDeviceFeatures2>(
      info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  if (const auto* core = second != nullptr ? &second->features : info.pEnabledFeatures) {
    read(core_features(), features, core, asked);
  }
  for (const auto* link = static_cast<const VkBaseInStructure*>(info.pNext); link != nullptr;
       link = link->pNext) {
    if (const Structure* structure = registry::find_structure(link->sType, Structure::features)) {
      read(*structure, is_provided(structure->providers, extensions) ? features : none, link,
           asked);
    }
  }
  return asked;
}

}  // namespace wavegrid::driver
