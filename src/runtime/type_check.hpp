// Whether a buffer, an image or a sampler is what a kernel declares. Each check throws with the
// fix.
#pragma once

#include <span>
#include <string>

#include <wavegrid/buffer.hpp>
#include <wavegrid/image.hpp>
#include <wavegrid/signature.hpp>

#include "runtime/backend.hpp"

namespace wavegrid::detail {

/// The buffer must suit one of the views.
void check_buffer(const AnyBuffer& buffer, std::span<const BufferType> views);

/// An element on the host is one channel, or one whole texel as a struct or a packed word.
void check_texel_element(ElementType type, Format format, const char* owner);

void check_image(const Image& image, const Resource& resource, const backend::Device& device);
void check_texel_buffer(const AnyBuffer& buffer, Format format, const Resource& resource,
                        const backend::Device& device);
void check_sampler(const Sampler& sampler);

/// Why the two cannot be used together, with the fix, or nothing.
std::string sampling_misfit(const Image& image, const Sampler& sampler, bool offsets_or_projects,
                            const backend::Device& device);

}  // namespace wavegrid::detail
