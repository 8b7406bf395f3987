#pragma once

#include <cstddef>
#include <initializer_list>
#include <ranges>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include <wavegrid/buffer.hpp>
#include <wavegrid/image.hpp>
#include <wavegrid/number.hpp>
#include <wavegrid/sampler.hpp>

namespace wavegrid {

/// For a combined image and sampler: `sampler2D` in GLSL, `Sampler2D` in Slang.
struct ImageSampler {
  Image image;
  Sampler sampler;
};

/// A buffer whose bytes a kernel sees as texels of a format.
struct TexelBuffer {
  AnyBuffer buffer;
  Format format = Format::r32f;
};

/// One element of an array of descriptors.
using Descriptor = std::variant<AnyBuffer, Image, Sampler, ImageSampler, TexelBuffer>;

namespace detail {
/// A number, or arrays of numbers nested to any depth.
template <class T>
constexpr bool holds_numbers() {
  if constexpr (std::ranges::range<T>) {
    return holds_numbers<std::ranges::range_value_t<T>>();
  } else {
    return std::is_convertible_v<T, Number> && !std::is_same_v<T, char>;
  }
}

template <class T>
void flatten(const T& item, std::vector<Number>& numbers) {
  if constexpr (std::ranges::range<T>) {
    for (const auto& part : item) flatten(part, numbers);
  } else {
    numbers.emplace_back(item);
  }
}

template <class T>
concept PlainStruct =
    std::is_class_v<T> && std::is_trivially_copyable_v<T> && !std::ranges::range<T> &&
    !std::is_same_v<T, Number> && !std::is_same_v<T, Sampler>;

template <class T>
concept DescriptorLike = std::is_convertible_v<const T&, Descriptor> && !PlainStruct<T>;
}  // namespace detail

/// A value for one of a kernel's parameters, by the name that it has in the source.
struct Argument {
  using Numbers = std::vector<Number>;
  using Bytes = std::vector<std::byte>;
  using Descriptors = std::vector<Descriptor>;

  std::string name;
  std::variant<Number, Numbers, Bytes, AnyBuffer, Image, Sampler, ImageSampler, TexelBuffer,
               Descriptors>
      value;

  Argument(std::string parameter, Number number) : name(std::move(parameter)), value(number) {}
  /// For a buffer parameter, or for a pointer, which gets the buffer's address.
  Argument(std::string parameter, const AnyBuffer& buffer)
      : name(std::move(parameter)), value(buffer) {}
  Argument(std::string parameter, const Image& image) : name(std::move(parameter)), value(image) {}
  Argument(std::string parameter, Sampler sampler) : name(std::move(parameter)), value(sampler) {}
  Argument(std::string parameter, const ImageSampler& combined)
      : name(std::move(parameter)), value(combined) {}
  Argument(std::string parameter, const TexelBuffer& texels)
      : name(std::move(parameter)), value(texels) {}

  /// For an array of descriptors.
  template <detail::DescriptorLike Element>
  Argument(std::string parameter, std::initializer_list<Element> elements)
      : name(std::move(parameter)), value(Descriptors(elements.begin(), elements.end())) {}
  template <std::ranges::range Range>
    requires detail::DescriptorLike<std::ranges::range_value_t<Range>>
  Argument(std::string parameter, const Range& elements) : name(std::move(parameter)) {
    Descriptors& descriptors = value.emplace<Descriptors>();
    for (const auto& element : elements) descriptors.emplace_back(element);
  }

  /// For a vector, matrix or array, in the order in which the source indexes it.
  Argument(std::string parameter, std::initializer_list<Number> numbers)
      : name(std::move(parameter)), value(Numbers(numbers)) {}
  template <std::ranges::range Range>
    requires(detail::holds_numbers<Range>())
  Argument(std::string parameter, const Range& numbers) : name(std::move(parameter)) {
    detail::flatten(numbers, value.emplace<Numbers>());
  }

  /// For a whole struct or block, or an array of structs, as its bytes. Only the size is checked.
  template <detail::PlainStruct Struct>
  Argument(std::string parameter, const Struct& object)
      : Argument(std::move(parameter), std::span(&object, 1)) {}
  template <std::ranges::contiguous_range Range>
    requires detail::PlainStruct<std::ranges::range_value_t<Range>>
  Argument(std::string parameter, const Range& objects) : name(std::move(parameter)) {
    const auto bytes = std::as_bytes(std::span(objects));
    value = Bytes(bytes.begin(), bytes.end());
  }
};

using Arguments = std::vector<Argument>;

}  // namespace wavegrid
