// What a kernel takes. Enumerations come as their names.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "objects.hpp"

namespace wavegrid::python {
namespace {

std::vector<std::pair<std::uint32_t, std::uint32_t>> axes_of(const Field& field) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> axes;
  for (const Field::Axis& axis : field.axes) axes.emplace_back(axis.count, axis.stride);
  return axes;
}

const char* kind_of(const Resource& resource) {
  if (resource.is_image()) return "image";
  if (resource.is_texel_buffer()) return "texels";
  if (resource.kind == Resource::Kind::sampler) return "sampler";
  return resource.kind == Resource::Kind::buffer ? "buffer" : "values";
}

void bind_layouts(nb::module_& module) {
  nb::class_<Field> field(module, "Field");
  nb::class_<Layout>(module, "Layout")
      .def_ro("name", &Layout::name)
      .def_ro("size", &Layout::size)
      .def_ro("fields", &Layout::fields)
      .def_prop_ro("dense_scalar", [](const Layout& self) -> std::optional<std::string_view> {
        const auto scalar = self.dense_scalar();
        return scalar ? std::optional(name_of(*scalar)) : std::nullopt;
      });
  nb::class_<BufferType>(module, "BufferType")
      .def_ro("header", &BufferType::header)
      .def_ro("element", &BufferType::element)
      .def_ro("raw", &BufferType::raw);
  field.def_ro("name", &Field::name)
      .def_ro("offset", &Field::offset)
      .def_prop_ro("scalar", [](const Field& self) { return name_of(self.scalar); })
      .def_prop_ro("axes", axes_of, "The count and the stride in bytes of each.")
      .def_prop_ro("pointee", [](const Field& self) {
        return self.pointee ? std::optional(*self.pointee) : std::nullopt;
      });
}

void bind_images(nb::module_& module) {
  nb::class_<FormatInfo>(module, "Format")
      .def_ro("name", &FormatInfo::name)
      .def_ro("channels", &FormatInfo::channels)
      .def_prop_ro("stored", [](const FormatInfo& self) { return name_of(self.stored); })
      .def_prop_ro("texel", [](const FormatInfo& self) { return name_of(self.texel); });
  module.def("formats", [] {
    std::vector<FormatInfo> all;
    for (int i = 0; i <= static_cast<int>(Format::rgba32i); ++i)
      all.push_back(info_of(static_cast<Format>(i)));
    return all;
  });
  nb::class_<ImageType>(module, "ImageType")
      .def_ro("dimensions", &ImageType::dimensions)
      .def_ro("layered", &ImageType::layered)
      .def_ro("channels", &ImageType::channels)
      .def_prop_ro("texel", [](const ImageType& self) { return name_of(self.texel); })
      .def_prop_ro("format", [](const ImageType& self) {
        return self.format ? std::optional(info_of(*self.format).name) : std::nullopt;
      });
  nb::class_<Sampler>(module, "Sampler")
      .def(
          "__init__",
          [](Sampler* self, bool linear, int address, bool normalized) {
            new (self) Sampler{linear ? Sampler::Filter::linear : Sampler::Filter::nearest,
                               static_cast<Sampler::Address>(address & 3), normalized};
          },
          nb::arg("linear"), nb::arg("address"), nb::arg("normalized"));
}

}  // namespace

void bind_signature(nb::module_& module) {
  bind_layouts(module);
  bind_images(module);
  nb::class_<Resource>(module, "Resource")
      .def_prop_ro("kind", kind_of)
      .def_ro("written", &Resource::written)
      .def_ro("views", &Resource::views)
      .def_ro("image", &Resource::image)
      .def_prop_ro("is_array", [](const Resource& self) { return self.count.has_value(); });
  nb::class_<Parameter>(module, "Parameter")
      .def_ro("used", &Parameter::used)
      .def_ro("field", &Parameter::field);
  nb::class_<Signature>(module, "Signature")
      .def_ro("parameters", &Signature::parameters)
      .def(
          "find",
          [](const Signature& self, std::string_view name) {
            const Parameter* const found = self.find(name);
            return found != nullptr ? std::optional(*found) : std::nullopt;
          },
          nb::arg("name"))
      .def(
          "resource",
          [](const Signature& self, const Parameter& parameter) {
            return self.resources.at(parameter.resource);
          },
          nb::arg("parameter"))
      .def(
          "short_name",
          [](const Signature& self, const Parameter& parameter) {
            return self.short_name(*self.find(parameter.names.front()));
          },
          nb::arg("parameter"))
      .def("describe", &Signature::describe, nb::arg("parameter"));
}

}  // namespace wavegrid::python
