#pragma once

#include <vector>

#include "backend/vulkan/adapter.hpp"
#include "runtime/backend.hpp"

namespace wavegrid::vulkan {

VkFormat native_format(Format format);

/// In the order of Format.
std::vector<VkFormatProperties> query_formats(const Instance& instance, VkPhysicalDevice device);

backend::FormatSupport support_for(const Adapter& adapter, Format format);

}  // namespace wavegrid::vulkan
