// Sources, and kernels on a device.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "objects.hpp"

namespace wavegrid::python {
namespace {

using namespace nb::literals;
using Path = std::filesystem::path;

/// A constant of None is the wave width.
void make_program(Program* self, const nb::bytes& code, const Path& path, int language,
                  const std::string& entry,
                  const std::vector<std::pair<std::string, std::string>>& defines,
                  const std::vector<Path>& include_paths, const nb::dict& constants,
                  nb::handle group_size, std::uint32_t width, std::uint32_t max_group_threads,
                  bool tuned) {
  KernelOptions options{.entry = entry,
                        .include_paths = include_paths,
                        .group_size = to_group_size(group_size),
                        .width = width,
                        .max_group_threads = max_group_threads,
                        .tuned = tuned};
  for (const auto& [name, value] : defines) options.defines.push_back({name, value});
  for (const auto [key, value] : constants) {
    const auto name = nb::cast<std::string>(key);
    options.constants.push_back(value.is_none() ? ConstantValue(name, WaveWidth{})
                                                : ConstantValue(name, to_number(value)));
  }
  new (self) Program{{static_cast<Language>(language & 3), {code.c_str(), code.size()}, path},
                     std::move(options)};
}

std::pair<nb::bytes, int> read_source(const Path& path) {
  const Source source = without_gil([&] { return Source::file(path); });
  return {nb::bytes(source.code.data(), source.code.size()), static_cast<int>(source.language)};
}

/// The arguments' objects outlive the call, so their copies here are never the last.
void launch(const Kernel& kernel, const Queue& queue, nb::handle grid, nb::handle group_size,
            const nb::dict& values) {
  const Arguments arguments = to_arguments(values);
  const LaunchOptions options{.group_size = to_group_size(group_size), .stream = queue.stream};
  if (nb::isinstance<PyBuffer>(grid)) {
    const IndirectGroups counts(Buffer<std::uint32_t>(nb::cast<const PyBuffer&>(grid).value));
    without_gil([&] { kernel(counts, arguments, options); });
  } else {
    const Grid counts = to_grid(grid);
    without_gil([&] { kernel(counts, arguments, options); });
  }
}

}  // namespace

void bind_kernel(nb::module_& module) {
  module.def("read_source", read_source, "path"_a, "The code and its language.");
  nb::class_<Program>(module, "Program")
      .def("__init__", make_program, "code"_a, "path"_a, "language"_a, "entry"_a, "defines"_a,
           "include_paths"_a, "constants"_a, "group_size"_a.none(), "width"_a,
           "max_group_threads"_a, "tuned"_a)
      .def(
          "compile",
          [](const Program& self) {
            return to_str(
                without_gil([&] { return compile_to_spirv(self.source, self.options).warnings; }));
          },
          "With no device. It returns the compiler's warnings.");
  nb::class_<Kernel>(module, "Kernel")
      .def(
          "__init__",
          [](Kernel* self, const Queue& queue, const Program& program) {
            new (self) Kernel(
                without_gil([&] { return queue.device.load(program.source, program.options); }));
          },
          "queue"_a, "program"_a)
      .def_prop_ro("signature", &Kernel::signature)
      .def("launch", launch, "queue"_a, "grid"_a, "group_size"_a.none(), "arguments"_a,
           "A buffer as the grid holds the counts of groups.");
}

}  // namespace wavegrid::python
