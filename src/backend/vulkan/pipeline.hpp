#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "backend/vulkan/core.hpp"
#include "runtime/backend.hpp"

namespace wavegrid::vulkan {

struct PipelineDescription {
  std::span<const std::uint32_t> words;
  const char* entry = nullptr;
  std::span<const VkDescriptorSetLayoutBinding> bindings;  ///< In order, of set 0.
  std::uint32_t push_constant_bytes = 0;
  std::uint32_t pinned_width = 0;  ///< 0 for none.
  bool full_waves = false;
};

struct Pipeline {
  VkPipeline handle = VK_NULL_HANDLE;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  VkDescriptorSetLayout set_layout = VK_NULL_HANDLE;
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  std::uint32_t descriptor_count = 0;  ///< Of all bindings together.
  bool pushes_descriptors = false;
  backend::Usage usage;
  Cleanup cleanup;
};

/// Builds a pipeline, from the driver's own code on disk where that has been kept.
Pipeline build_pipeline(Core& context, const PipelineDescription& description);

}  // namespace wavegrid::vulkan
