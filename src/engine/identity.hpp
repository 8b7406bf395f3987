// What the CPU engine says that it is, under each of its names.
#pragma once

#include <string_view>
#include <vector>

#include <wavegrid/device_info.hpp>

namespace wavegrid::engine {

/// For `cpu`, `cpu:WIDTH`, `cpu:PROFILE[@WIDTH]` and `cpu:FILE.json[@WIDTH]`. A profile is cut down
/// to what the engine can do.
DeviceInfo describe(std::string_view name);

/// Just plain `cpu`: the other names are too many to list.
std::vector<DeviceInfo> list();

}  // namespace wavegrid::engine
