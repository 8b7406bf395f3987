// Random kernels must give the same words on the engine as on Vulkan and on CUDA.
//
// WAVEGRID_TEST_SEED is the first seed, and WAVEGRID_TEST_KERNELS says how many to try.
#include <gtest/gtest.h>

#include "backend/cuda/cuda_backend.hpp"
#include "differential/runner.hpp"
#include "runtime/state.hpp"
#include "support/environment.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::differential {
namespace {

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
  const auto given = environment(name);
  if (!given) return otherwise;
  const auto number = parse_unsigned(*given);
  if (!number) fail("{} must be a whole number, not {}", name, quote(*given));
  return *number;
}

/// Nothing if they are equal.
std::string difference(const Words& reference, const Words& ours) {
  std::size_t count = 0;
  std::string first;
  for (std::size_t i = 0; i < reference.size(); ++i) {
    if (reference[i] == ours[i] || count++ != 0) continue;
    first = text("word {} is {} on the device and {} on the engine", i, reference[i], ours[i]);
  }
  return count == 0 ? "" : text("{} of {} words differ; {}", count, reference.size(), first);
}

/// What went wrong, if anything.
std::string compare(const Device& device, const Device& ours, const RandomKernel& kernel) try {
  for (const bool optimise : {false, true}) {
    const Source source =
        optimise ? Source::spirv(optimised(kernel.code)) : Source::glsl(kernel.code);
    const std::string fault = difference(run(device, kernel, source), run(ours, kernel, source));
    if (!fault.empty()) return optimise ? "after spirv-opt -O, " + fault : fault;
  }
  return "";
} catch (const Error& error) {
  return error.what();
}

void compare_with_the_engine(const Device& device) {
  const DeviceInfo& reference = device.info();
  const Device ours = Device::open(text("cpu:{}", reference.limits.width));
  const std::uint64_t first = setting("WAVEGRID_TEST_SEED", 0);
  const std::uint64_t count = setting("WAVEGRID_TEST_KERNELS", 8);
  ASSERT_GT(count, 0U);
  for (std::uint64_t seed = first; seed - first < count; ++seed) {
    const RandomKernel kernel = generate(seed, reference);
    const std::string fault = compare(device, ours, kernel);
    if (fault.empty()) continue;
    ADD_FAILURE() << text("seed {} at width {} on {}: {}\n{}", seed, reference.limits.width,
                          reference.name, fault, listing(kernel));
  }
}

TEST(RandomKernels, TheEngineAgreesWithVulkan) {
  compare_with_the_engine(Device::open("vulkan"));
}

TEST(RandomKernelsOnCuda, AgreeWithTheEngine) {
  if (!cuda::has_gpu()) GTEST_SKIP() << "it needs a CUDA GPU";
  compare_with_the_engine(
      detail::Access::make_device(cuda::open(std::nullopt, {}, cuda::Languages::all)));
}

}  // namespace
}  // namespace wavegrid::differential
