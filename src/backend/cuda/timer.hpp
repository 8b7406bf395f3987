#pragma once

#include <memory>

#include "backend/cuda/context.hpp"

namespace wavegrid::cuda {

/// On the stream that is current now.
std::unique_ptr<backend::Timer> start_timer(std::shared_ptr<Context> context);

}  // namespace wavegrid::cuda
