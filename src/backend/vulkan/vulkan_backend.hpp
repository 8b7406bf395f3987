#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include <wavegrid/device.hpp>

#include "runtime/backend.hpp"

namespace wavegrid::vulkan {

DeviceList list();

/// With no index, the best GPU.
std::unique_ptr<backend::Device> open(std::optional<std::uint64_t> index,
                                      const DeviceOptions& options);

}  // namespace wavegrid::vulkan
