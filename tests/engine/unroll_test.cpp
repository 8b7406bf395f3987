// Loops whose turns are known are written out, and give what they gave before.
#include "engine/fixture.hpp"

namespace wavegrid::test {
namespace {

using std::uint32_t;

/// `body` changes `x` in each of 40 threads, in GLSL; `expected` does the same on the host.
void expect_same(const std::string& body, const std::function<uint32_t(uint32_t)>& expected) {
  const Words inputs = random_words(40, 1000);
  Words wanted;
  std::ranges::transform(inputs, std::back_inserter(wanted), expected);
  const std::string code = "layout(local_size_x = 40) in;\nuint changed(uint x) {" + body +
                           " return x; }\n"
                           "void main() { uint t = gl_LocalInvocationID.x; "
                           "data[t] = changed(data[t]); }";
  for (const Schedule schedule : schedules) {
    EXPECT_EQ(run(open_engine("cpu:8", {.schedule = schedule}), code, Groups{1}, inputs), wanted)
        << body;
  }
}

// The statements are valid in both languages.
#define EXPECT_SAME(...)                     \
  expect_same(#__VA_ARGS__, [](uint32_t x) { \
    using uint = uint32_t;                   \
    __VA_ARGS__ return x;                    \
  })

TEST(Unroll, AnyNumberOfTurns) {
  EXPECT_SAME(for (uint i = 5; i < 5; ++i) x = 3 * x + i;);
  EXPECT_SAME(for (uint i = 0; i < 1; ++i) x = 3 * x + i;);
  EXPECT_SAME(for (uint i = 0; i < 64; ++i) x = 3 * x + i;);
  EXPECT_SAME(for (uint i = 0; i < 65; ++i) x = 3 * x + i;);
  EXPECT_SAME(for (uint i = 64; i > 0; i >>= 1) x = 3 * x + i;);
}

TEST(Unroll, ValuesThatTradePlacesOrOutliveTheLoop) {
  EXPECT_SAME(uint y = 7; uint i = 0; for (; i < 5; ++i) {
    uint old = x;
    x = y;
    y = old;
  } x = 3 * x + y + i;);
  EXPECT_SAME(uint i = 0; while ((x += i++, i < 4)) x *= 3; x += i;);
}

TEST(Unroll, BranchesAndLoopsInside) {
  EXPECT_SAME(for (uint i = 0; i < 6; ++i) {
    if ((x & 1) == 0) continue;
    x = x % 3 == 0 ? x + i : 5 * x + 2;
  });
  EXPECT_SAME(uint a[12]; for (uint i = 0; i < 3; ++i) {
    for (uint j = 0; j < 4; ++j) a[4 * i + j] = x * i + j;
  } for (uint i = 0; i < 12; ++i) x = 3 * x + a[11 - i];);
  EXPECT_SAME(for (uint n = x % 4; n > 0; --n) {
    for (uint i = 0; i < 3; ++i) x = 3 * x + i + n;
  });
}

/// The first round makes many blocks, which are joined into far fewer before the next.
TEST(Unroll, LongLoopsInShortOnes) {
  EXPECT_SAME(for (uint i = 0; i < 2; ++i) {
    for (uint j = 0; j < 2; ++j) {
      for (uint k = 0; k < 64; ++k) x = 3 * x + i + j * k;
    }
  });
}

TEST(Unroll, OtherWaysOutAreKept) {
  EXPECT_SAME(for (uint i = 0; i < 8; ++i) {
    if (x % 5 == i) break;
    x += 10;
  });
  EXPECT_SAME(for (uint i = 0; i < 8; ++i) {
    if (x % 11 == i) return 1000 + i;
  });
}

}  // namespace
}  // namespace wavegrid::test
