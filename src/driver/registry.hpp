// What Khronos's registry says of Vulkan's structures, commands and extensions. The build makes the
// tables. `providers` are the versions and extensions that bring a thing, with spaces between.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <vulkan/vulkan_core.h>

namespace wavegrid::driver::registry {

struct Member {
  std::string_view name;
  std::size_t offset;
  std::size_t size;
};

/// One that tells of a physical device.
struct Structure {
  enum Kind { features, properties };

  VkStructureType type;  ///< VK_STRUCTURE_TYPE_MAX_ENUM for VkPhysicalDeviceFeatures.
  Kind kind;
  std::string_view providers;
  std::span<const Member> members;
};

struct Command {
  std::string_view name;
  bool is_of_device;
  std::string_view providers;
};

struct Extension {
  std::string_view name;
  std::uint32_t version;
};

std::span<const Structure> structures();
std::span<const Command> commands();
std::span<const Extension> extensions();

inline const Structure* find_structure(VkStructureType type, Structure::Kind kind) {
  for (const Structure& structure : structures()) {
    if (structure.type == type && structure.kind == kind) return &structure;
  }
  return nullptr;
}

}  // namespace wavegrid::driver::registry
