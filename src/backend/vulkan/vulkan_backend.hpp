#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include <wavegrid/device.hpp>

#include "runtime/backend.hpp"

namespace wavegrid::vulkan {

DeviceList list();

/// Whether a device that is better than a software one can be used.
bool has_gpu();

/// With no index, the best GPU.
std::unique_ptr<backend::Device> open(std::optional<std::uint64_t> index,
                                      const DeviceOptions& options);

}  // namespace wavegrid::vulkan
