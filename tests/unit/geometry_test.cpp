#include <map>

#include "common.hpp"
#include "geometry/group_size.hpp"
#include "geometry/tiling.hpp"
#include "property.hpp"

namespace wavegrid::test {
namespace {

using namespace geometry;

TEST(Grid, TakesAnyIntegerTypeAndChecksItsRange) {
  EXPECT_EQ((Threads{std::int8_t{3}, std::size_t{4}, 5L}.count), Extent(3, 4, 5));
  EXPECT_REFUSED(Threads{-1}, "negative");
  EXPECT_REFUSED((Groups{1, 1ULL << 32}), "4294967296", "4294967295");
  static_assert(!std::is_convertible_v<int, Grid> && !std::is_convertible_v<Extent, Grid>);
}

TEST(Tiling, RoundsWithoutOverflow) {
  const Tiling tiling = tile(Threads{0xffffffffU}, 1000);
  EXPECT_EQ(tiling.group_count.x, 4294968U);
  EXPECT_EQ(tiling.last_size.x, 295U);
}

TEST(Tiling, RefusesGridsPastItsLimits) {
  EXPECT_REFUSED(tile(Groups{1 << 30}, 256), "threads as groups");
  EXPECT_REFUSED(tile(Threads{0xffffffffU, 0xffffffffU, 0xffffffffU}, 1), "2^44");
}

TEST(Tiling, RegionsCoverEveryGroupOnceWithItsOwnSize) {
  expect_property(300, [] {
    const Extent threads(draw(1, 40), draw(1, 20), draw(1, 10));
    const Extent size(draw(1, 9), draw(1, 5), draw(1, 4));
    const Extent max_count(draw(1, 6), draw(1, 6), draw(1, 6));
    const Tiling tiling = tile(Threads(threads), size);
    std::map<std::array<std::uint32_t, 3>, int> visits;
    std::uint64_t total = 0;
    for (const Region& region : regions(tiling, max_count, Edges::smaller_groups)) {
      RC_ASSERT(region.count.x <= max_count.x && region.count.y <= max_count.y &&
                region.count.z <= max_count.z);
      for (std::uint32_t i = 0; i < region.count.volume(); ++i) {
        const std::array at{region.first.x + i % region.count.x,
                            region.first.y + i / region.count.x % region.count.y,
                            region.first.z + i / region.count.x / region.count.y};
        RC_ASSERT(++visits[at] == 1);
        for (std::size_t axis = 0; axis < 3; ++axis) {
          RC_ASSERT(region.group_size[axis] ==
                    std::min(size[axis], threads[axis] - at[axis] * size[axis]));
        }
        total += region.group_size.volume();
      }
    }
    RC_ASSERT(total == threads.volume());
  });
}

TEST(Tiling, ARaggedGridTakesAtMostEightRegionsOrOneGuarded) {
  const Tiling tiling = tile(Threads{33, 17, 9}, {8, 8, 4});
  EXPECT_EQ(regions(tiling, {65535, 65535, 65535}, Edges::smaller_groups).size(), 8U);
  EXPECT_EQ(regions(tiling, {65535, 65535, 65535}, Edges::full_groups).size(), 1U);
}

TEST(GroupSize, DefaultsSuitTheGrid) {
  const GroupShape open{.source = {0, 1, 2}};
  const Extent most(1024, 1024, 64);
  EXPECT_EQ(choose_group_size(open, {999}, 256, most), Extent(256));
  EXPECT_EQ(choose_group_size(open, {999, 9}, 256, most), Extent(16, 16));
  EXPECT_EQ(choose_group_size(open, {999, 9, 9}, 256, most), Extent(8, 8, 4));
  EXPECT_EQ(choose_group_size(open, {999, 9}, 128, most), Extent(16, 8));
  EXPECT_EQ(choose_group_size(open, {1, 1, 999}, 256, most), Extent(1, 1, 64));
  EXPECT_EQ(choose_group_size(open, {1}, 256, most), Extent(256));
  EXPECT_EQ(choose_group_size({.size = {1, 3}, .source = {0, -1, -1}}, {99, 99}, 256, most),
            Extent(64, 3));
  EXPECT_EQ(choose_group_size({.source = {0, 0, -1}}, {99, 99}, 128, most), Extent(8, 8));
}

TEST(GroupSize, WidthFollowsTheDevice) {
  const Limits intel{.width = 8, .min_width = 8, .max_width = 32, .max_group_waves = 64};
  EXPECT_EQ(choose_width(0, 256, intel), 8U);
  EXPECT_EQ(choose_width(0, 1024, intel), 16U);
  EXPECT_EQ(choose_width(32, 256, intel), 32U);
  EXPECT_REFUSED(choose_width(8, 1024, intel), "128 waves", "64");
  EXPECT_REFUSED(choose_width(24, 64, intel), "8 to 32");
}

}  // namespace
}  // namespace wavegrid::test
