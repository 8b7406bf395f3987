// The half of BoundArguments that binds descriptors: buffers, images, samplers and arrays of them.
#include <algorithm>

#include "runtime/bind.hpp"
#include "runtime/descriptor_counts.hpp"
#include "runtime/type_check.hpp"
#include "support/arithmetic.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::detail {

using Kind = Resource::Kind;

/// The parts of an argument, or of one element of it. Those that it lacks are null.
struct BoundArguments::Given {
  template <class Variant>
  explicit Given(const Variant& value)
      : buffer(std::get_if<AnyBuffer>(&value)),
        image(std::get_if<Image>(&value)),
        sampler(std::get_if<Sampler>(&value)),
        what(kind_of(value)) {
    if (const auto* combined = std::get_if<ImageSampler>(&value)) {
      image = &combined->image;
      sampler = &combined->sampler;
    } else if (const auto* texels = std::get_if<TexelBuffer>(&value)) {
      buffer = &texels->buffer;
      format = &texels->format;
    }
  }

  bool suits(const Resource& resource) const {
    if (resource.kind == Kind::buffer) return buffer != nullptr && format == nullptr;
    if (resource.is_texel_buffer()) return buffer != nullptr;
    if (resource.kind == Kind::sampler) return sampler != nullptr && image == nullptr;
    return image != nullptr && (sampler == nullptr || resource.kind == Kind::image_sampler);
  }

  const AnyBuffer* buffer;
  const Image* image;
  const Sampler* sampler;
  const Format* format = nullptr;
  const char* what;
};

namespace {

bool same_range(const backend::Range& a, const backend::Range& b) {
  return a.memory == b.memory && a.offset == b.offset && a.size == b.size;
}

backend::Range buffer_range(const AnyBuffer& buffer, const Resource& resource,
                            const Limits& limits) {
  check_buffer(buffer, resource.views);
  if (buffer.size_bytes() > limits.max_buffer_bytes) {
    fail("the buffer has {}, and the device binds at most {}; pass slices of it",
         bytes_text(buffer.size_bytes()), bytes_text(limits.max_buffer_bytes));
  }
  backend::Range range = Access::range(buffer);
  // A kernel that reads words can reach the last few bytes only as part of one.
  const BufferType& view = resource.views.front();
  const auto has_words = [](const BufferType& alias) { return alias.element.size == 4; };
  const bool reads_bytes_as_words = buffer.element_type().raw && !resource.written &&
                                    std::ranges::any_of(resource.views, has_words);
  if (view.raw || reads_bytes_as_words) range.size = round_up(range.size, 4);
  if (buffer.empty()) range.offset = 0;
  return range;
}

Format texel_format(const Format* given, const ImageType& type) {
  if (given != nullptr) return *given;
  if (!type.format) {
    fail(
        "the kernel does not say what format the texel buffer has; give one, as in "
        "TexelBuffer{{buffer, Format::rgba32f}}");
  }
  return *type.format;
}

Sampler default_sampler(Format format) {
  return is_float(info_of(format).texel) ? Sampler{} : Sampler{.filter = Sampler::Filter::nearest};
}

void check_length(std::size_t given, const Resource& resource) {
  if (!resource.used) return;
  if (resource.count != 0U && resource.count != given) {
    fail("the kernel's array has {} elements, and {} given; repeat one to fill those not in use",
         resource.count.value_or(0), given == 1 ? "1 was" : text("{} were", given));
  }
  if (given == 0) fail("an array of descriptors cannot be empty; give it at least one");
}

}  // namespace

void BoundArguments::bind_resource(const Parameter& parameter, const Argument& argument) {
  const Resource& resource = signature_.resources[parameter.resource];
  const auto refuse = [&](const char* what) {
    const std::string type = signature_.describe(parameter);
    fail("it is {} {}, and {} was given", resource.count ? "an" : "a", type, what);
  };
  const auto bind_one = [&](const Given& given, std::size_t slot) {
    if (!given.suits(resource)) refuse(given.what);
    bind_descriptor(resource, given, slot);
  };
  const auto* elements = std::get_if<Argument::Descriptors>(&argument.value);
  if (!resource.count) {
    // Braces around one value make a list of it.
    const bool is_wrapped = elements != nullptr && elements->size() == 1;
    bind_one(is_wrapped ? Given(elements->front()) : Given(argument.value), parameter.resource);
    return;
  }
  if (elements == nullptr) return refuse(kind_of(argument.value));
  check_length(elements->size(), resource);
  const std::size_t first = slots_.size();
  slots_ = {slots_.data(), first + elements->size()};
  bindings_ = {bindings_.data(), slots_.size()};
  slots_[parameter.resource].first_element = first;
  slots_[parameter.resource].element_count = elements->size();
  for (std::size_t i = 0; i < elements->size(); ++i) {
    try {
      bind_one(Given((*elements)[i]), first + i);
    } catch (const Error& error) {
      throw Error(error.kind(), text("element {}: {}", i, error.what()));
    }
  }
}

void BoundArguments::bind_descriptor(const Resource& resource, const Given& given,
                                     std::size_t slot) {
  const backend::Device& device = *context_.backend;
  backend::Binding& binding = bindings_[slot];
  slots_[slot].resource = &resource;
  if (given.buffer != nullptr) {
    check_same_device(*Access::state(*given.buffer).device, context_);
    if (resource.is_texel_buffer()) {
      binding.format = texel_format(given.format, resource.image);
      check_texel_buffer(*given.buffer, binding.format, resource, device);
      binding.range = Access::range(*given.buffer);
    } else {
      binding.range = buffer_range(*given.buffer, resource, device.info().limits);
    }
    if (resource.used) slots_[slot].buffer = given.buffer;
  }
  if (given.image != nullptr) {
    check_same_device(*Access::state(*given.image).device, context_);
    check_image(*given.image, resource, device);
    binding.image = Access::state(*given.image).texels.get();
    slots_[slot].image = given.image;
    if (resource.kind == Kind::image_sampler)
      binding.sampler = default_sampler(given.image->format());
  }
  if (given.sampler != nullptr) {
    check_sampler(*given.sampler);
    binding.sampler = *given.sampler;
  }
}

void BoundArguments::check_array_lengths() const {
  if (slots_.size() == signature_.resources.size()) return;
  std::vector<std::uint32_t> lengths = least_lengths(signature_);
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    if (!signature_.resources[i].count) continue;
    lengths[i] = static_cast<std::uint32_t>(slots_[i].element_count);
  }
  check_descriptor_counts(signature_, lengths, context_.backend->info().limits);
}

BoundArguments::SlotRange BoundArguments::slots_of(const Sampling::Part& part) const {
  const Slot& array = slots_[part.resource];
  if (!signature_.resources[part.resource].count) return {part.resource, part.resource + 1};
  const std::size_t end = array.first_element + array.element_count;
  if (!part.element) return {array.first_element, end};
  const std::size_t first = std::min(array.first_element + *part.element, end);
  return {first, std::min(first + 1, end)};
}

std::string BoundArguments::name_of(const Sampling::Part& part, std::size_t slot) const {
  const std::string name = signature_.short_name(
      *std::ranges::find(signature_.parameters, part.resource, &Parameter::resource));
  if (slot == part.resource) return quote(name);
  return quote(text("{}[{}]", name, slot - slots_[part.resource].first_element));
}

/// Which elements of two arrays meet is known only as the kernel runs, so an image is refused only
/// if none of the samplers that it could meet suits it.
void BoundArguments::check_sampling(const Sampling& sampling) const {
  const bool is_combined = sampling.image == sampling.sampler;
  const SlotRange images = slots_of(sampling.image);
  for (std::size_t image = images.first; image < images.end; ++image) {
    const SlotRange samplers =
        is_combined ? SlotRange{image, image + 1} : slots_of(sampling.sampler);
    std::string why;
    for (std::size_t sampler = samplers.first; sampler < samplers.end; ++sampler) {
      why = sampling_misfit(*slots_[image].image, bindings_[sampler].sampler,
                            sampling.offsets_or_projects, *context_.backend);
      if (why.empty()) break;
    }
    if (why.empty()) continue;
    fail("{} cannot be sampled with {}: {}", name_of(sampling.image, image),
         is_combined ? "its sampler" : name_of(sampling.sampler, samplers.end - 1), why);
  }
}

std::uint32_t BoundArguments::required_alignment(std::size_t slot) const {
  const backend::Device& device = *context_.backend;
  const Resource& resource = *slots_[slot].resource;
  return resource.is_texel_buffer() ? device.info().limits.texel_buffer_alignment
                                    : device.alignment_for(resource);
}

bool BoundArguments::is_misaligned(std::size_t slot) const {
  const std::uint64_t offset = bindings_[slot].range.offset;
  return offset != 0 && slots_[slot].buffer != nullptr && offset % required_alignment(slot) != 0;
}

void BoundArguments::check_misaligned_overlaps() const {
  for (std::size_t a = 0; a < slots_.size(); ++a) {
    if (!is_misaligned(a)) continue;
    const AnyBuffer& buffer = *slots_[a].buffer;
    bool clashes =
        std::ranges::any_of(pointed_at_, [&](auto* other) { return buffer.overlaps(*other); });
    for (std::size_t b = 0; b < slots_.size(); ++b) {
      if (slots_[b].buffer == nullptr || !buffer.overlaps(*slots_[b].buffer)) continue;
      const bool shares_stand_in =
          is_misaligned(b) && same_range(Access::range(buffer), Access::range(*slots_[b].buffer));
      clashes |= !shares_stand_in && (slots_[a].resource->written || slots_[b].resource->written);
    }
    if (!clashes) continue;
    fail(
        "two arguments overlap, one may be written, and one starts at byte {}. Start overlapping "
        "slices on multiples of {} bytes, or pass the whole buffer and an offset",
        bindings_[a].range.offset, required_alignment(a));
  }
}

std::span<const backend::Binding> BoundArguments::bindings() {
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    backend::Binding& binding = bindings_[i];
    binding.elements = bindings_.subspan(slots_[i].first_element, slots_[i].element_count);
    if (!is_misaligned(i)) continue;
    const AnyBuffer& buffer = *slots_[i].buffer;
    const auto twin = std::ranges::find_if(bindings_, [&](const backend::Binding& other) {
      return same_range(other.original, Access::range(buffer));
    });
    if (twin == bindings_.end()) {
      stand_ins_.push_back(
          buffer.device().allocate<std::byte>(buffer.size_bytes(), {.zeroed = false}));
    }
    binding.range.memory =
        twin == bindings_.end() ? Access::range(stand_ins_.back()).memory : twin->range.memory;
    binding.range.offset = 0;
    binding.original = Access::range(buffer);
  }
  return bindings_.first(signature_.resources.size());
}

}  // namespace wavegrid::detail
