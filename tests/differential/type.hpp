// GLSL's numeric types, and conversions between them that are defined for every value.
#pragma once

#include <cstdint>
#include <string>

namespace wavegrid::differential {

/// Floats only ever hold whole numbers from -32 to 32. A product of two, plus a third, is then
/// exact even in 16 bits, however a compiler fuses or reorders it. The sign of zero is never seen.
struct Type {
  enum class Kind { unsigned_int, signed_int, floating };

  Kind kind = Kind::unsigned_int;
  std::uint32_t bits = 32;
  std::uint32_t components = 1;

  bool is_float() const { return kind == Kind::floating; }
  bool is_signed() const { return kind == Kind::signed_int; }
  Type with(std::uint32_t count) const { return {kind, bits, count}; }
  std::string name() const;
  /// The constructor, applied to `arguments`.
  std::string operator()(const std::string& arguments) const;

  bool operator==(const Type&) const = default;
};

inline constexpr Type word;

/// Both types have the same number of components.
std::string convert(const std::string& value, Type from, Type to);

/// Brings an exact float of up to 2048 back into range.
std::string wrap(const std::string& value, Type type);

/// A word that depends on every bit of every component.
std::string digest(const std::string& value, Type type);

}  // namespace wavegrid::differential
