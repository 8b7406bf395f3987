#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include <wavegrid/device.hpp>

#include "runtime/backend.hpp"

namespace wavegrid::cuda {

DeviceList list();

/// Whether a GPU can be used.
bool has_gpu();

enum class Languages {
  slang,
  all,  ///< For tests, which put kernels in GLSL and SPIR-V through the translation too.
};

/// With no index, the first GPU that can be used.
std::unique_ptr<backend::Device> open(std::optional<std::uint64_t> index,
                                      const DeviceOptions& options,
                                      Languages languages = Languages::slang);

}  // namespace wavegrid::cuda
