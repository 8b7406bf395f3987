#pragma once

#include <memory>

#include <wavegrid/engine.hpp>

#include "engine/launch.hpp"
#include "runtime/backend.hpp"

namespace wavegrid::cpu {

/// Who hears of a device's launches. If anyone does, all memory starts as zeros.
struct Observation {
  std::shared_ptr<engine::Observer> observer = {};
  /// Only the first groups of a larger launch are observed, and have the options' schedule.
  bool samples = false;
  /// In place of an observer. It says how many groups of each launch it counts.
  std::shared_ptr<engine::Meter> meter = {};
  bool skips_uncounted = false;  ///< The other groups do not run at all.
};

/// `identity` is what `engine::describe` gives, or less.
std::unique_ptr<backend::Device> open(DeviceInfo identity, const EngineOptions& options,
                                      Observation observation = {});

}  // namespace wavegrid::cpu
