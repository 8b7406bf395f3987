#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace wavegrid::report {

/// The lines of source that a page shows. Those that are asked for first get the room.
class Listing {
 public:
  static constexpr std::size_t max_lines = 1500;
  static constexpr std::size_t max_bytes = std::size_t{96} << 10;
  static constexpr std::size_t max_line_bytes = 400;

  struct File {
    std::string name;
    std::vector<std::string_view> text = {};          ///< All its lines, where they are known.
    std::map<std::uint64_t, std::string> shown = {};  ///< By their numbers, from 1.
  };

  /// The text must outlive the listing.
  void set_text(const std::string& file, std::vector<std::string_view> lines);

  /// Shows a line and `context` more on each side. `quoted` is its text, for a file with none.
  void show(const std::string& file, std::uint64_t line, std::string_view quoted,
            std::uint64_t context);
  /// Fills the room that is left, from the top of the first file.
  void show_rest();

  bool shows(const std::string& file, std::uint64_t line) const;
  const std::vector<File>& files() const { return files_; }

 private:
  File& file_named(const std::string& name);
  bool is_full() const { return lines_ >= max_lines || bytes_ >= max_bytes; }
  void add(File& file, std::uint64_t line, std::string_view text);

  std::vector<File> files_;
  std::size_t lines_ = 0;
  std::size_t bytes_ = 0;
};

/// With an ellipsis in place of what is past `most` bytes.
std::string cut_short(std::string_view text, std::size_t most);

}  // namespace wavegrid::report
