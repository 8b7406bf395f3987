// Loads and stores a lane at a time, which the vector ones fall back on.
#pragma once

#include "engine/ops/frame.hpp"

namespace wavegrid::engine {

/// For the active lanes of the chunk that starts at `chunk`. A load's result must be varying.
void load_chunk(const Step& step, Frame& frame, std::size_t chunk);
void store_chunk(const Step& step, Frame& frame, std::size_t chunk);

/// For all active lanes.
void store_private_words(const Step& step, Frame& frame);

/// The private scalar at `offset` of a variable, from the frame's first lane on, or null.
template <class T>
T* private_column(const Frame& frame, const Access& access, std::uint32_t offset) {
  const std::uint64_t start = std::uint64_t{offset} + access.offset;
  if (start + sizeof(T) > access.size) return nullptr;
  std::byte* const column =
      frame.group->privates + (access.variable + start) * frame.group->capacity;
  return reinterpret_cast<T*>(column) + frame.first_lane;
}

}  // namespace wavegrid::engine
