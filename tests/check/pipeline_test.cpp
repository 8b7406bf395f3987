// A program of many launches, copies and downloads is checked whole.
#include "check/fixture.hpp"

namespace wavegrid::test {
namespace {

constexpr const char* number = "dst[i] = i;";
constexpr const char* reverse = "dst[i] = src[127 - i] + 1;";
/// Element 70 is another below 16 lanes.
constexpr const char* by_width = "dst[i] = i;\nif (i == 70) dst[i] = min(gl_SubgroupSize, 16);";

/// Each step reads what the one before it wrote, and is named by its position.
Buffer<std::uint32_t> run_chain(const Device& device, const std::vector<std::string>& steps) {
  auto src = zeros(device, 128);
  auto dst = zeros(device, 128);
  for (std::size_t step = 0; step < steps.size(); ++step) {
    Arguments arguments{{"dst", dst}};
    if (steps[step].find("src") != std::string::npos) arguments.emplace_back("src", src);
    device.load(kernel_of(steps[step], std::to_string(step) + ".comp"))(Groups{2}, arguments);
    std::swap(src, dst);
  }
  return src;
}

CheckReport check_chain(const std::vector<std::string>& steps) {
  return check([&](Device& device) { run_chain(device, steps).download(); });
}

TEST(Pipeline, ALaunchComesAfterAllOfTheOneBefore) {
  const CheckReport report = check([](Device& device) {
    const Words result = run_chain(device, {number, reverse, reverse, reverse}).download();
    EXPECT_EQ(result.front(), 130);
    EXPECT_EQ(result.back(), 3);
  });
  EXPECT_TRUE(is_clean(report));
  EXPECT_TRUE(report.ok());
}

TEST(Pipeline, AFaultInTheMiddleIsFoundThoughItsResultIsOverwritten) {
  const CheckReport report =
      check_chain({number, reverse, "\ndst[i % 64] = src[i];", number, reverse});
  EXPECT_TRUE(finds_only(
      report, {.rule = Rule::race, .file = "2.comp", .line = 2, .widths = all_widths()}));
  EXPECT_FALSE(report.ok());
}

CheckReport check_unset(const std::string& body) {
  return check([&](Device& device) {
    const auto dst = device.allocate<std::uint32_t>(64, {.zeroed = false});
    device.load(kernel_of(body))(Groups{1}, {{"dst", dst}});
    dst.download();
  });
}

TEST(Pipeline, NothingMayDependOnWhatAnUnclearedBufferHeld) {
  for (const char* body : {"\ndst[i] += i;", "\natomicMax(dst[i], i);", "\ndst[i + dst[i]] = 1;"}) {
    EXPECT_TRUE(finds_only(check_unset(body), {.rule = Rule::uninitialized,
                                               .line = 2,
                                               .widths = all_widths(),
                                               .words = "never cleared"}));
  }
  EXPECT_TRUE(finds_only(
      check_unset("if (i < 60) dst[i] = i;"),
      {.rule = Rule::uninitialized, .severity = Severity::warning, .words = "`dst[60]`"}));
}

TEST(Pipeline, AnUnclearedBufferCostsOneMoreRunAndAnUploadedOneNone) {
  const CheckReport written = check_unset(number);
  const CheckReport uploaded = check([](Device& device) {
    const auto dst = device.upload(Words(64));
    device.load(kernel_of("dst[i] += i;"))(Groups{1}, {{"dst", dst}});
    dst.download();
  });
  EXPECT_TRUE(is_clean(written));
  EXPECT_TRUE(is_clean(uploaded));
  EXPECT_EQ(written.coverage.runs, 7);
  EXPECT_EQ(uploaded.coverage.runs, 6);
}

TEST(Pipeline, FaultsOnTheSameLineOfTwoKernelsAreTwo) {
  const CheckReport report = check_chain({"dst[i + 1] = i;", "dst[i + 2] = i;"});
  ASSERT_EQ(report.findings.size(), 2) << report;
  EXPECT_NE(report.findings[0].locations[0].file, report.findings[1].locations[0].file);
}

TEST(Pipeline, AFaultOfEveryLaunchIsOneFindingWithItsCount) {
  const CheckReport report = check([](Device& device) {
    const Kernel kernel = device.load(kernel_of(number));
    for (int launch = 0; launch < 5; ++launch) kernel(Groups{2}, {{"dst", zeros(device, 125)}});
  });
  ASSERT_TRUE(finds_only(report, {.rule = Rule::out_of_bounds, .line = 1}));
  EXPECT_EQ(report.findings[0].count, 5 * 3);
  EXPECT_EQ(report.findings[0].subject, "dst");
}

TEST(Pipeline, ALineDirectiveDoesNotMakeAFindingQuoteAnotherLine) {
  const CheckReport report = check_chain({"dst[i + 1] = i;"});
  ASSERT_TRUE(finds_only(report, {.rule = Rule::out_of_bounds, .line = 1}));
  EXPECT_EQ(report.findings[0].locations[0].source, "dst[i + 1] = i;");
}

TEST(Pipeline, AFaultInsideTheModuleNamesAndQuotesItsFile) {
  const CheckReport report = check([](Device& device) {
    device.load(Source::slang(R"(
        import wavegrid;
        RWStructuredBuffer<uint> dst;
        [numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) { wg::tally(dst, i); })"))(
        Groups{1}, {{"dst", zeros(device, 63)}});
  });
  ASSERT_TRUE(finds_only(report, {.rule = Rule::out_of_bounds, .file = "atomics.slang"}));
  EXPECT_NE(report.findings[0].locations[0].source.find("InterlockedAdd"), std::string::npos);
}

TEST(Pipeline, ErrorsComeBeforeWarnings) {
  const CheckReport report = check_chain({"dst[0] = 1;", "dst[i + 1] = i;"});
  ASSERT_EQ(report.findings.size(), 2) << report;
  EXPECT_EQ(report.findings[0].rule, Rule::out_of_bounds);
  EXPECT_EQ(report.findings[1].severity, Severity::warning);
}

TEST(Pipeline, ADifferenceShowsInTheLastDownloadWithTheLineThatWroteIt) {
  const CheckReport report = check([](Device& device) {
    run_chain(device, {number, reverse}).download();
    run_chain(device, {by_width, reverse, "\n\ndst[i] = 2 * src[i];"}).download();
  });
  EXPECT_TRUE(finds_only(report, {.rule = Rule::width_dependent,
                                  .file = "2.comp",
                                  .line = 3,
                                  .widths = {4, 8},
                                  .words = "57"}));
}

TEST(Pipeline, TheWriterMayBeAnEarlierLaunchThanTheLast) {
  EXPECT_TRUE(finds_only(check_chain({by_width, number, "if (i < 70) dst[i] = 0;"}),
                         {.rule = Rule::width_dependent, .file = "0.comp", .line = 2}));
}

TEST(Pipeline, ScratchMayDifferIfTheResultDoesNot) {
  EXPECT_TRUE(is_clean(check_chain({by_width, "dst[i] = uint(src[i] > 1);"})));
}

TEST(Pipeline, OnlyTheSliceThatIsDownloadedIsCompared) {
  const auto check_slice = [](std::size_t first, std::size_t count) {
    return check(
        [=](Device& device) { run_chain(device, {by_width}).slice(first, count).download(); });
  };
  EXPECT_TRUE(is_clean(check_slice(0, 70)));
  EXPECT_TRUE(finds_only(check_slice(64, 10), {.rule = Rule::width_dependent, .line = 2}));
}

TEST(Pipeline, ADifferenceIsFollowedThroughACopy) {
  const CheckReport report = check([](Device& device) {
    const auto copy = zeros(device, 100);
    copy.slice(10, 64).copy_from(run_chain(device, {by_width}).slice(64, 64));
    copy.download();
  });
  EXPECT_TRUE(finds_only(
      report, {.rule = Rule::width_dependent, .file = "0.comp", .line = 2, .widths = {4, 8}}));
}

TEST(Pipeline, TheHostMayActOnADifferenceAndSoDownloadOtherThings) {
  const CheckReport report = check([](Device& device) {
    const std::uint32_t count = run_chain(device, {by_width}).download()[70];
    for (std::uint32_t i = 0; i < count; i += 4) zeros(device, count).download();
  });
  EXPECT_TRUE(finds_only(report, {.rule = Rule::width_dependent, .line = 2, .widths = {4, 8}}));
}

TEST(Pipeline, AListInAnyOrderMayBeReadByALaterLaunch) {
  EXPECT_TRUE(is_clean(check_chain({"if (i % 3 == 1) dst[1 + atomicAdd(dst[0], 1)] = i;",
                                    "if (i < src[0]) dst[i] = 7 * src[1 + i];"})));
}

TEST(Pipeline, ASliceEndsWhereItSaysThoughItsMemoryGoesOn) {
  const CheckReport report = check([](Device& device) {
    device.load(kernel_of(number))(Groups{1}, {{"dst", zeros(device, 256).slice(64, 63)}});
  });
  EXPECT_TRUE(finds_only(report, {.rule = Rule::out_of_bounds, .line = 1}));
}

TEST(Pipeline, TwoParametersRaceOnlyWhereTheyShareMemory) {
  const auto check_from = [](std::size_t first) {
    return check([=](Device& device) {
      const auto both = zeros(device, 256);
      device.load(kernel_of(reverse))(
          Groups{2}, {{"src", both.slice(0, 128)}, {"dst", both.slice(first, 128)}});
    });
  };
  EXPECT_TRUE(is_clean(check_from(128)));
  EXPECT_TRUE(finds_only(check_from(64), {.rule = Rule::race, .line = 1}));
}

CheckReport check_image(const std::string& body, Extent size) {
  return check([&](Device& device) {
    const Image picture = device.allocate_image_2d(Format::r32ui, size);
    device.load(kernel_of("ivec2 at = ivec2(i % 8, i / 8);\n" + body))(Groups{1},
                                                                       {{"picture", picture}});
    picture.download<std::uint32_t>();
  });
}

TEST(Pipeline, ImagesAreBoundedAndCompared) {
  const std::string store = "imageStore(picture, at, uvec4(i));";
  EXPECT_TRUE(is_clean(check_image(store, {8, 8})));
  EXPECT_TRUE(finds_only(check_image(store, {7, 10}), {.rule = Rule::out_of_bounds, .line = 2}));
  EXPECT_TRUE(finds_only(
      check_image("imageStore(picture, at, uvec4(gl_SubgroupSize / 64));", {8, 8}),
      {.rule = Rule::width_dependent, .line = 2, .widths = {64, 128}, .words = "picture"}));
}

CheckReport check_indirect(const std::string& groups) {
  return check([&](Device& device) {
    const auto counts = device.upload(Words{0, 1, 1});
    device.load(kernel_of("dst[0] = " + groups + ";", "plan.comp"))(Threads{1}, {{"dst", counts}});
    const auto dst = zeros(device, 128);
    device.load(kernel_of(number, "work.comp"))(IndirectGroups{counts}, {{"dst", dst}});
    dst.download();
  });
}

TEST(Pipeline, AnIndirectLaunchIsCheckedWithTheCountsThatItGets) {
  const CheckReport right = check_indirect("2");
  EXPECT_TRUE(is_clean(right));
  EXPECT_EQ(right.coverage.threads, 1 + 128);
  EXPECT_TRUE(is_clean(check_indirect("0")));
  EXPECT_TRUE(finds_only(check_indirect("gl_SubgroupSize == 8 ? 3 : 2"),
                         {.rule = Rule::out_of_bounds, .file = "work.comp", .widths = {8}}));
  EXPECT_TRUE(finds_only(check_indirect("gl_SubgroupSize == 8 ? 1 : 2"),
                         {.rule = Rule::width_dependent, .widths = {8}}));
}

TEST(Pipeline, AfterTheCheckItsBuffersCanBeReadButNothingLaunched) {
  Buffer<std::uint32_t> kept;
  Kernel kernel;
  const auto work = [&](Device& device) {
    kept = zeros(device, 64);
    kernel = device.load(kernel_of("dst[i] += i;"));
    kernel(Groups{1}, {{"dst", kept}});
  };
  EXPECT_TRUE(is_clean(check(work, {.widths = {8}})));
  EXPECT_REFUSED(kernel(Groups{1}, {{"dst", kept}}), "check is over");
  EXPECT_EQ(kept.download().back(), 63);
}

}  // namespace
}  // namespace wavegrid::test
