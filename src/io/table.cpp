#include "io/table.hpp"

#include <algorithm>
#include <cctype>

#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::io {
namespace {

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

std::string_view unquoted(std::string_view cell) {
  cell = trim(cell);
  const bool quoted = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
  return quoted ? trim(cell.substr(1, cell.size() - 2)) : cell;
}

std::size_t find_outside_quotes(std::string_view line, std::string_view characters) {
  bool quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '"') quoted = !quoted;
    if (!quoted && characters.find(line[at]) != std::string_view::npos) return at;
  }
  return std::string_view::npos;
}

std::optional<Number> with_decimal_comma(std::string_view cell) {
  if (std::ranges::count(cell, ',') != 1 || cell.find('.') != std::string_view::npos)
    return std::nullopt;
  std::string pointed(cell);
  std::ranges::replace(pointed, ',', '.');
  return Number::parse(pointed);
}

/// Whether `mark` could part thousands here, as in 1,234.
bool could_part_thousands(std::string_view cell, char mark) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  const std::size_t at = cell.find(mark);
  return at >= 1 && at <= 3 && cell.size() == at + 4 && cell.front() != '0' &&
         std::ranges::count_if(cell, is_digit) == static_cast<std::ptrdiff_t>(at + 3);
}

/// Whether a cell is meant as a number, even a mistyped one, rather than as words.
bool is_numeric(std::string_view cell) {
  if (Number::parse(cell) || cell.starts_with('#')) return cell != "#";
  const auto letters =
      std::ranges::count_if(cell, [](unsigned char c) { return std::isalpha(c) != 0; });
  const std::size_t first_digit = cell.find_first_of("0123456789");
  return first_digit != std::string_view::npos && letters < 3 &&
         std::none_of(
             cell.begin(), cell.begin() + first_digit,
             [](unsigned char c) { return std::isalpha(c) != 0; });
}

/// What a spreadsheet writes for a value that it lacks, such as #N/A or #DIV/0!.
bool starts_with_error_value(std::string_view line) {
  const std::string_view cell = line.substr(0, line.find_first_of(" \t,;"));
  return cell == "#N/A" || cell == "#NV" ||
         (cell.size() > 3 && (cell.ends_with('!') || cell.ends_with('?')) &&
          std::ranges::none_of(cell, [](char c) { return c >= 'a' && c <= 'z'; }));
}

Cells cells_between(std::string_view line, char separator) {
  const std::string_view separators = separator == ' ' ? " \t" : std::string_view(&separator, 1);
  Cells cells;
  for (bool more = true; more;) {
    if (separator == ' ') line = trim(line);
    const std::size_t end = find_outside_quotes(line, separators);
    cells.push_back(unquoted(line.substr(0, end)));
    more = end != std::string_view::npos;
    if (more) line.remove_prefix(end + 1);
  }
  while (cells.size() > 1 && cells.back().empty()) cells.pop_back();
  return cells;
}

}  // namespace

Table::Table(std::string_view contents, std::vector<std::string>& notes) {
  if (contents.find('\0') != std::string_view::npos) {
    fail("this is not text: it holds a zero byte. Save text as UTF-8, or name raw data .bin");
  }
  for (std::size_t number = 1; !contents.empty(); ++number) {
    const std::size_t end = std::min(contents.find_first_of("\r\n"), contents.size());
    const std::string_view line = contents.substr(0, end);
    contents.remove_prefix(
        std::min(contents.size(), end + (contents.substr(end).starts_with("\r\n") ? 2 : 1)));
    const std::string_view bare = trim(line);
    if (bare.starts_with('#') && !starts_with_error_value(bare)) {
      if (lines_.empty()) opening_comments_.push_back(bare.substr(1));
    } else if (bare == "\"\"" || bare.find_first_not_of(" \t,;\"\x1a") != std::string_view::npos) {
      lines_.push_back({number, line.substr(0, line.find(" # "))});
    }
  }
  if (lines_.empty()) fail("the file holds no numbers; for an empty buffer, write zeros:0");
  choose_separator();
  find_header(notes);
  for (std::size_t row = first_row_; row < lines_.size() && !has_decimal_commas_; ++row) {
    for (const std::string_view cell : cells_of(lines_[row].text)) {
      has_decimal_commas_ |= with_decimal_comma(cell) && !could_part_thousands(cell, ',');
    }
  }
}

/// Goes by the last lines, which are data: a title may hold any punctuation.
void Table::choose_separator() {
  const std::span tail = std::span(lines_).last(std::min<std::size_t>(lines_.size(), 2));
  for (const char candidate : {';', '\t', ','}) {
    for (const Line& line : tail) {
      const std::size_t at = find_outside_quotes(trim(line.text), {&candidate, 1});
      if (at == std::string_view::npos) continue;
      if (&line != &lines_.back() && !is_numeric(unquoted(trim(line.text).substr(0, at)))) continue;
      // In "1,\t2" the tab only lines the columns up.
      if (candidate == '\t' && trim(line.text).substr(0, at).ends_with(',')) continue;
      separator_ = candidate;
      return;
    }
  }
}

Cells Table::cells_of(std::string_view line) const {
  return cells_between(line, separator_);
}

std::vector<Cells> Table::possible_headers() const {
  std::vector<Cells> headers{header_};
  for (const Line& line : std::span(lines_).first(first_row_))
    headers.push_back(cells_of(line.text));
  for (const std::string_view comment : opening_comments_) {
    for (const char separator : {separator_, ',', ' '})
      headers.push_back(cells_between(comment, separator));
  }
  return headers;
}

void Table::find_header(std::vector<std::string>& notes) {
  // A column of labels makes some cells of every row words, so rows are judged against the last.
  const Cells last = cells_of(lines_.back().text);
  const auto numbers_in = [](const Cells& cells) {
    return std::ranges::count_if(cells, is_numeric);
  };
  const auto is_row = [&](const Cells& cells) {
    const std::ptrdiff_t numbers = numbers_in(cells);
    if (cells == Cells{""}) return true;
    if (numbers == 0) return false;
    if (numbers ==
        std::ranges::count_if(cells, [](std::string_view cell) { return !cell.empty(); }))
      return true;
    return cells.size() == last.size() &&
           (numbers >= numbers_in(last) || Number::parse(cells.front()) ||
            2 * numbers >= std::ssize(cells));
  };
  while (first_row_ < lines_.size() && !is_row(cells_of(lines_[first_row_].text))) ++first_row_;
  if (first_row_ == lines_.size()) {
    fail("the file holds no row of numbers; line {} is {}", lines_.back().number,
         quote(lines_.back().text));
  }
  for (std::size_t row = 0; row < first_row_ && row < 3; ++row) {
    notes.push_back(text("line {} is taken as a heading: {}", lines_[row].number,
                         quote(trim(lines_[row].text))));
  }
  if (first_row_ > 3)
    notes.push_back(text("so is all else above line {}", lines_[first_row_].number));
  if (first_row_ > 0) header_ = cells_of(lines_[first_row_ - 1].text);
}

bool Table::could_be_one_column(bool of_floats) const {
  return separator_ == ',' && header_.size() == 1 &&
         std::ranges::all_of(std::span(lines_).subspan(first_row_), [&](const Line& line) {
           const std::string_view row = trim(line.text);
           return of_floats ? with_decimal_comma(row).has_value() : could_part_thousands(row, ',');
         });
}

void Table::for_each_row(const std::function<void(const Cells&)>& visit) const {
  for (const Line& line : std::span(lines_).subspan(first_row_)) {
    try {
      visit(cells_of(line.text));
    } catch (const Error& error) {
      fail("line {}: {}", line.number, error.what());
    }
  }
}

Number Table::number(std::string_view cell) const {
  if (cell.empty()) fail("a cell is empty; write a number in it, or nan");
  if (const auto plain = Number::parse(cell)) {
    if (has_decimal_commas_ && could_part_thousands(cell, '.')) {
      fail("{} is ambiguous in a file with decimal commas; write it with no thousands separator",
           quote(cell));
    }
    return *plain;
  }
  const auto decimal = with_decimal_comma(cell);
  if (decimal && has_decimal_commas_) return *decimal;
  if (decimal) {
    fail(
        "{} is ambiguous: the comma could mark decimals or thousands. Write decimals with a point, "
        "and no thousands separator",
        quote(cell));
  }
  fail(
      "{} is not a number; write plain numbers such as -1234.5, with no units or thousands "
      "separators",
      quote(cell));
}

}  // namespace wavegrid::io
