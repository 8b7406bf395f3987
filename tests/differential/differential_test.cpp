// Random kernels must give the same words on the default Vulkan device and on the engine.
//
// WAVEGRID_TEST_SEED is the first seed, and WAVEGRID_TEST_KERNELS says how many to try.
#include <gtest/gtest.h>

#include "differential/runner.hpp"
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
    first = text("word {} is {} on Vulkan and {} on the engine", i, reference[i], ours[i]);
  }
  return count == 0 ? "" : text("{} of {} words differ; {}", count, reference.size(), first);
}

/// What went wrong, if anything.
std::string compare(const Device& vulkan, const Device& ours, const RandomKernel& kernel) try {
  for (const bool optimise : {false, true}) {
    const Source source =
        optimise ? Source::spirv(optimised(kernel.code)) : Source::glsl(kernel.code);
    const std::string fault = difference(run(vulkan, kernel, source), run(ours, kernel, source));
    if (!fault.empty()) return optimise ? "after spirv-opt -O, " + fault : fault;
  }
  return "";
} catch (const Error& error) {
  return error.what();
}

TEST(RandomKernels, TheEngineAgreesWithVulkan) {
  const Device vulkan = Device::open("vulkan");
  const DeviceInfo& reference = vulkan.info();
  const Device ours = Device::open(text("cpu:{}", reference.limits.width));
  const std::uint64_t first = setting("WAVEGRID_TEST_SEED", 0);
  const std::uint64_t count = setting("WAVEGRID_TEST_KERNELS", 8);
  ASSERT_GT(count, 0U);
  for (std::uint64_t seed = first; seed - first < count; ++seed) {
    const RandomKernel kernel = generate(seed, reference);
    const std::string fault = compare(vulkan, ours, kernel);
    if (fault.empty()) continue;
    ADD_FAILURE() << text("seed {} at width {} on {}: {}\n{}", seed, reference.limits.width,
                          reference.name, fault, listing(kernel));
  }
}

}  // namespace
}  // namespace wavegrid::differential
