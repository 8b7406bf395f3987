#pragma once

#include <memory>

#include "backend/cuda/context.hpp"

namespace wavegrid::cuda {

std::unique_ptr<backend::Program> build_program(std::shared_ptr<Context> context,
                                                const backend::ProgramDescription& description);

}  // namespace wavegrid::cuda
