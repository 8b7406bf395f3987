#include "io/value.hpp"

#include <algorithm>
#include <cstring>
#include <random>

#include "io/formats.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"
#include "support/strings.hpp"

namespace wavegrid::io {
namespace {

constexpr std::uint64_t max_file_bytes = std::uint64_t{8} << 30;
constexpr std::uint64_t max_text_bytes = std::uint64_t{1} << 30;

enum class FileKind { npy, png, csv, txt, bin };

std::optional<FileKind> kind_of(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".npy") return FileKind::npy;
  if (extension == ".png") return FileKind::png;
  if (extension == ".csv") return FileKind::csv;
  if (extension == ".txt") return FileKind::txt;
  if (extension == ".bin") return FileKind::bin;
  return std::nullopt;
}

FileKind known_kind_of(const std::filesystem::path& path) {
  if (const auto kind = kind_of(path)) return *kind;
  fail("cannot tell the format of {}: end its name in .npy, .png, .csv, .txt or .bin",
       path.string());
}

/// "640x480" is 480 rows of 640.
Shape parse_shape(std::string_view size) {
  Shape shape;
  for (const std::string_view part : split(size, 'x')) {
    const auto count = parse_unsigned(part);
    if (!count)
      fail("{} is not a size; write a count such as 1000, or width x height as 640x480",
           quote(size));
    shape.insert(shape.begin(), *count);
  }
  return shape;
}

void fill_random(Array& array, std::uint64_t seed) {
  std::mt19937_64 random(seed);  // the standard fixes its output, so it is the same everywhere
  const std::vector<Slot> slots = slots_of(array.element);
  for (std::uint64_t i = 0; i < array.count(); ++i) {
    for (const Slot& slot : slots) {
      const std::uint64_t bits = random();
      if (is_float(slot.scalar)) {
        // Only as many bits as the type holds, so that nothing rounds up to 1.
        const int digits = slot.scalar == ScalarType::float16   ? 11
                           : slot.scalar == ScalarType::float32 ? 24
                                                                : 53;
        slot.store(
            array, i,
            static_cast<double>(bits >> (64 - digits)) / static_cast<double>(1ULL << digits));
      } else {
        std::memcpy(&array.bytes[i * array.element.size + slot.offset], &bits,
                    size_of(slot.scalar));
      }
    }
  }
}

Array generate(const std::vector<std::string_view>& parts, const Wanted& wanted) {
  const auto seed =
      parts.size() == 3 && parts[0] == "random" ? parse_unsigned(parts[2]) : std::nullopt;
  if (parts.size() != 2 && !seed)
    fail("write zeros:N, iota:N, random:N or random:N:SEED, with whole numbers");
  Array array = Array::zeros(wanted.element, parse_shape(parts[1]), wanted.max_bytes);
  array.full_scale = wanted.full_scale;
  if (parts[0] == "random") fill_random(array, seed.value_or(0));
  if (parts[0] == "iota") {
    const std::vector<Slot> slots = slots_of(array.element);
    std::uint64_t next = 0;
    for (std::uint64_t i = 0; i < array.count(); ++i) {
      for (const Slot& slot : slots) slot.store(array, i, next++);
    }
  }
  return array;
}

Array from_list(std::string_view list, const Wanted& wanted) {
  std::vector<Number> numbers;
  for (const std::string_view item : split(list, ',')) {
    const auto number = Number::parse(trim(item));
    if (!number) {
      fail(
          "{} is not a number. A value is a number, a list such as 1,2,3, a file (.npy, .png, "
          ".csv, .txt, .bin), zeros:N, iota:N or random:N",
          quote(item));
    }
    numbers.push_back(*number);
  }
  const Layout element = wanted.any_type ? Layout::of(plainest_type(numbers)) : wanted.element;
  const std::uint64_t scalars = element.scalar_count();
  if (numbers.size() % scalars != 0) {
    fail("there are {} numbers, and the kernel's elements ({}) take {} each", numbers.size(),
         element.name, scalars);
  }
  Array array = Array::zeros(element, {numbers.size() / scalars}, wanted.max_bytes);
  const std::vector<Slot> slots = slots_of(array.element);
  for (std::size_t i = 0; i < numbers.size(); ++i)
    slots[i % scalars].store(array, i / scalars, numbers[i]);
  return array;
}

Array from_file(std::string bytes, FileKind kind, const Wanted& wanted,
                std::vector<std::string>& notes) {
  if (kind == FileKind::bin) {
    const Layout element = wanted.any_type && bytes.size() % wanted.element.size != 0
                               ? Layout::of(ScalarType::uint8)
                               : wanted.element;
    if (bytes.size() % element.size != 0) {
      fail("its {} bytes are not a whole number of the kernel's elements ({}, {} bytes)",
           bytes.size(), element.name, element.size);
    }
    const Shape shape{bytes.size() / element.size};
    return {element, shape, std::move(bytes)};
  }
  if (kind == FileKind::csv || kind == FileKind::txt) {
    if (!wanted.any_type && wanted.full_scale == 0)
      return read_text(std::move(bytes), wanted.element, wanted.max_bytes, notes);
    const Layout own = Layout::of(plainest_type_of_text(bytes));
    Array array = read_text(std::move(bytes), own, wanted.max_bytes, notes);
    return wanted.any_type
               ? array
               : convert(std::move(array), wanted.element, wanted.full_scale, wanted.max_bytes);
  }
  Array array =
      kind == FileKind::npy ? read_npy(std::move(bytes)) : read_png(bytes, wanted.max_bytes);
  if (wanted.any_type) return array;
  if (kind == FileKind::png && array.shape.size() == 3 && wanted.element.fields[0].axes.empty()) {
    notes.push_back(
        text("the picture has {} channels, which the buffer holds pixel by pixel", array.shape[2]));
  }
  return convert(std::move(array), wanted.element, wanted.full_scale, wanted.max_bytes);
}

}  // namespace

Array read_value(std::string_view value, const Wanted& wanted, std::vector<std::string>& notes) {
  const auto kind = kind_of(value);
  if (!kind) {
    const std::vector<std::string_view> parts = split(value, ':');
    const bool is_generated = parts[0] == "zeros" || parts[0] == "iota" || parts[0] == "random";
    return is_generated ? generate(parts, wanted) : from_list(value, wanted);
  }
  const bool is_text = kind == FileKind::csv || kind == FileKind::txt;
  // No .npy shrinks by more than 8 to 1 on its way to the kernel's type.
  const std::uint64_t limit = is_text ? max_text_bytes
                              : kind == FileKind::bin
                                  ? wanted.max_bytes
                                  : std::min(max_file_bytes, 8 * wanted.max_bytes + (2 << 20));
  return decode(value, read_file(value, limit), wanted, notes);
}

bool names_a_file(std::string_view value) {
  return kind_of(value).has_value();
}

Array decode(const std::filesystem::path& path, std::string bytes, const Wanted& wanted,
             std::vector<std::string>& notes) {
  const FileKind kind = known_kind_of(path);
  return with_context(path.string(),
                      [&] { return from_file(std::move(bytes), kind, wanted, notes); });
}

void check_encodable(const std::filesystem::path& path, const Layout& element, const Shape& shape) {
  if (known_kind_of(path) == FileKind::png) check_png_shape(element, shape);
}

std::string encode(const std::filesystem::path& path, const Array& array,
                   std::vector<std::string>& notes) {
  check_encodable(path, array.element, array.shape);
  const auto kind = kind_of(path);
  if (kind == FileKind::npy) return write_npy(array);
  if (kind == FileKind::png) return write_png(array, notes);
  if (kind == FileKind::bin) return array.bytes;
  return write_text(array, kind == FileKind::csv ? TextStyle::csv : TextStyle::lines);
}

}  // namespace wavegrid::io
