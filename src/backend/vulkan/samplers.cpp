#include "backend/vulkan/samplers.hpp"

#include <array>

namespace wavegrid::vulkan {

VkSampler Samplers::get(const Sampler& sampler, bool for_integers) {
  const std::scoped_lock lock(mutex_);
  VkSampler& handle = made_[{sampler.filter, sampler.address, sampler.normalized, for_integers}];
  if (handle != VK_NULL_HANDLE) return handle;

  // In the order of Sampler::Address.
  constexpr std::array modes{VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE, VK_SAMPLER_ADDRESS_MODE_REPEAT,
                             VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
                             VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER};
  const VkSamplerAddressMode mode = modes.at(static_cast<std::size_t>(sampler.address));
  const VkFilter filter =
      sampler.filter == Sampler::Filter::linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  handle = gpu_.create(gpu_.vk.vkCreateSampler, gpu_.vk.vkDestroySampler,
                       {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                        .magFilter = filter,
                        .minFilter = filter,
                        .mipmapMode = VK_SAMPLER_MIPMAP_MODE_NEAREST,
                        .addressModeU = mode,
                        .addressModeV = mode,
                        .addressModeW = mode,
                        .borderColor = for_integers ? VK_BORDER_COLOR_INT_TRANSPARENT_BLACK
                                                    : VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK,
                        .unnormalizedCoordinates = sampler.normalized ? VK_FALSE : VK_TRUE},
                       cleanup_);
  return handle;
}

}  // namespace wavegrid::vulkan
