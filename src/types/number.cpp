#include <wavegrid/number.hpp>

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

#include "support/arithmetic.hpp"
#include "support/fail.hpp"
#include "support/half.hpp"
#include "support/strings.hpp"

namespace wavegrid {
namespace {

static_assert(std::endian::native == std::endian::little, "GPUs and their hosts are little-endian");

std::uint64_t largest(ScalarType type) {
  return max_uint64 >> (64 - 8 * size_of(type) + (is_signed_integer(type) ? 1 : 0));
}

template <class T>
T read(const std::byte* source) {
  T value;
  std::memcpy(&value, source, sizeof value);
  return value;
}

template <class T>
bool write(T value, std::byte* target) {
  std::memcpy(target, &value, sizeof value);
  return true;
}

bool store_float(double value, ScalarType type, std::byte* target) {
  if (type == ScalarType::float64) return write(value, target);
  const double overflow = type == ScalarType::float32 ? 0x1.ffffffp127 : 65520;
  if (std::isfinite(value) && std::abs(value) >= overflow) return false;
  if (type == ScalarType::float32) return write(static_cast<float>(value), target);
  return write(to_half(value), target);
}

template <class T, class... Base>
std::optional<T> parse_whole(std::string_view text, Base... base) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace

std::size_t size_of(ScalarType type) {
  constexpr std::array<std::uint8_t, 11> sizes{1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8};
  return sizes.at(static_cast<std::size_t>(type));
}

std::string_view name_of(ScalarType type) {
  constexpr std::array names{"int8",  "uint8",  "int16",   "uint16",  "int32",  "uint32",
                             "int64", "uint64", "float16", "float32", "float64"};
  return names.at(static_cast<std::size_t>(type));
}

std::optional<Number> Number::parse(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (text.starts_with("0x") || text.starts_with("0X")) {
    return parse_whole<std::uint64_t>(text.substr(2), 16);
  }
  if (const auto value = parse_whole<std::uint64_t>(text)) return *value;
  if (const auto value = parse_whole<std::int64_t>(text); value && *value != 0) return *value;
  if (const auto value = parse_whole<double>(text)) return *value;
  const std::string word = lower_case(text);
  if (word == "true" || word == "false") return word == "true";
  return std::nullopt;
}

Number Number::load(ScalarType type, const std::byte* source) {
  switch (type) {
    case ScalarType::int8: return read<std::int8_t>(source);
    case ScalarType::uint8: return read<std::uint8_t>(source);
    case ScalarType::int16: return read<std::int16_t>(source);
    case ScalarType::uint16: return read<std::uint16_t>(source);
    case ScalarType::int32: return read<std::int32_t>(source);
    case ScalarType::uint32: return read<std::uint32_t>(source);
    case ScalarType::int64: return read<std::int64_t>(source);
    case ScalarType::uint64: return read<std::uint64_t>(source);
    case ScalarType::float16: return from_half(read<std::uint16_t>(source));
    case ScalarType::float32: return read<float>(source);
    case ScalarType::float64: return read<double>(source);
  }
  fail_internal("unknown scalar type");
}

bool Number::store(ScalarType type, std::byte* target) const {
  if (wavegrid::is_float(type)) return store_float(to_double(), type, target);
  bool negative = false;
  std::uint64_t size = 0;
  if (const auto* real = std::get_if<double>(&value_)) {
    // -2^63 is left out because the integers just below it parse as that double too.
    if (*real != std::trunc(*real) || *real >= 0x1p64 || *real <= -0x1p63) return false;
    negative = *real < 0;
    size = static_cast<std::uint64_t>(std::abs(*real));
  } else if (const auto* integer = std::get_if<std::int64_t>(&value_)) {
    negative = *integer < 0;
    size = static_cast<std::uint64_t>(*integer);
    if (negative) size = 0 - size;
  } else {
    size = std::get<std::uint64_t>(value_);
  }
  if (negative ? !is_signed_integer(type) || size - 1 > largest(type) : size > largest(type)) {
    return false;
  }
  const std::uint64_t bits = negative ? 0 - size : size;
  std::memcpy(target, &bits, size_of(type));
  return true;
}

double Number::to_double() const {
  return std::visit([](auto value) { return static_cast<double>(value); }, value_);
}

std::string Number::to_string(ScalarType type) const {
  if (is_float() && std::isnan(to_double())) return "nan";
  if (is_float() && type == ScalarType::float32) return text("{}", static_cast<float>(to_double()));
  if (is_float() && type == ScalarType::float16) {
    for (int digits = 1; digits <= 5; ++digits) {
      const double shorter = parse_whole<double>(text("{:.{}g}", to_double(), digits)).value_or(0);
      if (to_half(shorter) == to_half(to_double())) return text("{}", shorter);
    }
  }
  return std::visit([](auto value) { return text("{}", value); }, value_);
}

std::string describe_misfit(const Number& number, ScalarType type) {
  std::string range = type == ScalarType::float16 ? "up to 65504 in size" : "up to 3.4e38 in size";
  if (!is_float(type)) {
    const std::string least = is_signed_integer(type) ? text("-{}", largest(type) + 1) : "0";
    range = text("whole numbers from {} to {}", least, largest(type));
  }
  return text("{} does not fit {} ({})", number.to_string(), name_of(type), range);
}

}  // namespace wavegrid
