#include <wavegrid/number.hpp>

#include <cmath>

#include "common.hpp"

namespace wavegrid::test {
namespace {

using enum ScalarType;

/// The text of a number after a trip through `type`, or "no".
std::string stored(std::string_view text, ScalarType type) {
  std::array<std::byte, 8> bytes{};
  const auto number = Number::parse(text);
  return number && number->store(type, bytes.data())
             ? Number::load(type, bytes.data()).to_string(type)
             : "no";
}

TEST(Number, IntegersFitExactlyOrNotAtAll) {
  EXPECT_EQ(stored("255", uint8), "255");
  EXPECT_EQ(stored("256", uint8), "no");
  EXPECT_EQ(stored("-128", int8), "-128");
  EXPECT_EQ(stored("-129", int8), "no");
  EXPECT_EQ(stored("-1", uint32), "no");
  EXPECT_EQ(stored("1.5", int32), "no");
  EXPECT_EQ(stored("nan", int32), "no");
  EXPECT_EQ(stored("1e3", int32), "1000");
  EXPECT_EQ(stored("0xff", uint8), "255");
  EXPECT_EQ(stored("18446744073709551615", uint64), "18446744073709551615");
  EXPECT_EQ(stored("18446744073709551616", uint64), "no");
  EXPECT_EQ(stored("-9223372036854775808", int64), "-9223372036854775808");
  EXPECT_EQ(stored("-9223372036854775809", int64), "no");
  EXPECT_EQ(stored("TRUE", uint32), "1");
}

TEST(Number, FloatsRoundButDoNotOverflow) {
  EXPECT_EQ(stored("0.1", float32), "0.1");
  EXPECT_EQ(stored("0.1", float16), "0.1");
  EXPECT_EQ(stored("-0", float32), "-0");
  EXPECT_EQ(stored("1e39", float32), "no");
  EXPECT_EQ(stored("-inf", float32), "-inf");
  EXPECT_EQ(stored("65520", float16), "no");
  EXPECT_EQ(stored("2049", float16), "2048");
  EXPECT_EQ(stored("2051", float16), "2052");
}

TEST(Number, RefusesWhatIsNoNumber) {
  for (const char* text : {"", "12abc", "1 2", "+-1", "0x", "1e999", "1,5"})
    EXPECT_FALSE(Number::parse(text)) << text;
}

TEST(Number, EveryHalfSurvivesATripThroughText) {
  for (std::uint32_t pattern = 0; pattern <= 0xffff; ++pattern) {
    const Number number = Number::load(float16, reinterpret_cast<const std::byte*>(&pattern));
    if (std::isnan(number.to_double())) continue;
    std::uint32_t back = 0;
    ASSERT_TRUE(Number::parse(number.to_string(float16))
                    .value_or(0)
                    .store(float16, reinterpret_cast<std::byte*>(&back)));
    ASSERT_EQ(back, pattern);
  }
}

}  // namespace
}  // namespace wavegrid::test
