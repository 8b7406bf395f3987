// Python's values as the library's.
#include <wavegrid/error.hpp>

#include "objects.hpp"

namespace wavegrid::python {
namespace {

[[noreturn]] void refuse(const std::string& message) {
  throw Error(Error::Kind::input, message);
}

Number integer(nb::handle value) {
  int overflow = 0;
  const long long small = PyLong_AsLongLongAndOverflow(value.ptr(), &overflow);
  if (overflow == 0) return small;
  const unsigned long long large = PyLong_AsUnsignedLongLong(value.ptr());
  if (PyErr_Occurred() == nullptr) return large;
  PyErr_Clear();
  // Only a float can hold it. The kernel's type decides whether that will do.
  const double rounded = PyLong_AsDouble(value.ptr());
  if (PyErr_Occurred() == nullptr) return rounded;
  PyErr_Clear();
  refuse("the integer is too large for any type");
}

Descriptor to_descriptor(nb::handle value) {
  if (nb::isinstance<PyBuffer>(value)) return nb::cast<const PyBuffer&>(value).value;
  if (nb::isinstance<PyImage>(value)) return nb::cast<const PyImage&>(value).value;
  if (nb::isinstance<Sampler>(value)) return nb::cast<Sampler>(value);
  const auto [first, second] = std::pair<nb::object, nb::object>(value[0], value[1]);
  if (nb::isinstance<PyImage>(first))
    return ImageSampler{nb::cast<const PyImage&>(first).value, nb::cast<Sampler>(second)};
  return TexelBuffer{nb::cast<const PyBuffer&>(first).value, to_format(nb::str(second).c_str())};
}

/// A list holds numbers or descriptors. A pair is an image and a sampler, or a buffer and a format.
Argument to_argument(std::string name, nb::handle value) {
  if (PyLong_Check(value.ptr()) || PyFloat_Check(value.ptr()))
    return {std::move(name), to_number(value)};
  Argument argument(std::move(name), 0);
  if (!nb::isinstance<nb::list>(value)) {
    std::visit([&](auto&& part) { argument.value = std::forward<decltype(part)>(part); },
               to_descriptor(value));
  } else if (nb::len(value) != 0 && PyNumber_Check(nb::object(value[0]).ptr()) != 0) {
    auto& numbers = argument.value.emplace<Argument::Numbers>();
    for (const nb::handle item : value) numbers.push_back(to_number(item));
  } else {
    auto& elements = argument.value.emplace<Argument::Descriptors>();
    for (const nb::handle item : value) elements.push_back(to_descriptor(item));
  }
  return argument;
}

}  // namespace

Number to_number(nb::handle value) {
  if (PyLong_Check(value.ptr())) return integer(value);
  if (PyIndex_Check(value.ptr()) != 0) {
    const nb::object index = nb::steal(PyNumber_Index(value.ptr()));
    if (!index.is_valid()) throw nb::python_error();
    return integer(index);
  }
  const double number = PyFloat_AsDouble(value.ptr());
  if (PyErr_Occurred() != nullptr) throw nb::python_error();
  return number;
}

Extent to_extent(nb::handle counts) {
  const auto axes = nb::cast<nb::tuple>(counts);
  if (axes.empty() || axes.size() > 3) refuse("a size has one to three axes");
  Extent extent;
  for (std::size_t axis = 0; axis < axes.size(); ++axis)
    extent[axis] = nb::cast<std::uint32_t>(axes[axis]);
  return extent;
}

Grid to_grid(nb::handle grid) {
  static const nb::handle counts_name = PyUnicode_InternFromString("counts");
  static const nb::handle unit_name = PyUnicode_InternFromString("in_threads");
  const nb::object counts = grid.attr(counts_name);
  if (nb::cast<bool>(grid.attr(unit_name))) return Threads(to_extent(counts));
  Groups groups(to_extent(counts));
  groups.rank = static_cast<std::uint32_t>(nb::len(counts));
  return groups;
}

GroupSize to_group_size(nb::handle counts_or_none) {
  return counts_or_none.is_none() ? GroupSize() : GroupSize(to_extent(counts_or_none));
}

Arguments to_arguments(const nb::dict& values) {
  Arguments arguments;
  arguments.reserve(values.size());
  for (const auto [key, value] : values) {
    const char* const name = nb::cast<nb::str>(key).c_str();
    try {
      arguments.push_back(to_argument(name, value));
    } catch (const Error& error) {
      refuse(std::string("argument `") + name + "`: " + error.what());
    }
  }
  return arguments;
}

ScalarType scalar_named(std::string_view name) {
  for (int i = 0; i <= static_cast<int>(ScalarType::float64); ++i) {
    if (name_of(static_cast<ScalarType>(i)) == name) return static_cast<ScalarType>(i);
  }
  refuse("a GPU has no numbers of the type " + std::string(name));
}

Format to_format(std::string_view name) {
  if (const auto format = format_named(name)) return *format;
  refuse("there is no image format " + std::string(name));
}

}  // namespace wavegrid::python
