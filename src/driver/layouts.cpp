#include "driver/layouts.hpp"

#include "driver/device.hpp"
#include "driver/entry.hpp"

namespace wavegrid::driver {
namespace {

using std::uint32_t;

bool has_variable_count(const VkDescriptorSetLayoutCreateInfo& info, uint32_t index) {
  const auto* flags = find_in<const VkDescriptorSetLayoutBindingFlagsCreateInfo>(
      info.pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
  return flags != nullptr && index < flags->bindingCount &&
         (flags->pBindingFlags[index] & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT) != 0;
}

SetLayout layout_of(const VkDescriptorSetLayoutCreateInfo& info) {
  SetLayout layout;
  layout.updates_after_bind =
      (info.flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT) != 0;
  for (uint32_t i = 0; i < info.bindingCount; ++i) {
    const VkDescriptorSetLayoutBinding& given = info.pBindings[i];
    if (given.descriptorCount == 0) continue;
    LayoutBinding binding{.type = given.descriptorType,
                          .count = given.descriptorCount,
                          .is_for_kernels = (given.stageFlags & VK_SHADER_STAGE_COMPUTE_BIT) != 0,
                          .has_variable_count = has_variable_count(info, i)};
    if (has_sampler(binding.type) && given.pImmutableSamplers != nullptr) {
      for (VkSampler sampler : std::span(given.pImmutableSamplers, binding.count)) {
        binding.immutable_samplers.push_back(sampler->state);
      }
    }
    layout.bindings.emplace(given.binding, std::move(binding));
  }
  for (auto& [number, binding] : layout.bindings) {
    binding.first_dynamic_offset = layout.dynamic_offset_count;
    if (binding.is_dynamic()) layout.dynamic_offset_count += binding.count;
  }
  return layout;
}

void get_support(VkDevice, const VkDescriptorSetLayoutCreateInfo* info,
                 VkDescriptorSetLayoutSupport* support) {
  std::uint64_t fixed = 0;
  std::uint64_t variable = 0;
  for (const auto& [number, binding] : layout_of(*info).bindings) {
    (binding.has_variable_count ? variable : fixed) += binding.count;
  }
  support->supported = fixed + variable <= max_set_descriptors ? VK_TRUE : VK_FALSE;
  if (auto* most = find_in<VkDescriptorSetVariableDescriptorCountLayoutSupport>(
          support->pNext,
          VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_LAYOUT_SUPPORT)) {
    most->maxVariableDescriptorCount = 0;
    // Here a binding of no descriptors may be the variable one.
    for (uint32_t i = 0; i < info->bindingCount && fixed < max_set_descriptors; ++i) {
      if (!has_variable_count(*info, i)) continue;
      const bool is_inline =
          info->pBindings[i].descriptorType == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
      most->maxVariableDescriptorCount =
          std::min(max_set_descriptors - static_cast<uint32_t>(fixed),
                   is_inline ? max_inline_bytes : max_set_descriptors);
    }
  }
}

}  // namespace

DescriptorSetLayout::DescriptorSetLayout(Device*, const VkDescriptorSetLayoutCreateInfo& info)
    : layout(std::make_shared<SetLayout>(layout_of(info))) {}

PipelineLayout::PipelineLayout(Device*, const VkPipelineLayoutCreateInfo& info) {
  for (VkDescriptorSetLayout set : std::span(info.pSetLayouts, info.setLayoutCount)) {
    sets.push_back(set != nullptr ? set->layout : std::make_shared<SetLayout>());
  }
  for (const auto& range : std::span(info.pPushConstantRanges, info.pushConstantRangeCount)) {
    push_constant_bytes = std::max(push_constant_bytes, std::uint64_t{range.offset} + range.size);
  }
}

Entries layout_entries() {
  static const Entry entries[] = {
      WAVEGRID_ENTRY(vkCreateDescriptorSetLayout, create),
      WAVEGRID_ENTRY(vkDestroyDescriptorSetLayout, destroy),
      WAVEGRID_ENTRY(vkGetDescriptorSetLayoutSupport, get_support),
      WAVEGRID_ENTRY(vkCreatePipelineLayout, create),
      WAVEGRID_ENTRY(vkDestroyPipelineLayout, destroy),
  };
  return entries;
}

}  // namespace wavegrid::driver
