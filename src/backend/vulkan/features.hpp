#pragma once

#include <array>
#include <cstdint>
#include <list>
#include <set>
#include <string>
#include <vector>

#include <wavegrid/device.hpp>

#include "backend/vulkan/instance.hpp"

namespace wavegrid::vulkan {

/// Every optional part of Vulkan that a compute kernel can need and a device has. All are enabled
/// when the device opens, since it cannot be known then which kernels will come.
class Features {
 public:
  Features(const Instance& instance, VkPhysicalDevice device, std::uint32_t minor,
           const DeviceOptions& options);
  Features(const Features&) = delete;
  Features& operator=(const Features&) = delete;

  /// Features and extensions, by name. An extension that became core counts.
  const std::set<std::string>& names() const { return names_; }
  bool has(const std::string& name) const { return names_.contains(name); }

  /// Points `info` at the features and extensions.
  void enable_in(VkDeviceCreateInfo& info) const;

 private:
  /// The shape of every feature structure.
  struct Structure {
    VkStructureType sType;  // NOLINT(readability-identifier-naming)
    void* pNext;            // NOLINT(readability-identifier-naming)
    std::array<VkBool32, 20> members;
  };

  std::set<std::string> names_;
  std::vector<const char*> extensions_;
  VkPhysicalDeviceFeatures2 head_{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  std::list<Structure> structures_;  // head_'s chain
};

}  // namespace wavegrid::vulkan
