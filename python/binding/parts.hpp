// Each file of the module adds its classes and functions, in this order.
#pragma once

#include <nanobind/nanobind.h>

namespace wavegrid::python {

namespace nb = nanobind;

void bind_calls(nb::module_& module);
void bind_signature(nb::module_& module);
void bind_device(nb::module_& module);
void bind_memory(nb::module_& module);
void bind_dlpack(nb::module_& module);
void bind_kernel(nb::module_& module);
void bind_algorithms(nb::module_& module);
void bind_analysis(nb::module_& module);

}  // namespace wavegrid::python
