// Finds the rows of numbers in a text file, and the names above them.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <wavegrid/number.hpp>

namespace wavegrid::io {

using Cells = std::vector<std::string_view>;

class Table {
 public:
  /// `contents` must outlive the table. Lines that are passed over are told of in `notes`.
  Table(std::string_view contents, std::vector<std::string>& notes);

  /// Empty if there is no header row.
  const Cells& header() const { return header_; }
  /// Whether cells are parted by blanks alone, as in a list that wraps from line to line.
  bool is_free_form() const { return separator_ == ' '; }

  /// The header row, then all above the numbers: names may stand over a row of units, and
  /// numpy.savetxt writes them in a comment.
  std::vector<Cells> possible_headers() const;
  /// Whether the rows are like "1,500" under one name, so that the comma may be part of a number.
  bool could_be_one_column(bool of_floats) const;

  /// Visits each row under the header. An error thrown meanwhile is given the line's number.
  void for_each_row(const std::function<void(const Cells&)>& visit) const;

  /// Throws if the cell is no number, or could be two different ones.
  Number number(std::string_view cell) const;

 private:
  struct Line {
    std::size_t number;
    std::string_view text;
  };

  void choose_separator();
  void find_header(std::vector<std::string>& notes);
  Cells cells_of(std::string_view line) const;

  std::vector<Line> lines_;  // that are not blank and no comment
  std::vector<std::string_view> opening_comments_;
  std::size_t first_row_ = 0;
  char separator_ = ' ';
  bool has_decimal_commas_ = false;
  Cells header_;
};

}  // namespace wavegrid::io
