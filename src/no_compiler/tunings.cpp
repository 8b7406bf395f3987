#include "runtime/tunings.hpp"

#include "support/fail.hpp"

namespace wavegrid {

std::optional<detail::Winner> detail::recall(const TuningKey& /*key*/) {
  fail(
      "this program links wavegrid::vulkan, which does not read tunings. Give the winner's group "
      "size, width and constants as options, or link wavegrid::wavegrid");
}

}  // namespace wavegrid
