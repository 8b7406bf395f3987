#pragma once

#include <memory>

#include "backend/vulkan/context.hpp"
#include "runtime/backend.hpp"

namespace wavegrid::vulkan {

std::unique_ptr<backend::Timer> start_timer(std::shared_ptr<Context> context);

}  // namespace wavegrid::vulkan
