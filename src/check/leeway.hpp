// What Vulkan lets a kernel do outside the memory of a descriptor.
#pragma once

#include <cstdint>

namespace wavegrid::checker {

enum class Leeway : std::uint8_t {
  none,
  writes,  ///< An image discards them, though a texel buffer does not.
  robust,  ///< Any access.
};

}  // namespace wavegrid::checker
