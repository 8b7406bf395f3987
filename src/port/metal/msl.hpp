// The text that Slang's Metal target writes, in the parts that the export edits.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wavegrid::port::metal {

/// A member or a parameter, such as `uint3 id_0 [[thread_position_in_grid]]`.
struct Variable {
  std::string type;
  std::string name;
  std::string attribute = {};

  static Variable parse(std::string_view declaration);
};

struct Msl {
  std::string includes;
  std::string helpers;       ///< Ours, which come before all that Slang wrote.
  std::string declarations;  ///< Slang's types and functions.
  std::string entry;
  std::vector<Variable> parameters;
  std::string prologue;  ///< Our statements, which open the entry point.
  std::string body;      ///< Slang's, to the end of the text.

  static Msl parse(std::string_view code);
  std::string text(std::string_view entry_attribute) const;

  bool contains(std::string_view part) const;
  /// Everywhere in what Slang wrote, but in the parameters.
  void replace(std::string_view part, std::string_view replacement);

  /// None if there is no such struct.
  std::vector<Variable> members_of(std::string_view type) const;

  /// The members of the struct in which Slang keeps a thread's global variables.
  std::vector<Variable> globals() const;
  /// Sets one of them, before the kernel's own code runs.
  void set_global(const Variable& global, std::string_view value);
};

/// Without the number that Slang puts at the end of each name.
std::string_view stem_of(std::string_view name);

}  // namespace wavegrid::port::metal
