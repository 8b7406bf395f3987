// The file formats. Readers throw with the cause, and refuse data over `max_bytes` before they
// allocate for it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/array.hpp"

namespace wavegrid::io {

/// In the file's own type, little-endian and last axis fastest.
Array read_npy(std::string bytes);
std::string write_npy(const Array& array);

/// Samples of 8 or 16 bits, as (height, width) for grey, else (height, width, channels).
Array read_png(std::string_view bytes, std::uint64_t max_bytes);
std::string write_png(const Array& array, std::vector<std::string>& notes);
/// Throws unless `write_png` can take an array of this type and shape.
void check_png_shape(const Layout& element, const Shape& shape);

/// Numbers in columns, as elements of the given type. What was passed over goes in `notes`.
Array read_text(std::string bytes, const Layout& element, std::uint64_t max_bytes,
                std::vector<std::string>& notes);

/// float32 if any number is written as a float, else int32 if any is negative, else uint32.
ScalarType plainest_type(std::span<const Number> numbers);
ScalarType plainest_type_of_text(const std::string& bytes);

enum class TextStyle {
  lines,    ///< An element a line.
  csv,      ///< A row a line, under the fields' names.
  labelled  ///< An element a line, with each field after its name.
};
std::string write_text(const Array& array, TextStyle style);

/// What a struct's scalar is called in a header row: `id`, `position[1]`.
std::string column_name(const Slot& slot);

}  // namespace wavegrid::io
