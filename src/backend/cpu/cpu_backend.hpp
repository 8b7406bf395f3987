#pragma once

#include <memory>
#include <string_view>

#include <wavegrid/engine.hpp>

#include "engine/launch.hpp"
#include "runtime/backend.hpp"

namespace wavegrid::cpu {

/// `name` is one that `describe` knows. An observer hears of every launch, and must outlive them.
std::unique_ptr<backend::Device> open(std::string_view name, const EngineOptions& options,
                                      engine::Observer* observer = nullptr);

}  // namespace wavegrid::cpu
