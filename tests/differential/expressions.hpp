// Writes random expressions over the variables that are in scope.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <wavegrid/device_info.hpp>

#include "differential/type.hpp"

namespace wavegrid::differential {

/// The standard's distributions differ between libraries, so this uses none.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  std::uint32_t bits() { return static_cast<std::uint32_t>(random_()); }
  std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(random_() % limit); }
  bool one_in(std::uint32_t count) { return below(count) == 0; }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

 private:
  std::mt19937_64 random_;
};

struct Variable {
  std::string path;  ///< `#3` in it stands for any index below 3.
  Type type;
  bool writable = true;
};

/// What may be used at one place in a kernel.
struct Scope {
  std::vector<Variable> variables;
  bool waves = false;  ///< The specification says which lanes are together here.
  bool tile = false;   ///< The shared tile is filled, and nobody writes it.
};

/// An expression is a primary one or is in brackets, and has exactly the type that was asked for.
/// `depth` bounds its nesting.
class Expressions {
 public:
  Expressions(Dice& dice, const DeviceInfo& device);

  Type any_type();
  std::string value(Type type, int depth);
  std::string condition(int depth);
  std::string literal(Type type);
  /// A word that is the same in all threads of a group.
  std::string uniform();
  /// A word below `limit`.
  std::string index(std::uint32_t limit);
  /// The variable's path, with its indices filled in.
  std::string place(const Variable& variable);

  /// Replaces each of these in `pattern`: $T by the type's name, $v by a value of the type, $k by a
  /// literal of it, $u by a word, $c by a condition, and $n by a digit from 0 to 3.
  std::string fill(std::string_view pattern, Type type, int depth);

  Scope scope;

 private:
  std::string leaf(Type type);
  std::string reshape(const std::string& value, Type from, Type to);
  std::string integer(Type type, int depth);
  std::string real(Type type, int depth);
  std::string bit_function(int depth);

  std::string wave_value(Type type, int depth);
  std::string wave_arithmetic(Type type, int depth);
  std::string wave_move(Type type, int depth);
  std::string wave_word(int depth);
  std::string wave_condition(int depth);

  Dice& dice_;
  const DeviceInfo& device_;
  std::vector<Type> scalars_;
};

/// The GLSL that the expressions call, for the types that `device` has.
std::string helper_functions(const DeviceInfo& device);
std::string wave_helper_functions();

}  // namespace wavegrid::differential
