#include "geometry/profile.hpp"

#include <wavegrid/profile.hpp>

#include "target.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace wavegrid;
  fuzz::accepts([&] {
    const DeviceInfo profile = geometry::parse_profile(std::string(data, data + size));
    const std::string saved = to_profile_json(profile);
    const DeviceInfo again =
        fuzz::must("a saved profile", [&] { return geometry::parse_profile(saved); });
    fuzz::require(again.limits == profile.limits && to_profile_json(again) == saved,
                  "a saved profile reads back");
  });
  return 0;
}
