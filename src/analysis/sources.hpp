#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <wavegrid/finding.hpp>
#include <wavegrid/source.hpp>

#include "spirv/module.hpp"

namespace wavegrid::analysis {

/// The text of the files that findings point into.
class Sources {
 public:
  void add(const Source& source);
  /// Takes the text that its debug information holds.
  void add(const spirv::Module& module);

  /// Reads the file from the disk if it is not known, and spells its path as the user did.
  void fill(Location& location);
  /// By line. `file` is spelt as `fill` leaves it.
  std::vector<std::string> text_of(const std::string& file);
  /// The first line that has one of these words, else the file as a whole.
  Location search(const std::string& file, const std::vector<std::string_view>& words);

  /// Whether it is a file of the Slang module `wavegrid`.
  static bool is_built_in(const std::string& file);

 private:
  const std::vector<std::string_view>& lines_of(const std::string& file);

  std::map<std::string, std::string> texts_;
  std::map<std::string, std::string> folders_;  // of kernels: as given, by what Slang makes of that
  std::map<std::string, std::vector<std::string_view>> lines_;
};

}  // namespace wavegrid::analysis
