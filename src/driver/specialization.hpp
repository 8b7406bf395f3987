#pragma once

#include <string>

#include <vulkan/vulkan_core.h>

#include "spirv/module.hpp"

namespace wavegrid::driver {

/// Makes the program's values the constants' defaults, bit for bit. Returns what it set, in words.
std::string specialize(spirv::Module& module, const VkSpecializationInfo& info);

}  // namespace wavegrid::driver
