#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wavegrid::io {

/// The part of Python's syntax that a .npy header is written in.
struct Literal {
  enum class Kind { word, string, sequence, dictionary };

  Kind kind = Kind::word;
  std::string text;            ///< Of a string, a number, True or False.
  std::vector<Literal> items;  ///< A dictionary's keys and values take turns.

  /// A dictionary's value. Throws if there is none.
  const Literal& at(std::string_view key) const;
};

Literal parse_literal(std::string_view source);

}  // namespace wavegrid::io
