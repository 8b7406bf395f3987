#include <algorithm>

#include "io/formats.hpp"
#include "io/table.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"
#include "support/strings.hpp"

namespace wavegrid::io {
namespace {

/// Makes `Position.X`, `position_x` and `position x` alike, and `position[0]` and `position0`.
std::string simplified(std::string_view name) {
  std::string result = lower_case(name);
  std::erase_if(
      result, [](char c) { return std::string_view(" _.[]-").find(c) != std::string_view::npos; });
  return result;
}

std::optional<std::size_t> find_column(const Cells& header, const Slot& slot) {
  if (std::ranges::count(header, column_name(slot)) == 1) {
    return std::ranges::find(header, column_name(slot)) - header.begin();
  }
  std::vector<std::string> names{simplified(column_name(slot))};
  if (slot.field->axes.size() == 1 && slot.field->count() <= 4) {
    for (const char* letters : {"xyzw", "rgba"})
      names.push_back(simplified(slot.field->name) + letters[slot.index]);
  }
  std::optional<std::size_t> found;
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (std::ranges::count(names, simplified(header[column])) == 0) continue;
    if (found)
      fail("two columns could be {}: {} and {}", quote(column_name(slot)), quote(header[*found]),
           quote(header[column]));
    found = column;
  }
  return found;
}

/// The column of each scalar of a struct. Empty if the header names none, and so is only a title.
std::vector<std::size_t> columns_for(const Cells& header, const std::vector<Slot>& slots) {
  std::vector<std::size_t> columns;
  std::vector<std::string> missing;
  for (const Slot& slot : slots) {
    const auto column = find_column(header, slot);
    column ? columns.push_back(*column) : missing.push_back(column_name(slot));
  }
  if (!missing.empty() && (!columns.empty() || header.size() == slots.size())) {
    const std::vector<std::string> names(header.begin(), header.end());
    fail("the header row has no column for: {}. It has: {}", join(missing), join(names));
  }
  return columns;
}

/// The row that names most of a struct's scalars, if any does, else the header row.
Cells header_for(const Table& table, const std::vector<Slot>& slots) {
  return std::ranges::max(table.possible_headers(), {}, [&](const Cells& header) {
    return std::ranges::count_if(
        slots, [&](const Slot& slot) { return find_column(header, slot).has_value(); });
  });
}

/// Takes numbers one at a time, and makes elements of them.
class Collector {
 public:
  Collector(const Layout& element, std::uint64_t max_bytes)
      : array_{element, {}, {}}, slots_(slots_of(array_.element)), max_bytes_(max_bytes) {}

  const std::vector<Slot>& slots() const { return slots_; }

  void add(Number number) {
    if (numbers_ % slots_.size() == 0) {
      if (array_.bytes.size() + array_.element.size > max_bytes_)
        fail("the data is over the limit of {}", bytes_text(max_bytes_));
      array_.bytes.append(array_.element.size, '\0');
    }
    slots_[numbers_ % slots_.size()].store(array_, numbers_ / slots_.size(), number);
    ++numbers_;
  }

  Array finish(std::uint64_t rows) {
    if (numbers_ % slots_.size() != 0) {
      fail("there are {} numbers, and the kernel's elements ({}) take {} each", numbers_,
           array_.element.name, slots_.size());
    }
    const std::uint64_t count = array_.count();
    array_.shape =
        rows > 1 && count > rows && count % rows == 0 ? Shape{rows, count / rows} : Shape{count};
    return std::move(array_);
  }

 private:
  Array array_;
  std::vector<Slot> slots_;
  std::uint64_t max_bytes_;
  std::uint64_t numbers_ = 0;
};

}  // namespace

std::string column_name(const Slot& slot) {
  return slot.field->axes.empty() ? slot.field->name : text("{}[{}]", slot.field->name, slot.index);
}

ScalarType plainest_type(std::span<const Number> numbers) {
  if (std::ranges::any_of(numbers, &Number::is_float)) return ScalarType::float32;
  const bool is_signed =
      std::ranges::any_of(numbers, [](const Number& number) { return number.to_double() < 0; });
  return integer_type(4, is_signed);
}

ScalarType plainest_type_of_text(const std::string& bytes) {
  const std::string contents = decode_text(bytes);
  std::vector<std::string> ignored;
  const Table table(contents, ignored);
  std::vector<Number> telling;
  table.for_each_row([&](const Cells& cells) {
    for (const std::string_view cell : cells) {
      const Number number = table.number(cell);
      if (plainest_type({&number, 1}) != ScalarType::uint32 &&
          plainest_type(telling) != ScalarType::float32) {
        telling = {number};
      }
    }
  });
  return plainest_type(telling);
}

Array read_text(std::string bytes, const Layout& element, std::uint64_t max_bytes,
                std::vector<std::string>& notes) {
  const std::string contents = decode_text(std::move(bytes));
  const Table table(contents, notes);
  Collector collector(element, max_bytes);
  const std::size_t scalars = collector.slots().size();
  const Cells header = element.is_struct() ? header_for(table, collector.slots()) : table.header();
  const std::vector<std::size_t> columns =
      element.is_struct() ? columns_for(header, collector.slots()) : std::vector<std::size_t>{};
  if (element.is_struct() && columns.empty())
    notes.emplace_back("no header names the fields, so they are read in order");
  if (scalars == 1 && table.could_be_one_column(is_float(element.fields[0].scalar))) {
    fail(
        "the rows under {} are ambiguous: their commas could part two columns or be part of a "
        "number. Name both columns, or write numbers with no comma",
        quote(table.header().front()));
  }

  std::uint64_t rows = 0;
  std::size_t width = 0;
  bool is_ragged = false;
  table.for_each_row([&](const Cells& cells) {
    if (rows++ == 0) width = cells.size();
    if (!columns.empty()) {
      if (cells.size() > header.size()) {
        fail("there are {} cells under a header of {}; if commas mark decimals, use points",
             cells.size(), header.size());
      }
      for (const std::size_t column : columns)
        collector.add(table.number(column < cells.size() ? cells[column] : ""));
      return;
    }
    if (header.size() == width && header.front().empty()) {
      fail(
          "the first column has no name, so it may be an index rather than data; name it or leave "
          "it out");
    }
    is_ragged |= cells.size() != width;
    if (is_ragged && !table.is_free_form()) {
      fail("this row has {} cells and the first has {}; if commas mark decimals, use points",
           cells.size(), width);
    }
    if (rows > 1 && width > 1 && cells.size() % scalars != 0 && scalars % cells.size() != 0) {
      fail("a row has {} numbers, and the kernel's elements ({}) take {} each", cells.size(),
           element.name, scalars);
    }
    for (const std::string_view cell : cells) collector.add(table.number(cell));
  });
  if (columns.empty() && scalars == 1 && rows > 1 && width > 1 && !is_ragged) {
    notes.push_back(text("{} rows of {} columns are read row by row", rows, width));
  }
  if (is_ragged) notes.emplace_back("the rows differ in length, so they are read as one list");
  return collector.finish(is_ragged ? 1 : rows);
}

std::string write_text(const Array& array, TextStyle style) {
  const std::vector<Slot> slots = slots_of(array.element);
  const bool is_struct = array.element.is_struct();
  const bool is_csv = style == TextStyle::csv;
  const bool labelled = style == TextStyle::labelled && is_struct;
  std::string result;
  if (is_csv && is_struct) {
    for (const Slot& slot : slots)
      result += column_name(slot) + (&slot == &slots.back() ? '\n' : ',');
  }
  const std::uint64_t per_line =
      is_csv && !is_struct && array.shape.size() >= 2 ? array.shape.back() : 1;
  for (std::uint64_t i = 0; i < array.count(); ++i) {
    for (const Slot& slot : slots) {
      if (&slot != slots.data() || i % per_line != 0)
        result += is_csv || (labelled && slot.index != 0) ? ',' : ' ';
      if (labelled && slot.index == 0) result += slot.field->name + "=";
      result += slot.load(array, i).to_string(slot.scalar);
    }
    if ((i + 1) % per_line == 0) result += '\n';
  }
  return result;
}

}  // namespace wavegrid::io
