#include <wavegrid/tune.hpp>

#include "device/fixture.hpp"

namespace wavegrid::test {
namespace {

using Outcome = TuneVariant::Outcome;

// It adds in place, so only a restored input gives the same output twice. Groups of 64 are wrong.
constexpr const char* in_place = R"(
  RWStructuredBuffer<uint> words;
  [vk::constant_id(0)] const uint size = 32;
  [numthreads(size, 1, 1)] void main(uint i : SV_DispatchThreadID) {
    words[i] += size == 64 && i == 70 ? 2 : 1;
  })";

TEST(Tune, ThrowsOutWhatIsWrongAndRestoresTheInputs) {
  const auto words = device().upload(iota(200));
  const TuneReport report =
      tune(device(), Source::slang(in_place), Threads{200}, {{"words", words}},
           {.kernel = {.width = limits().width}, .group_sizes = {32, 64, 4096}, .remember = false});
  EXPECT_EQ(words.download(), iota(200));
  const auto of_size = [&](Extent size) {
    return *std::ranges::find(report.variants, size, &TuneVariant::group_size);
  };
  ASSERT_EQ(report.variants.size(), 4U);
  EXPECT_EQ(of_size(32).outcome, Outcome::timed);
  EXPECT_LE(of_size(32).least_milliseconds, of_size(32).median_milliseconds);
  EXPECT_LE(of_size(32).median_milliseconds, of_size(32).most_milliseconds);
  EXPECT_EQ(of_size(64).outcome, Outcome::differs);
  EXPECT_EQ(of_size(64).reason, "`words[70]` is 72, and by default 71");
  EXPECT_EQ(of_size(4096).outcome, Outcome::refused);
  EXPECT_NE(report.best().group_size, Extent(64));
  EXPECT_TRUE(report.saved_in.empty());
}

TEST(Tune, AStopLeavesTheInputsToo) {
  const auto words = device().upload(iota(200));
  const TuneOptions options{.progress = [](std::size_t) { throw 7; }};
  EXPECT_THROW(tune(device(), Source::slang(in_place), Threads{200}, {{"words", words}}, options),
               int);
  EXPECT_EQ(words.download(), iota(200));
}

TEST(Tune, ComparesAndRestoresImages) {
  SKIP_WITHOUT_IMAGES();
  const Image image = device().allocate_image_2d(Format::r32ui, {8, 4});
  image.upload(iota(32));
  const Source source = Source::slang(R"(
    [format("r32ui")] RWTexture2D<uint> image;
    [vk::constant_id(0)] const uint more = 1;
    [numthreads(8, 4, 1)] void main(uint2 at : SV_DispatchThreadID) { image[at] += more; })");
  const TuneReport report = tune(
      device(), source, Groups{1}, {{"image", image}},
      {.kernel = {.width = limits().width}, .constants = {{"more", {1, 2}}}, .remember = false});
  EXPECT_EQ(image.download<std::uint32_t>(), iota(32));
  ASSERT_EQ(report.variants.size(), 3U);
  EXPECT_EQ(report.variants[1].outcome, Outcome::timed);
  EXPECT_EQ(report.variants[2].reason,
            "`image(0,0,0)` is 2, and by default 1 (32 elements differ)");
}

TEST(Tune, ADefaultMustRepeatItselfInSomeOrder) {
  if (!device().info().has("bufferDeviceAddress")) GTEST_SKIP() << "it needs addresses";
  // The count of runs is behind a bare address, so it is not restored.
  const Source source = Source::slang(R"(
    RWStructuredBuffer<uint> words;
    [numthreads(1, 1, 1)] void main(uniform uint64_t runs, uniform uint keep) {
      let run = ++*(uint*)runs;
      words[run % 2] = keep == 0 ? run : keep;
    })");
  const auto runs = zeros(1);
  const auto words = zeros(2);
  const auto tune_with = [&](int keep) {
    return tune(device(), source, Groups{1},
                {{"words", words}, {"runs", runs.address()}, {"keep", keep}}, {.remember = false});
  };
  EXPECT_REFUSED(tune_with(0), "two runs of the default differ", "`words[0]` is 0 and then 2");
  const TuneReport report = tune_with(5);
  EXPECT_NE(report.notes.at(0).find("`words` is compared in any order"), std::string::npos);
  EXPECT_EQ(report.variants.back().outcome, Outcome::timed);
}

TEST(Tune, AVariantThatGoesPastItsBufferDoesNoHarm) {
  if (!is_cuda() && !is_engine()) GTEST_SKIP() << "it needs a device with robust buffers";
  const auto words = zeros(64);
  const Source source = Source::slang(R"(
    RWStructuredBuffer<uint> words;
    [vk::constant_id(0)] const uint stride = 1;
    [numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) { words[i * stride] = 1; })");
  const TuneReport report = tune(device(), source, Groups{1}, {{"words", words}},
                                 {.kernel = {.width = limits().width},
                                  .constants = {{"stride", {1 << 24}}},
                                  .remember = false});
  EXPECT_EQ(report.variants.back().outcome, Outcome::differs);
  EXPECT_EQ(words.download(), Words(64));
}

}  // namespace
}  // namespace wavegrid::test
