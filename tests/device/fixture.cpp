#include "device/fixture.hpp"

#include <hwy/targets.h>

#include "backend/cuda/cuda_backend.hpp"
#include "runtime/state.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::test {

namespace {

class CudaOrSkip final : public testing::Environment {
  void SetUp() override {
    if (environment("WAVEGRID_DEVICE") == "cuda" && !cuda::has_gpu())
      GTEST_SKIP() << "it needs a CUDA GPU";
  }
};
// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
const testing::Environment* const cuda_or_skip = testing::AddGlobalTestEnvironment(new CudaOrSkip);

}  // namespace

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
  // Many tests are in GLSL, and are as good a trial of the translation.
  if (environment("WAVEGRID_DEVICE") == "cuda")
    return detail::Access::make_device(cuda::open(std::nullopt, options, cuda::Languages::all));
  return Device::open({}, options);
}

}  // namespace wavegrid::test
