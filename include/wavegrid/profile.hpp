// A profile describes a GPU: its widths, limits and features. The CPU engine can run as any.
#pragma once

#include <string>
#include <vector>

#include <wavegrid/device_info.hpp>
#include <wavegrid/export.hpp>

namespace wavegrid {

/// The built-in profiles. `Device::open("cpu:" + profile.id)` runs as one.
WAVEGRID_API std::vector<DeviceInfo> profiles();

/// The text of a profile file for `device`, which `Device::open("cpu:FILE.json")` then runs as.
WAVEGRID_API std::string to_profile_json(const DeviceInfo& device);

}  // namespace wavegrid
