#pragma once

#include "spirv/module.hpp"

namespace wavegrid::port::cuda {

/// The same kernel as one function, with its variables made values where they can be, and without
/// the branches that its constants rule out. With `keeps_edges`, the constants that tell the
/// `wavegrid` module of a ragged edge stay open.
spirv::Module simplified(spirv::Module module, bool keeps_edges);

}  // namespace wavegrid::port::cuda
