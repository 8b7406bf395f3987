// The features and extensions that the driver offers as a given GPU.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>

#include <vulkan/vulkan_core.h>

#include <wavegrid/device_info.hpp>

namespace wavegrid::driver {

using Names = std::set<std::string, std::less<>>;

/// The profile's, those that Vulkan 1.3 demands, and those that ask nothing of kernels.
Names offered_features(const DeviceInfo& profile);
Names offered_extensions(const Names& features);

/// Whether Vulkan 1.3 or one of the extensions is among the registry's `providers`.
bool is_provided(std::string_view providers, const Names& extensions);

void write_features(const Names& features, VkPhysicalDeviceFeatures& target);
/// Into each structure of the chain.
void write_features(const Names& features, const Names& extensions, void* chain);

/// Throws VK_ERROR_FEATURE_NOT_PRESENT unless all that it asks for are on offer.
Names requested_features(const Names& features, const Names& extensions,
                         const VkDeviceCreateInfo& info);

}  // namespace wavegrid::driver
