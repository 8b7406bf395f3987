// Whether a buffer or an image is what a kernel declares. Each check throws with the fix.
#pragma once

#include <span>

#include <wavegrid/buffer.hpp>
#include <wavegrid/image.hpp>
#include <wavegrid/signature.hpp>

namespace wavegrid::detail {

/// The buffer must suit one of the views.
void check_buffer(const AnyBuffer& buffer, std::span<const BufferType> views);

void check_image(const Image& image, const ImageType& type);

}  // namespace wavegrid::detail
