#pragma once

#include <string>
#include <vector>

#include <wavegrid/check.hpp>

namespace wavegrid::analysis {

/// A device that prefers one width. A kernel may pin another of its range.
struct Target {
  DeviceInfo device;
  std::string profile;  ///< Empty for the engine as no GPU in particular.
};

/// With the usual width first. Throws for bad options.
std::vector<Target> targets_for(const CheckOptions& options);

/// The engine as the GPU of a profile's id or file, which `@WIDTH` may follow.
DeviceInfo device_as(const std::string& profile);

/// The engine with no GPU's limits, and no promise of progress.
DeviceInfo unlimited_device(std::uint32_t width);

}  // namespace wavegrid::analysis
