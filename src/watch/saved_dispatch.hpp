// A dispatch in a file: one line of JSON, then the SPIR-V, then each stretch of memory.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "check/stretches.hpp"
#include "watch/examine.hpp"

namespace wavegrid::watch {

inline constexpr std::uint32_t dispatch_version = 1;
inline constexpr std::uint64_t max_memory_bytes = std::uint64_t{256} << 20;
inline constexpr std::uint64_t max_dispatch_bytes = max_memory_bytes + (std::uint64_t{64} << 20);
inline constexpr std::size_t max_header_bytes = 16 << 20;
/// Of a buffer that has an address.
inline constexpr std::uint32_t max_buffer_number = (1U << 22) - 1;

/// The memory that a launch may touch.
struct Reach {
  Reach(const engine::Code& code, const engine::Launch& launch);

  /// Of the descriptors, then of the allocations if the code follows addresses.
  std::vector<engine::Region> regions;
  std::vector<checker::Stretch> stretches;
};

/// `memory` is what the stretches of its Reach held before it ran. Throws for what has no saved
/// form.
std::string write_dispatch(const Kernel& kernel, const Occasion& occasion,
                           const engine::Launch& launch, std::string_view memory);

struct SavedDispatch {
  struct Binding {
    engine::Slot slot;
    engine::Descriptor descriptor;
    std::vector<engine::Descriptor> elements;
  };

  /// As a Launch takes them. Throws if a slot has no binding.
  std::vector<engine::Descriptor> descriptors_for(const std::vector<engine::Slot>& slots) const;

  std::vector<std::uint32_t> spirv;  ///< Not validated yet.
  Kernel kernel;                     ///< With no module and no code.
  Occasion occasion;
  std::uint32_t width = 0;
  geometry::Tiling tiling;
  Extent base_group;
  Schedule schedule = Schedule::forward;
  bool groups_keep_running = false;
  std::vector<Binding> bindings;
  std::vector<engine::Region> allocations;
  std::vector<std::vector<std::byte>> memory;  ///< That the regions point into.
};

/// Throws for a file that is damaged, or in which a size or a region is out of range.
SavedDispatch read_dispatch(std::string_view bytes);

}  // namespace wavegrid::watch
