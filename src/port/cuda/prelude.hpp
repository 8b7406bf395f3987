#pragma once

#include <span>

#include "support/embedded.hpp"

namespace wavegrid::port::cuda {

/// The functions that translated kernels call. The build generates this from the folder `prelude`.
std::span<const EmbeddedFile> prelude_files();

}  // namespace wavegrid::port::cuda
