// Arrays from what a user writes on the command line, and into the files that they name.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "io/array.hpp"

namespace wavegrid::io {

struct Wanted {
  Layout element;
  std::uint64_t max_bytes = 0;
  std::uint32_t full_scale = 0;  ///< Of an image whose integers stand for 0 to 1.
  bool any_type = false;         ///< Data that has a type of its own keeps it.
};

/// `value` is a list of numbers, a file, `zeros:N`, `iota:N` or `random:N[:SEED]`.
Array read_value(std::string_view value, const Wanted& wanted, std::vector<std::string>& notes);

/// Whether `value` ends in the extension of one of the formats.
bool names_a_file(std::string_view value);

/// The array in the bytes of a file, in the format that its extension names.
Array decode(const std::filesystem::path& path, std::string bytes, const Wanted& wanted,
             std::vector<std::string>& notes);

/// Throws unless `encode` could write such an array under this name.
void check_encodable(const std::filesystem::path& path, const Layout& element, const Shape& shape);

/// The bytes of a file, in the format that its extension names.
std::string encode(const std::filesystem::path& path, const Array& array,
                   std::vector<std::string>& notes);

}  // namespace wavegrid::io
