#pragma once

#include <wavegrid/check.hpp>

namespace wavegrid::analysis {

/// Throws for those that mean nothing to a program or one of its dispatches.
void refuse_options_of_kernels(const CheckOptions& options);

}  // namespace wavegrid::analysis
