#pragma once

#include <numeric>
#include <random>

#include <wavegrid/wavegrid.hpp>

#include "common.hpp"
#include "support/environment.hpp"

namespace wavegrid::test {

/// The default device. With WAVEGRID_TEST_MINIMAL set, it acts as one with Vulkan 1.1 and no
/// extensions. WAVEGRID_TEST_ENGINE lists `hostile`, `avx2` or `baseline` for the engine.
Device open_device();

inline const Device& device() {
  static const Device shared = open_device();
  return shared;
}

inline bool is_engine() {
  return device().info().kind == DeviceInfo::Kind::engine;
}

inline bool is_cuda() {
  return device().info().id.starts_with("cuda");
}

inline const Limits& limits() {
  return device().info().limits;
}

inline Kernel slang(const std::string& code, const KernelOptions& options = {}) {
  return device().load(Source::slang(code), options);
}

inline Kernel glsl(const std::string& code, const KernelOptions& options = {}) {
  return device().load(Source::glsl("#version 450\n" + code), options);
}

inline Buffer<std::uint32_t> zeros(std::size_t count) {
  return device().allocate<std::uint32_t>(count);
}

inline Words iota(std::size_t count) {
  Words words(count);
  std::iota(words.begin(), words.end(), 0);
  return words;
}

/// From 0 to `range` - 1. The same arguments give the same words.
inline Words random_words(std::size_t count, std::uint64_t range) {
  std::mt19937_64 random(count + range);
  Words words(count);
  for (std::uint32_t& word : words) word = static_cast<std::uint32_t>(random() % range);
  return words;
}

#define SKIP_WITHOUT_IMAGES() \
  if (is_cuda()) GTEST_SKIP() << "CUDA has no images"

/// Where the device lacks `feature`, checks that `code` is refused by that name and ends the test.
#define LOAD_OR_EXPECT_MISSING(kernel, feature, load) \
  if (!device().info().has(feature)) {                \
    EXPECT_REFUSED(load, feature);                    \
    return;                                           \
  }                                                   \
  const Kernel kernel = load

}  // namespace wavegrid::test
