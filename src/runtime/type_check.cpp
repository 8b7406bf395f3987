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

/// The common cases of `misfit` having nothing to say.
bool plainly_fits(const ElementType& given, const BufferType& view) {
  if (view.header.size != 0 || view.min_count != 0) return false;
  const std::vector<Field>& fields = view.element.fields;
  return given.raw ||
         (given.size == view.element.size && fields.size() == 1 && fields.front().axes.empty() &&
          given.scalar == fields.front().scalar && given.size == size_of(fields.front().scalar));
}

void check_format(Format format, const ImageType& type, const char* owner) {
  const FormatInfo given = info_of(format);
  if (type.format && *type.format != format) {
    fail("the {} is {}, and the kernel declares {}; use that format", owner, given.name,
         info_of(*type.format).name);
  }
  if (is_float(given.texel) != is_float(type.texel) ||
      is_signed_integer(given.texel) != is_signed_integer(type.texel)) {
    fail("the {} is {}, which a kernel sees as {}, and this one declares {}", owner, given.name,
         name_of(given.texel), name_of(type.texel));
  }
}

[[noreturn]] void fail_unsupported(const backend::Device& device, const char* what, Format format) {
  fail(
      "{} has no {} of {}; every device has those of rgba8, rgba16f, and 32 bits in one or four "
      "channels",
      device.info().name, what, info_of(format).name);
}

std::string shape_name(std::uint32_t dimensions, bool layered) {
  return text("{}{}D", layered ? "layered " : "", dimensions);
}

}  // namespace

void check_buffer(const AnyBuffer& buffer, std::span<const BufferType> views) {
  for (const BufferType& view : views) {
    if (plainly_fits(buffer.element_type(), view) || misfit(buffer, view).empty()) return;
  }
  fail("{}", misfit(buffer, views.front()));
}

void check_texel_element(ElementType type, Format format, const char* owner) {
  const FormatInfo info = info_of(format);
  // C++20 has no half, so its bits come as uint16.
  const ScalarType channel = info.stored == ScalarType::float16 ? ScalarType::uint16 : info.stored;
  if (!type.scalar || type.scalar == channel || type.scalar == info.stored) return;
  if (info.channels > 1 && type.size == info.texel_bytes() && !is_float(*type.scalar)) return;
  fail("the channels of an {} {} are {}, and {} was given", info.name, owner, name_of(channel),
       name_of(*type.scalar));
}

void check_image(const Image& image, const Resource& resource, const backend::Device& device) {
  const ImageType& type = resource.image;
  if (image.dimensions() != type.dimensions || image.layered() != type.layered) {
    fail("the image is {}, and the kernel declares a {} one",
         shape_name(image.dimensions(), image.layered()),
         shape_name(type.dimensions, type.layered));
  }
  check_format(image.format(), type, "image");
  const backend::FormatSupport support = device.support_for(image.format());
  const bool is_storage = resource.kind == Resource::Kind::image;
  if (!(is_storage ? support.storage_image : support.sampled_image))
    fail_unsupported(device, is_storage ? "storage images" : "sampled images", image.format());
}

void check_texel_buffer(const AnyBuffer& buffer, Format format, const Resource& resource,
                        const backend::Device& device) {
  check_format(format, resource.image, "texel buffer");
  check_texel_element(buffer.element_type(), format, "texel buffer");
  const FormatInfo info = info_of(format);
  if (buffer.size_bytes() % info.texel_bytes() != 0) {
    fail("the buffer's {} bytes are not a whole number of {} texels, which take {} each",
         buffer.size_bytes(), info.name, info.texel_bytes());
  }
  const std::uint64_t texels = buffer.size_bytes() / info.texel_bytes();
  const std::uint32_t limit = device.info().limits.max_buffer_texels;
  if (texels == 0 || texels > limit) {
    fail("the texel buffer has {} texels, and the device takes 1 to {}{}", texels, limit,
         texels == 0 ? "" : "; pass slices of it");
  }
  const backend::FormatSupport support = device.support_for(format);
  const bool is_storage = resource.kind == Resource::Kind::storage_texel_buffer;
  if (!(is_storage ? support.storage_texel_buffer : support.uniform_texel_buffer))
    fail_unsupported(device, is_storage ? "storage texel buffers" : "uniform texel buffers",
                     format);
}

void check_sampler(const Sampler& sampler) {
  if (sampler.normalized || sampler.address == Sampler::Address::clamp ||
      sampler.address == Sampler::Address::border) {
    return;
  }
  fail(
      "a sampler with unnormalized coordinates cannot repeat or mirror; use clamp or border, or "
      "normalize the coordinates");
}

std::string sampling_misfit(const Image& image, const Sampler& sampler, bool offsets_or_projects,
                            const backend::Device& device) {
  const FormatInfo info = info_of(image.format());
  if (sampler.filter == Sampler::Filter::linear) {
    if (!is_float(info.texel))
      return text("{} holds integers, which have no linear filter; use nearest", info.name);
    if (!device.support_for(image.format()).linear_filter) {
      return text(
          "{} has no linear filter for {}; use nearest, or a format such as rgba8 or rgba16f, "
          "which every device filters",
          device.info().name, info.name);
    }
  }
  if (sampler.normalized) return {};
  if (image.layered() || image.dimensions() == 3) {
    return text("a {} image takes only normalized coordinates; use a sampler that has them",
                shape_name(image.dimensions(), image.layered()));
  }
  if (offsets_or_projects) {
    return "unnormalized coordinates allow no offset and no projection; work those into the "
           "coordinates, or normalize them";
  }
  return {};
}

}  // namespace wavegrid::detail
