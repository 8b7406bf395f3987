#include "parts.hpp"

NB_MODULE(_core, module) {
  using namespace wavegrid::python;
  module.doc() = "wavegrid's C++ API. It is private: programs use the package around it.";
  // Devices stay open until the process ends, on purpose.
  nb::set_leak_warnings(false);
  bind_calls(module);
  bind_signature(module);
  bind_device(module);
  bind_memory(module);
  bind_dlpack(module);
  bind_kernel(module);
  bind_algorithms(module);
  bind_analysis(module);
}
