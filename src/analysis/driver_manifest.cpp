#include <wavegrid/check_program.hpp>

#include "support/environment.hpp"
#include "support/fail.hpp"

namespace wavegrid {

std::filesystem::path driver_manifest() {
  if (auto manifest = bundled_file("wavegrid_icd.json")) return *std::move(manifest);
  fail_device(
      "wavegrid's Vulkan driver is missing: there is no wavegrid/wavegrid_icd.json beside its "
      "library; build the target wavegrid_driver, or install wavegrid again");
}

}  // namespace wavegrid
