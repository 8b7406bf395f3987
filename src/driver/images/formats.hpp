// Which of Vulkan's formats the device has, and which images can be made of them.
#pragma once

#include <string>

#include "driver/object.hpp"
#include "engine/texel_format.hpp"

namespace wavegrid::driver {

struct PhysicalDevice;

/// Throws VK_ERROR_FORMAT_NOT_SUPPORTED if the device lacks it.
engine::TexelFormat format_of(VkFormat format);

/// The largest images of one kind, or else why there are none.
struct ImageSupport {
  VkImageFormatProperties limits = {};
  std::string obstacle = {};
};

/// It looks at the format, the type, the tiling, the usage and the flags.
ImageSupport support_for(const PhysicalDevice& gpu, const VkImageCreateInfo& kind);

}  // namespace wavegrid::driver
