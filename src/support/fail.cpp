#define FMT_HEADER_ONLY
#include "support/fail.hpp"

// Only this file needs more of fmt than declarations, so it compiles fmt in and nothing links to
// it.
#include <fmt/format.h>

namespace wavegrid {

std::string vtext(fmt::string_view format, fmt::format_args arguments) {
  return fmt::vformat(format, arguments);
}

void vfail(Error::Kind kind, fmt::string_view format, fmt::format_args arguments) {
  const char* prefix = kind == Error::Kind::internal ? "bug in wavegrid, please report it: " : "";
  throw Error(kind, prefix + vtext(format, arguments));
}

}  // namespace wavegrid
