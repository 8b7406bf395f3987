#include "runtime/type_check.hpp"

#include <algorithm>

#include "support/arithmetic.hpp"
#include "support/fail.hpp"

namespace wavegrid::detail {
namespace {

bool holds(const Layout& layout, ScalarType scalar) {
  return std::ranges::count(layout.fields, scalar, &Field::scalar) != 0;
}

/// Why the element type does not suit, or nothing.
std::string element_misfit(const AnyBuffer& buffer, const BufferType& view) {
  const ElementType& given = buffer.element_type();
  const Layout& element = view.element;
  const bool has_header = view.header.size != 0;
  if (given.raw || view.raw) return {};
  if (!given.scalar) {
    // One struct may stand for a whole block, header and all.
    if (given.size == element.size || (has_header && buffer.size() == 1)) return {};
    return text(
        "the buffer's elements take {} bytes, and the kernel's ({}) take {}; give the struct the "
        "same members and padding (`wavegrid info` shows the offsets)",
        given.size, element.name, element.size);
  }
  if (element.dense_scalar() == given.scalar) return {};
  if (has_header && (holds(view.header, *given.scalar) || holds(element, *given.scalar))) return {};
  if (element.is_struct() || holds(element, *given.scalar)) {
    return text(
        "the buffer holds {}, and the kernel's elements are {} with a stride of {} bytes; use a "
        "struct of that size, or pass buffer.as<std::byte>()",
        name_of(*given.scalar), element.name, element.size);
  }
  return text(
      "the buffer holds {}, and the kernel declares {}; convert the data, or keep its bits with "
      "buffer.as<T>()",
      name_of(*given.scalar), element.name);
}

std::string misfit(const AnyBuffer& buffer, const BufferType& view) {
  if (std::string why = element_misfit(buffer, view); !why.empty()) return why;
  if (view.raw) return {};
  const std::uint64_t bytes = buffer.size_bytes();
  const std::uint64_t least =
      saturating_add(view.header.size, saturating_multiply(view.min_count, view.element.size));
  if (bytes < least) {
    return text("the buffer has {} bytes, and the kernel declares at least {}", bytes, least);
  }
  if (!buffer.element_type().raw && view.min_count == 0 &&
      (bytes - view.header.size) % view.element.size != 0) {
    return text(
        "the buffer's {} bytes are not a whole number of the kernel's elements ({}, {} bytes)",
        bytes - view.header.size, view.element.name, view.element.size);
  }
  return {};
}

}  // namespace

void check_buffer(const AnyBuffer& buffer, std::span<const BufferType> views) {
  for (const BufferType& view : views) {
    if (misfit(buffer, view).empty()) return;
  }
  fail("{}", misfit(buffer, views.front()));
}

void check_image(const Image& image, const ImageType& type) {
  if (image.dimensions() != type.dimensions) {
    fail("the image is {}D, and the kernel declares a {}D one", image.dimensions(),
         type.dimensions);
  }
  const FormatInfo given = info_of(image.format());
  if (type.format && *type.format != image.format()) {
    fail("the image is {}, and the kernel declares {}; use that format", given.name,
         info_of(*type.format).name);
  }
  if (is_float(given.texel) != is_float(type.texel) ||
      is_signed_integer(given.texel) != is_signed_integer(type.texel)) {
    fail("the image is {}, which a kernel sees as {}, and this one declares {}", given.name,
         name_of(given.texel), name_of(type.texel));
  }
}

}  // namespace wavegrid::detail
