#include <algorithm>
#include <cstring>

#include "io/formats.hpp"
#include "io/python_literal.hpp"
#include "support/arithmetic.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::io {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t max_axes = 64;  // NumPy's own limit
constexpr std::size_t max_header_bytes = 1 << 20;
// Every member of a nested struct inherits its name and its axes, so both multiply.
constexpr std::size_t max_name_bytes = 1024;

void check_axes(std::size_t count) {
  if (count > max_axes) fail("the .npy header gives {} axes, and the limit is {}", count, max_axes);
}

Shape shape_of(const Literal& literal) {
  Shape shape;
  for (const Literal& item :
       literal.kind == Literal::Kind::word ? std::vector{literal} : literal.items) {
    std::string_view digits = item.text;
    if (digits.ends_with('L')) digits.remove_suffix(1);  // Python 2
    const auto size = parse_unsigned(digits);
    if (!size) fail("the .npy header gives {} as a size", quote(item.text));
    shape.push_back(*size);
  }
  check_axes(shape.size());
  return shape;
}

/// A dtype: its fields, and for each whether it is big-endian.
struct Dtype {
  Layout layout;
  std::vector<bool> swapped;

  void add_scalar(const std::string& code) {
    const std::size_t start = code.find_first_not_of("<>|=");
    const char kind = start == std::string::npos ? ' ' : code[start];
    const std::uint64_t size = kind == ' ' ? 0 : parse_unsigned(code.substr(start + 1)).value_or(0);
    const bool is_integer = (kind == 'i' || kind == 'u' || kind == 'b') &&
                            (size == 1 || size == 2 || size == 4 || size == 8);
    if (is_integer || (kind == 'f' && (size == 2 || size == 4 || size == 8))) {
      layout = Layout::of(is_integer ? integer_type(size, kind == 'i') : float_type(size));
      swapped = {code.starts_with('>')};
    } else if (kind == 'V' || kind == 'S' || kind == 'U') {  // padding, or a field of text
      layout.size = saturating_multiply(size, kind == 'U' ? 4 : 1);
    } else {
      fail("the dtype {} is not supported; save integers, bools or floats of up to 64 bits",
           quote(code));
    }
  }

  void add_member(const Literal& member) {
    if (member.items.size() < 2) fail("the .npy header has a field with no type");
    const Literal& name =
        member.items[0].items.empty() ? member.items[0] : member.items[0].items.back();
    Dtype part(member.items[1]);
    Shape repeats = member.items.size() > 2 ? shape_of(member.items[2]) : Shape{};
    if (product(repeats) == 0) return;
    std::uint64_t stride = part.layout.size;
    for (; !repeats.empty(); repeats.pop_back()) {
      if (saturating_multiply(stride, repeats.back()) > max_uint32 || repeats.back() > max_uint32) {
        fail("the .npy header gives the field {} a size of over 4 GiB", quote(name.text));
      }
      for (Field& field : part.layout.fields) {
        field.axes.insert(field.axes.begin(), {static_cast<std::uint32_t>(repeats.back()),
                                               static_cast<std::uint32_t>(stride)});
        check_axes(field.axes.size());
      }
      stride *= repeats.back();
    }
    for (Field& field : part.layout.fields) {
      field.name = field.name.empty() ? name.text : name.text + "." + field.name;
      if (field.name.empty()) fail("the .npy header has a field with no name");
      if (field.name.size() > max_name_bytes) {
        fail("the .npy header has a field whose name is over {} bytes long", max_name_bytes);
      }
      field.offset = saturating_add(field.offset, layout.size);
      layout.fields.push_back(field);
    }
    swapped.insert(swapped.end(), part.swapped.begin(), part.swapped.end());
    layout.size = saturating_add(layout.size, stride);
    layout.name = "struct";
  }

  explicit Dtype(const Literal& description) {
    if (description.kind != Literal::Kind::sequence) add_scalar(description.text);
    for (const Literal& member : description.items) add_member(member);
  }
};

void make_little_endian(Array& array, const std::vector<bool>& swapped) {
  if (array.count() == 0 || std::ranges::count(swapped, true) == 0) return;
  for (const Slot& slot : slots_of(array.element)) {
    if (!swapped[static_cast<std::size_t>(slot.field - array.element.fields.data())]) continue;
    for (std::uint64_t i = 0; i < array.count(); ++i) {
      std::ranges::reverse(
          array.data().subspan(i * array.element.size + slot.offset, size_of(slot.scalar)));
    }
  }
}

void from_fortran_order(Array& array) {
  const std::uint64_t size = array.element.size;
  std::string ordered(array.bytes.size(), '\0');
  for (std::uint64_t index = 0; index < array.count(); ++index) {
    std::uint64_t rest = index;
    std::uint64_t source = 0;
    for (auto axis = array.shape.rbegin(); axis != array.shape.rend(); ++axis) {
      source = source * *axis + rest % *axis;
      rest /= *axis;
    }
    std::memcpy(&ordered[index * size], &array.bytes[source * size], size);
  }
  array.bytes = std::move(ordered);
}

std::string code_of(ScalarType type) {
  return text("'{}{}{}'", size_of(type) == 1 ? '|' : '<',
              is_float(type)            ? 'f'
              : is_signed_integer(type) ? 'i'
                                        : 'u',
              size_of(type));
}

Shape axes_of(const Field& field) {
  Shape shape;
  for (const Field::Axis& axis : field.axes) shape.push_back(axis.count);
  return shape;
}

}  // namespace

Array read_npy(std::string bytes) {
  if (!bytes.starts_with(magic)) {
    fail("this is not a .npy file: it does not start as one{}",
         bytes.starts_with("PK") ? ". It looks like an .npz archive; save one array with numpy.save"
                                 : "");
  }
  if (bytes.size() < 12) fail("the .npy file is cut off in its header");
  const int version = static_cast<unsigned char>(bytes[6]);
  if (version < 1 || version > 3)
    fail("the .npy file is of version {}, and versions 1 to 3 are known", version);
  const std::size_t header_start = version == 1 ? 10 : 12;
  std::uint32_t header_size = 0;
  std::memcpy(&header_size, &bytes[8], header_start - 8);
  if (header_size > bytes.size() - header_start || header_size > max_header_bytes) {
    fail(
        "the .npy file has {} bytes, and says that its header alone has {}; it is damaged or cut "
        "off",
        bytes.size(), header_size);
  }
  const Literal header = parse_literal(std::string_view(bytes).substr(header_start, header_size));
  const Dtype dtype(header.at("descr"));
  if (dtype.layout.fields.empty()) fail("the .npy file's dtype holds no numbers");
  const Shape shape = shape_of(header.at("shape"));

  bytes.erase(0, header_start + header_size);
  if (saturating_multiply(product(shape), dtype.layout.size) != bytes.size()) {
    fail(
        "the .npy header promises a shape of {} in {}-byte elements, but {} bytes of data follow "
        "it; the file is damaged or cut off, so save it again",
        to_string(shape), dtype.layout.size, bytes.size());
  }
  Array array{dtype.layout, shape, std::move(bytes)};
  make_little_endian(array, dtype.swapped);
  if (header.at("fortran_order").text == "True") from_fortran_order(array);
  return array;
}

std::string write_npy(const Array& array) {
  const Layout& element = array.element;
  Shape shape = array.shape;
  std::string dtype = code_of(element.fields.front().scalar);
  if (element.is_struct()) {
    std::vector<std::string> members;
    for (const Field& field : element.fields) {
      std::string name = field.name;
      std::ranges::replace_if(
          name, [](char c) { return c < ' ' || c > '~' || c == '\'' || c == '\\'; }, '_');
      members.push_back(text("('{}', {}{})", name, code_of(field.scalar),
                             field.axes.empty() ? "" : ", " + to_string(axes_of(field))));
    }
    dtype = "[" + join(members) + "]";
  } else if (element.scalar_count() > 1) {
    for (const std::uint64_t size : axes_of(element.fields.front())) shape.push_back(size);
  }
  if (shape.size() > max_axes) {
    fail("the data has {} axes, and a .npy holds {}; save a .bin", shape.size(), max_axes);
  }

  std::string header =
      text("{{'descr': {}, 'fortran_order': False, 'shape': {}, }}", dtype, to_string(shape));
  const bool is_long = header.size() > 60000;
  const std::size_t header_start = is_long ? 12 : 10;
  header.resize(round_up(header_start + header.size() + 1, 64) - header_start - 1, ' ');
  header += '\n';
  std::string file = text("{}{}{}", magic, is_long ? '\2' : '\1', '\0');
  for (std::size_t i = 0; i < header_start - 8; ++i)
    file += static_cast<char>(header.size() >> (8 * i));
  file += header;

  const std::vector<Slot> slots = slots_of(element);  // written with no padding between them
  if (element.dense_scalar() && std::ranges::is_sorted(slots, {}, &Slot::offset))
    return file + array.bytes;
  for (std::uint64_t i = 0; i < array.count(); ++i) {
    for (const Slot& slot : slots)
      file.append(array.bytes, i * element.size + slot.offset, size_of(slot.scalar));
  }
  return file;
}

}  // namespace wavegrid::io
