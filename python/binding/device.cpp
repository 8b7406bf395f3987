// Devices and their queues.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <wavegrid/cuda.hpp>
#include <wavegrid/profile.hpp>

#include "objects.hpp"

namespace wavegrid::python {
namespace {

using namespace nb::literals;

Queue open(const std::string& name, bool robust_buffers, std::uint32_t threads,
           std::optional<std::uint64_t> max_steps) {
  EngineOptions engine{.threads = threads, .interrupted = is_interrupted, .print = print_later};
  engine.max_steps = max_steps.value_or(engine.max_steps);
  return without_gil([&] {
    return Queue{Device::open(name, {.robust_buffers = robust_buffers, .engine = engine})};
  });
}

Queue on_cuda_stream(const Queue& queue, std::uintptr_t handle) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  auto* const stream = reinterpret_cast<CUstream_st*>(handle);
  return without_gil([&] { return Queue{queue.device, cuda::wrap(queue.device, stream)}; });
}

}  // namespace

void bind_device(nb::module_& module) {
  module.def("version", version);
  nb::class_<DeviceInfo>(module, "DeviceInfo", "A device, or a GPU that the engine can run as.")
      .def_ro("id", &DeviceInfo::id, "Such as 'vulkan:0'.")
      .def_prop_ro("name", [](const DeviceInfo& self) { return to_str(self.name); })
      .def_prop_ro("driver", [](const DeviceInfo& self) { return to_str(self.driver); })
      .def_ro("features", &DeviceInfo::features, "By their Vulkan names.")
      .def_prop_ro("is_gpu",
                   [](const DeviceInfo& self) { return self.kind < DeviceInfo::Kind::software; })
      .def_prop_ro(
          "width", [](const DeviceInfo& self) { return self.limits.width; },
          "The lanes of a wave, unless a kernel pins another width.")
      .def_prop_ro("min_width", [](const DeviceInfo& self) { return self.limits.min_width; })
      .def_prop_ro("max_width", [](const DeviceInfo& self) { return self.limits.max_width; })
      .def_prop_ro("max_group_threads",
                   [](const DeviceInfo& self) { return self.limits.max_group_threads; })
      .def("to_json", to_profile_json, "Every limit, as a profile file has them.")
      .def("__repr__", [](const DeviceInfo& self) {
        return to_str("<DeviceInfo " + self.id + ": " + self.name + ">");
      });
  module.def("devices", [] { return without_gil([] { return Device::list().devices; }); });
  module.def("profiles", profiles);

  nb::class_<Queue>(module, "Queue", "A device, and the stream that work goes to.")
      .def_prop_ro("info", [](const Queue& self) { return self.device.info(); })
      .def("on_cuda_stream", on_cuda_stream, "handle"_a)
      .def(
          "wait",
          [](const Queue& self) {
            without_gil([&] { self.stream ? self.stream.wait() : self.device.wait(); });
          },
          "For its stream, or for all if it has none of its own.")
      .def("statistics", [](const Queue& self) {
        const Statistics counts = without_gil([&] { return self.device.statistics(); });
        nb::typed<nb::dict, nb::str, int> named{nb::dict()};
        named["kernels_compiled"] = counts.kernels_compiled;
        named["kernels_cached"] = counts.kernels_cached;
        named["dispatches"] = counts.dispatches;
        named["bytes_allocated"] = counts.bytes_allocated;
        return named;
      });
  module.def("open", open, "name"_a, "robust_buffers"_a, "threads"_a, "max_steps"_a.none());
}

}  // namespace wavegrid::python
