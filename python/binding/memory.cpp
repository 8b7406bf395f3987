// Buffers and images, and copies between them and the host.
#include <nanobind/stl/string_view.h>

#include "objects.hpp"

namespace wavegrid::python {
namespace {

using namespace nb::literals;

/// The bytes of a C-contiguous object with the buffer protocol.
class HostBytes {
 public:
  HostBytes(nb::handle object, bool writable) {
    if (PyObject_GetBuffer(object.ptr(), &view_, writable ? PyBUF_WRITABLE : PyBUF_SIMPLE) != 0)
      throw nb::python_error();
  }
  HostBytes(const HostBytes&) = delete;
  HostBytes& operator=(const HostBytes&) = delete;
  ~HostBytes() { PyBuffer_Release(&view_); }

  std::span<std::byte> bytes() const {
    return {static_cast<std::byte*>(view_.buf), static_cast<std::size_t>(view_.len)};
  }

 private:
  Py_buffer view_{};
};

template <class T>
void bind_transfers(nb::class_<Held<T>>& type) {
  type.def(
          "upload",
          [](const Held<T>& self, const Queue& queue, const nb::object& source) {
            const HostBytes host(source, false);
            queue.run([&] { self.value.upload_bytes(host.bytes()); });
          },
          "queue"_a, "source"_a)
      .def(
          "download",
          [](const Held<T>& self, const Queue& queue, const nb::object& target) {
            const HostBytes host(target, true);
            queue.run([&] { self.value.download_bytes(host.bytes()); });
          },
          "queue"_a, "target"_a);
}

PyImage allocate_image(const Queue& queue, std::string_view format_name, const nb::tuple& counts,
                       bool layered) {
  const Format format = to_format(format_name);
  const Extent size = to_extent(counts);
  const std::size_t dimensions = counts.size() - (layered ? 1 : 0);
  const Device& device = queue.device;
  return PyImage(queue.run([&] {
    if (dimensions == 3) return device.allocate_image_3d(format, size);
    if (dimensions == 2) {
      return layered ? device.allocate_layered_image_2d(format, size)
                     : device.allocate_image_2d(format, size);
    }
    return layered ? device.allocate_layered_image_1d(format, size)
                   : device.allocate_image_1d(format, size);
  }));
}

}  // namespace

void bind_memory(nb::module_& module) {
  nb::class_<ElementType>(module, "Element")
      .def_static(
          "number",
          [](std::string_view name) {
            const ScalarType scalar = scalar_named(name);
            return ElementType{size_of(scalar), scalar};
          },
          "name"_a)
      .def_static(
          "record", [](std::size_t size) { return ElementType{size}; }, "size"_a)
      .def_static("raw", ElementType::of<std::byte>);

  nb::class_<PyBuffer> buffer(module, "Buffer");
  bind_transfers(buffer);
  buffer
      .def(
          "fill",
          [](const PyBuffer& self, const Queue& queue, const nb::bytes& element) {
            const auto bytes = std::as_bytes(std::span(element.c_str(), element.size()));
            queue.run([&] { self.value.fill_bytes(bytes); });
          },
          "queue"_a, "element"_a)
      .def(
          "copy_from",
          [](const PyBuffer& self, const Queue& queue, const PyBuffer& source) {
            queue.run([&] { self.value.copy_from(source.value); });
          },
          "queue"_a, "source"_a)
      .def(
          "slice",
          [](const PyBuffer& self, std::size_t first, std::size_t count) {
            return PyBuffer(self.value.slice(first, count));
          },
          "first"_a, "count"_a)
      .def(
          "view",
          [](const PyBuffer& self, const ElementType& type) {
            return PyBuffer(self.value.as(type));
          },
          "element"_a);
  module.def(
      "allocate",
      [](const Queue& queue, const ElementType& type, std::size_t count, bool zeroed) {
        return PyBuffer(queue.run([&] { return queue.device.allocate(type, count, {zeroed}); }));
      },
      "queue"_a, "element"_a, "count"_a, "zeroed"_a);

  nb::class_<PyImage> image(module, "Image");
  bind_transfers(image);
  module.def("allocate_image", allocate_image, "queue"_a, "format"_a, "size"_a, "layered"_a);
}

}  // namespace wavegrid::python
