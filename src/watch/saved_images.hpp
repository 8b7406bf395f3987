// The saved form of what a descriptor has besides its memory.
#pragma once

#include "engine/launch.hpp"
#include "support/json.hpp"

namespace wavegrid::watch {

json::Json json_of(Extent extent);
Extent extent_at(const json::Json& object, const char* key, std::uint32_t least);

/// Adds the keys `texture` and `sampler`, where the descriptor has one.
void write_image_state(const engine::Descriptor& descriptor, json::Json& object);
/// The descriptor has its memory already. Throws if the texels would not lie in that.
void read_image_state(const json::Json& object, engine::Descriptor& descriptor);

}  // namespace wavegrid::watch
