#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <wavegrid/signature.hpp>

namespace wavegrid::io {

using Shape = std::vector<std::uint64_t>;

/// Elements of one type on the host, last axis fastest.
struct Array {
  Layout element;
  Shape shape;
  std::string bytes;
  /// Of a picture, the sample that means white. 0 where numbers are just numbers.
  std::uint32_t full_scale = 0;

  /// Zeros. Throws, before it allocates, if they would take more than `max_bytes`.
  static Array zeros(Layout element, Shape shape, std::uint64_t max_bytes);

  std::uint64_t count() const { return bytes.size() / element.size; }
  std::span<std::byte> data() { return std::as_writable_bytes(std::span(bytes)); }
  std::span<const std::byte> data() const { return std::as_bytes(std::span(bytes)); }
};

/// One scalar of an element.
struct Slot {
  ScalarType scalar;
  std::uint64_t offset;
  const Field* field;
  std::uint64_t index;  ///< In the field.

  Number load(const Array& array, std::uint64_t element) const;
  /// Throws if the number does not fit.
  void store(Array& array, std::uint64_t element, Number number) const;
};

/// Field by field. They point into `layout`.
std::vector<Slot> slots_of(const Layout& layout);

/// Saturates rather than overflow.
std::uint64_t product(const Shape& shape);

/// As NumPy writes it: "(480, 640)", "(5,)".
std::string to_string(const Shape& shape);

/// The same data as elements of another type. Structs are matched by field name, and plain numbers
/// fill an element's scalars in order. A picture's samples are scaled to 0..1 for a float, or to
/// `full_scale` if that is not 0. Throws where a number does not fit or the shapes disagree.
Array convert(Array source, const Layout& element, std::uint32_t full_scale,
              std::uint64_t max_bytes);

}  // namespace wavegrid::io
