#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "driver/object.hpp"
#include "watch/kernel.hpp"

namespace wavegrid::driver {

struct Device;

struct ShaderModule : Object {
  ShaderModule(Device* device, const VkShaderModuleCreateInfo& info);

  std::vector<std::uint32_t> words;
  std::string name;
};

/// What commands keep of a pipeline.
struct Program {
  watch::Kernel kernel;
  std::string name;  ///< The device's mutex guards it.
  /// What the pipeline asks beyond the device. It is told at the first dispatch, since a program
  /// names a pipeline only once that is made, and may make some that it never uses.
  std::vector<std::string> excesses;
  std::set<std::string> told;  ///< The runner's.
};

struct Pipeline : Object {
  std::shared_ptr<Program> program;
};

}  // namespace wavegrid::driver

WAVEGRID_HANDLE(ShaderModule);
WAVEGRID_HANDLE(Pipeline);
