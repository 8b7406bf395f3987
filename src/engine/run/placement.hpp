#pragma once

#include "engine/ops/frame.hpp"

namespace wavegrid::engine {

/// Deals a group's threads to lanes. Under every layout, only the last wave can be partial.
Placement place_threads(Extent size, std::uint32_t width, const EngineOptions& options);

}  // namespace wavegrid::engine
