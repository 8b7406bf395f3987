// Whether a device can run a kernel. Each check throws with the request, the limit and the fix.
#pragma once

#include <wavegrid/device_info.hpp>

#include "compile/compiler.hpp"

namespace wavegrid::detail {

void check_features(const compile::Compiled& kernel, const DeviceInfo& device);
void check_limits(const compile::Compiled& kernel, const Limits& limits);

}  // namespace wavegrid::detail
