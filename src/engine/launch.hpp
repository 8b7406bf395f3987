// What the engine is given to run a kernel on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include <wavegrid/engine.hpp>

#include "engine/code/code.hpp"
#include "engine/run/sample.hpp"
#include "engine/texture.hpp"
#include "geometry/tiling.hpp"

namespace wavegrid::engine {

/// Memory that a kernel may touch. Loads are whole vectors, so `slack` more bytes after it must be
/// readable. What those hold never reaches the kernel.
struct Region {
  static constexpr std::size_t slack = 256;

  std::byte* data = nullptr;
  std::uint32_t size = 0;
};

struct Descriptor {
  Region memory = {};
  Texture texture = {};
  SamplerState sampler = {};
  /// For an array, which of the launch's descriptors are its elements.
  std::uint32_t first_element = 0;
  std::uint32_t element_count = 0;
};

class Meter;
class Observer;

struct Launch {
  geometry::Tiling tiling;
  /// One for each of the code's slots, then the elements of arrays.
  std::span<const Descriptor> descriptors;
  /// By the high word of their addresses.
  std::span<const Region> allocations;
  const EngineOptions& options;
  /// Whether a stalled group goes on in the end, even while others wait for it.
  bool groups_keep_running = true;
  Observer* observer = nullptr;  ///< For code that was compiled to be observed, and only for that.
  Meter* meter = nullptr;        ///< Likewise.
  /// Only the groups from `first_group` up to `end_group` run, counted with x fastest.
  std::uint64_t first_group = 0;
  std::uint64_t end_group = tiling.group_count.volume();
  /// If there is one, those two count in its order.
  std::optional<Sample> sample = {};
  Extent base_group{0, 0, 0};  ///< Is added to the id of each group.
};

}  // namespace wavegrid::engine
