#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

#include <wavegrid/export.hpp>

namespace wavegrid {

enum class ScalarType : std::uint8_t {
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float16,
  float32,
  float64,
};

WAVEGRID_API std::size_t size_of(ScalarType type);
WAVEGRID_API std::string_view name_of(ScalarType type);

constexpr bool is_float(ScalarType type) {
  return type >= ScalarType::float16;
}
constexpr bool is_signed_integer(ScalarType type) {
  return !is_float(type) && static_cast<int>(type) % 2 == 0;
}

/// The integer type of 1, 2, 4 or 8 bytes.
constexpr ScalarType integer_type(std::size_t bytes, bool is_signed) {
  const int step = bytes == 1 ? 0 : bytes == 2 ? 1 : bytes == 4 ? 2 : 3;
  return static_cast<ScalarType>(2 * step + (is_signed ? 0 : 1));
}

/// The float type of 2, 4 or 8 bytes.
constexpr ScalarType float_type(std::size_t bytes) {
  return bytes == 2 ? ScalarType::float16 : bytes == 4 ? ScalarType::float32 : ScalarType::float64;
}

/// One integer or float, kept exactly until it is stored as the type that a kernel declares.
class WAVEGRID_API Number {
 public:
  Number() = default;
  template <class T>
    requires std::is_arithmetic_v<T>
  Number(T value) {
    if constexpr (std::is_floating_point_v<T>) {
      value_ = static_cast<double>(value);
    } else if constexpr (std::is_signed_v<T>) {
      value_ = static_cast<std::int64_t>(value);
    } else {
      value_ = static_cast<std::uint64_t>(value);
    }
  }

  template <class T>
    requires std::is_enum_v<T>
  Number(T value) : Number(static_cast<std::underlying_type_t<T>>(value)) {}

  /// Reads all of `text` as a decimal or 0x integer, a float, `inf`, `nan`, `true` or `false`.
  static std::optional<Number> parse(std::string_view text);

  static Number load(ScalarType type, const std::byte* source);

  /// Writes the number as `type`, or returns false if it does not fit. A float type rounds, and
  /// refuses only a finite number that would become infinite. An integer type takes whole numbers
  /// in its range.
  [[nodiscard]] bool store(ScalarType type, std::byte* target) const;

  bool is_float() const { return std::holds_alternative<double>(value_); }
  double to_double() const;

  /// The shortest text that reads back as the same value of `type`.
  std::string to_string(ScalarType type = ScalarType::float64) const;

 private:
  std::variant<std::int64_t, std::uint64_t, double> value_;
};

/// Why `store` refused, such as "300 does not fit uint8 (whole numbers from 0 to 255)".
WAVEGRID_API std::string describe_misfit(const Number& number, ScalarType type);

}  // namespace wavegrid
