#pragma once

#include <string_view>

namespace wavegrid {

/// A file that cmake/Embed.cmake has compiled in.
struct EmbeddedFile {
  std::string_view name;
  std::string_view contents;
};

}  // namespace wavegrid
