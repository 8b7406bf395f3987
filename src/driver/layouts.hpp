// Layouts of descriptor sets and of pipelines. What is made from one outlives it.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "driver/images/views.hpp"

namespace wavegrid::driver {

inline bool has_sampler(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

struct LayoutBinding {
  VkDescriptorType type;
  std::uint32_t count;  ///< Of bytes, for an inline uniform block.
  bool is_for_kernels = true;
  bool has_variable_count = false;
  std::uint32_t first_dynamic_offset = 0;
  std::vector<SamplerState> immutable_samplers = {};

  bool is_inline() const { return type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK; }
  bool is_dynamic() const {
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
           type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
  }
};

struct SetLayout {
  std::map<std::uint32_t, LayoutBinding> bindings;  ///< By number, without the empty ones.
  std::uint32_t dynamic_offset_count = 0;
  bool updates_after_bind = false;
};

struct DescriptorSetLayout : Object {
  DescriptorSetLayout(Device* device, const VkDescriptorSetLayoutCreateInfo& info);

  std::shared_ptr<const SetLayout> layout;
};

struct PipelineLayout : Object {
  PipelineLayout(Device* device, const VkPipelineLayoutCreateInfo& info);

  std::vector<std::shared_ptr<const SetLayout>> sets;
  std::uint64_t push_constant_bytes = 0;
};

}  // namespace wavegrid::driver

WAVEGRID_HANDLE(DescriptorSetLayout);
WAVEGRID_HANDLE(PipelineLayout);
