#pragma once

#include <map>
#include <mutex>
#include <tuple>

#include <wavegrid/sampler.hpp>

#include "backend/vulkan/gpu.hpp"

namespace wavegrid::vulkan {

/// There are only a few different samplers, so each is made on first use and kept with the device.
class Samplers {
 public:
  explicit Samplers(const Gpu& gpu) : gpu_(gpu) {}

  /// Vulkan has one border of zeros for images of floats, and another for integers.
  VkSampler get(const Sampler& sampler, bool for_integers);

 private:
  const Gpu& gpu_;
  std::mutex mutex_;
  std::map<std::tuple<Sampler::Filter, Sampler::Address, bool, bool>, VkSampler> made_;
  Cleanup cleanup_;
};

}  // namespace wavegrid::vulkan
