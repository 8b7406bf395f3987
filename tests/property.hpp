#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace wavegrid::test {

/// Checks a RapidCheck property with a fixed seed, so that a failure repeats.
template <class Property>
void expect_property(int cases, const Property& property) {
  rc::detail::TestParams parameters;
  parameters.seed = 20240607;
  parameters.maxSuccess = cases;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, parameters);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << report.str();
}

/// From `least` to `most`, both included, however early the case.
inline std::uint32_t draw(std::uint32_t least, std::uint32_t most) {
  return static_cast<std::uint32_t>(
      *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::uint64_t>(least, most + 1ULL)));
}

}  // namespace wavegrid::test
