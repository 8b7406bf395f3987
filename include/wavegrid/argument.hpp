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

namespace wavegrid {

/// A value for one of a kernel's parameters, by the name that it has in the source.
struct Argument {
  using Numbers = std::vector<Number>;
  using Bytes = std::vector<std::byte>;

  std::string name;
  std::variant<Number, Numbers, Bytes, AnyBuffer, Image> value;

  Argument(std::string parameter, Number number) : name(std::move(parameter)), value(number) {}
  /// For a buffer parameter, or for a pointer, which gets the buffer's address.
  Argument(std::string parameter, const AnyBuffer& buffer)
      : name(std::move(parameter)), value(buffer) {}
  Argument(std::string parameter, const Image& image) : name(std::move(parameter)), value(image) {}

  /// For a vector, matrix or array, in the order in which the source indexes it.
  Argument(std::string parameter, std::initializer_list<Number> numbers)
      : name(std::move(parameter)), value(Numbers(numbers)) {}
  template <std::ranges::common_range Range>
    requires(std::is_convertible_v<std::ranges::range_value_t<Range>, Number> &&
             !std::is_same_v<std::ranges::range_value_t<Range>, char>)
  Argument(std::string parameter, const Range& numbers)
      : name(std::move(parameter)), value(Numbers(std::begin(numbers), std::end(numbers))) {}

  /// For a whole struct or block, as its bytes. Only the size can be checked.
  template <class Struct>
    requires(std::is_class_v<Struct> && std::is_trivially_copyable_v<Struct> &&
             !std::ranges::range<Struct> && !std::is_same_v<Struct, Number>)
  Argument(std::string parameter, const Struct& object) : name(std::move(parameter)) {
    const auto bytes = std::as_bytes(std::span(&object, 1));
    value = Bytes(bytes.begin(), bytes.end());
  }
};

using Arguments = std::vector<Argument>;

}  // namespace wavegrid
