// A kernel as source for programs that do not use wavegrid. Neither function needs a device.
#pragma once

#include <string>

#include <wavegrid/export.hpp>
#include <wavegrid/grid.hpp>
#include <wavegrid/source.hpp>

namespace wavegrid {

struct PortedKernel {
  /// Self-contained. A comment at its top gives the order of the parameters and the dispatch call.
  std::string code;
  std::string entry;  ///< The kernel's name in `code`.
  std::string warnings;
};

/// CUDA C++ from Slang or HLSL. For `Grid::Unit::threads` the kernel takes the grid's size too.
WAVEGRID_API PortedKernel compile_to_cuda(const Source& source, const KernelOptions& options = {},
                                          Grid::Unit unit = Grid::Unit::groups);

/// Metal Shading Language from Slang or HLSL, for either of Metal's dispatch calls.
WAVEGRID_API PortedKernel compile_to_metal(const Source& source, const KernelOptions& options = {});

}  // namespace wavegrid
