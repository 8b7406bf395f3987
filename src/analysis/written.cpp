#include "analysis/written.hpp"

#include <algorithm>

#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::analysis {
namespace {

/// A value, or the elements of an array.
Argument::Descriptors descriptors_of(const Argument& argument) {
  if (const auto* all = std::get_if<Argument::Descriptors>(&argument.value)) return *all;
  if (const auto* buffer = std::get_if<AnyBuffer>(&argument.value)) return {*buffer};
  if (const auto* image = std::get_if<Image>(&argument.value)) return {*image};
  if (const auto* texels = std::get_if<TexelBuffer>(&argument.value)) return {*texels};
  return {};
}

}  // namespace

Written::Written(const Device& device, const Signature& signature, const Arguments& arguments,
                 const std::vector<std::string>& ignored) {
  std::vector<const Parameter*> skipped;
  skipped.reserve(ignored.size());
  for (const std::string& name : ignored)
    skipped.push_back(
        with_context("ignoring " + quote(name), [&] { return signature.find(name); }));
  for (const Argument& argument : arguments) {
    const Argument::Descriptors elements = descriptors_of(argument);
    const Parameter* const parameter = elements.empty() ? nullptr : signature.find(argument.name);
    if (parameter == nullptr) continue;
    const Resource& resource = signature.resources[parameter->resource];
    // A kernel may write any buffer whose address it gets.
    if (!parameter->field && !resource.written) continue;
    const BufferType* type = resource.views.empty() ? nullptr : &resource.views.front();
    if (parameter->field) type = parameter->field->pointee.get();
    for (std::size_t i = 0; i < elements.size(); ++i) {
      Download form;
      form.key.first = signature.short_name(*parameter) + (resource.count ? text("[{}]", i) : "");
      if (type != nullptr && !type->raw) {
        form.header = type->header;
        form.element = type->element;
      }
      add(device, elements[i], std::move(form), std::ranges::count(skipped, parameter) == 0);
    }
  }
}

void Written::add(const Device& device, const Descriptor& given, Download form, bool is_compared) {
  if (const auto* image = std::get_if<Image>(&given)) {
    form.format = image->format();
    form.size = image->size();
    form.element = texel_layout(image->format());
    form.bytes.resize(image->size_bytes());
    image->download_bytes(form.bytes);
    outputs_.push_back({*image, {}, std::move(form), is_compared});
    return;
  }
  const auto* texels = std::get_if<TexelBuffer>(&given);
  const AnyBuffer* const buffer =
      texels != nullptr ? &texels->buffer : std::get_if<AnyBuffer>(&given);
  if (buffer == nullptr || buffer->empty()) return;
  if (form.element.fields.empty() || buffer->size_bytes() < form.header.size + form.element.size) {
    form.header = {};
    form.element = Layout::of(buffer->element_type().scalar.value_or(ScalarType::uint8));
  }
  AnyBuffer kept = device.allocate(buffer->element_type(), buffer->size(), {.zeroed = false});
  kept.copy_from(*buffer);
  outputs_.push_back({*buffer, std::move(kept), std::move(form), is_compared});
}

void Written::restore() const {
  for (const Output& output : outputs_) {
    if (const auto* buffer = std::get_if<AnyBuffer>(&output.memory)) {
      buffer->copy_from(output.first_contents);
    } else {
      std::get<Image>(output.memory).upload_bytes(output.form.bytes);
    }
  }
}

std::vector<Download> Written::download() const {
  std::vector<Download> all;
  for (const Output& output : outputs_) {
    if (!output.is_compared) continue;
    Download& one = all.emplace_back(output.form);
    std::visit(
        [&](const auto& memory) {
          one.bytes.resize(memory.size_bytes());
          memory.download_bytes(one.bytes);
        },
        output.memory);
    one.bytes.resize(one.header.size + one.count() * one.element.size);
  }
  return all;
}

}  // namespace wavegrid::analysis
