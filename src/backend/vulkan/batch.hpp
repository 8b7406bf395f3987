#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "backend/vulkan/gpu.hpp"

namespace wavegrid::vulkan {

/// A buffer, an image or a sampler, as a descriptor points at it.
struct Descriptor {
  VkDescriptorBufferInfo buffer = {};
  VkDescriptorImageInfo image = {};
  VkBufferView texels = VK_NULL_HANDLE;

  bool operator==(const Descriptor& other) const {
    return buffer.buffer == other.buffer.buffer && buffer.offset == other.buffer.offset &&
           buffer.range == other.buffer.range && image.imageView == other.image.imageView &&
           image.sampler == other.image.sampler && texels == other.texels;
  }
};

/// One command buffer, with all that must last until the GPU has run it. Batches are reused.
class Batch {
 public:
  explicit Batch(const Gpu& gpu);

  void begin(std::uint64_t number);
  /// Frees what the batch held, once the GPU is done with it.
  void release();

  /// Copies uniforms to memory that lasts as long as the batch.
  VkDescriptorBufferInfo hold_uniforms(std::span<const std::byte> bytes);
  VkDescriptorSet allocate_set(VkDescriptorSetLayout layout, std::uint32_t descriptors);

  VkCommandBuffer commands = VK_NULL_HANDLE;
  VkFence fence = VK_NULL_HANDLE;
  std::uint64_t serial = 0;
  std::uint32_t command_count = 0;
  std::uint32_t waiters =
      0;  ///< Threads that wait on the fence, which must not be reset under them.
  std::uint64_t garbage_bytes = 0;
  std::vector<Cleanup> garbage;

  // What the commands so far have left bound. A handle cannot be reused while the batch holds it.
  VkPipeline bound_pipeline = VK_NULL_HANDLE;
  std::vector<Descriptor> bound_descriptors;

 private:
  const Gpu& gpu_;
  Cleanup cleanup_;
  VkCommandPool command_pool_ = VK_NULL_HANDLE;

  RawBuffer uniforms_;
  std::uint64_t uniforms_size_ = 0;
  std::uint64_t uniforms_used_ = 0;

  Cleanup descriptor_cleanup_;
  VkDescriptorPool descriptor_pool_ = VK_NULL_HANDLE;
  std::uint32_t pool_size_ = 0;
  std::uint32_t pool_used_ = 0;
};

}  // namespace wavegrid::vulkan
