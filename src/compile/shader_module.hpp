#pragma once

#include <span>

#include "support/embedded.hpp"

namespace wavegrid::compile {

/// The source of the built-in Slang modules. The build generates this from shaders/.
std::span<const EmbeddedFile> shader_module_files();

}  // namespace wavegrid::compile
