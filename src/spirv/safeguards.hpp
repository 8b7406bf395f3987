// What SPIRV-Tools' validator does not survive, and what it does not notice. `validate` runs both.
#pragma once

#include "spirv/module.hpp"

namespace wavegrid::spirv {

/// Throws for types and chains of pointers that would take a recursive walk too long or too deep.
/// The module need not be valid.
void check_nesting(const Module& module);

/// Throws for a fault that the validator lets through. The module must have passed it.
void check_overlooked_rules(const Module& module);

}  // namespace wavegrid::spirv
