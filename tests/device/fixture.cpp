#include "device/fixture.hpp"

#include <hwy/targets.h>

#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::test {

Device open_device() {
  DeviceOptions options;
  if (environment("WAVEGRID_TEST_MINIMAL")) {
    options = {.max_vulkan_minor = 1, .hidden_extensions = {"*"}};
  }
  const std::string words = environment("WAVEGRID_TEST_ENGINE").value_or("");
  for (const std::string_view word : split(words, ',')) {
    // A better instruction set has a lower bit.
    if (word == "avx2") {
      hwy::DisableTargets(HWY_AVX2 - 1);
    } else if (word == "baseline") {
      hwy::DisableTargets(HWY_STATIC_TARGET - 1);
    } else if (word == "hostile") {
      options.engine.schedule = Schedule::hostile;
    } else if (!word.empty()) {
      fail("WAVEGRID_TEST_ENGINE has the unknown word {}", quote(word));
    }
  }
  return Device::open({}, options);
}

}  // namespace wavegrid::test
