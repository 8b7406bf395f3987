#pragma once

#include <memory>

#include "backend/cpu/context.hpp"
#include "runtime/backend.hpp"

namespace wavegrid::cpu {

std::unique_ptr<backend::Program> build_program(std::shared_ptr<Context> context,
                                                const backend::ProgramDescription& description);

}  // namespace wavegrid::cpu
