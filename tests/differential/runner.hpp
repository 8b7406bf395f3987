#pragma once

#include <wavegrid/wavegrid.hpp>

#include "differential/generator.hpp"

namespace wavegrid::differential {

using Words = std::vector<std::uint32_t>;

/// After spirv-opt -O. glslang keeps every variable in memory; this inlines and brings in phis.
Words optimised(const std::string& code);

/// Launches `source`, which is a form of the kernel's code. Gives `dst`, and then `totals`.
Words run(const Device& device, const RandomKernel& kernel, const Source& source);

/// The code, under the command that runs it.
std::string listing(const RandomKernel& kernel);

}  // namespace wavegrid::differential
