// What a pipeline asks beyond the GPU that the driver pretends to be. The engine could run it, but
// that GPU need not.
#pragma once

#include <string>
#include <vector>

#include "driver/instance.hpp"
#include "driver/layouts.hpp"
#include "spirv/module.hpp"

namespace wavegrid::driver {

struct Shape {
  Extent group_size;
  std::uint32_t pinned_width = 0;
  bool has_full_waves = false;
  bool may_vary = false;  ///< The device may choose another width than its usual one.
};

/// A sentence for each.
std::vector<std::string> excesses_of(const PhysicalDevice& gpu, const spirv::Module& module,
                                     const Shape& shape, const PipelineLayout& layout);

}  // namespace wavegrid::driver
