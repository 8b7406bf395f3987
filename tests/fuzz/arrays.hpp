// For the targets whose input is an array.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "io/value.hpp"

namespace wavegrid::fuzz {

/// One of each kind of thing that a kernel can ask for.
std::span<const io::Wanted> requests();

/// Reads an array for each of those, checks it, and saves it in every format.
void read_every_way(const std::function<io::Array(const io::Wanted&)>& read);

/// The same for the bytes of a file with this name.
void decode_every_way(const char* name, const std::string& bytes);

}  // namespace wavegrid::fuzz
