#include "device/fixture.hpp"
#include "driver_faults.hpp"

namespace wavegrid::test {
namespace {

Words result_of(const Kernel& kernel, std::size_t count, const LaunchOptions& options = {}) {
  const auto result = zeros(count);
  kernel(Groups{1}, {{"result", result}}, options);
  return result.download();
}

TEST(Kernels, TheDeviceHasTheWidthThatThisRunIsFor) {
  const Words seen = result_of(
      slang("RWStructuredBuffer<uint> result;"
            "[numthreads(128, 1, 1)] void main() { result[0] = WaveActiveCountBits(true); }"),
      1);
  EXPECT_EQ(seen[0], limits().width);
  const auto wanted = environment("WAVEGRID_TEST_SOFTWARE_WIDTH");
  if (wanted && !is_real_gpu(device().info())) {
    EXPECT_EQ(std::to_string(seen[0]), *wanted);
  }
}

TEST(Kernels, EveryLanguageLoadsFromAFile) {
  const TemporaryFolder folder;
  folder.write("lib/seven.h", "#define SEVEN 7\n");
  const std::string hlsl =
      "#include \"seven.h\"\nRWStructuredBuffer<uint> result : register(u0);\n"
      "[numthreads(2, 1, 1)] void CSMain(uint3 id : SV_DispatchThreadID) { result[id.x] = SEVEN * "
      "K + id.x; }";
  const std::string comp =
      "\xEF\xBB\xBF#version 450\r\n#include <seven.h>\r\nlayout(local_size_x = 2) in;\r\n"
      "layout(set = 5, binding = 900) buffer B { uint result[]; };\r\n"
      "void main() { result[gl_LocalInvocationID.x] = SEVEN * K + gl_LocalInvocationID.x; }";
  const KernelOptions options{.defines = {{"K", "3"}}, .include_paths = {folder.path / "lib"}};
  for (const auto& file : {folder.write("a.slang", hlsl), folder.write("a.hlsl", hlsl),
                           folder.write("a.comp", comp), folder.write("a.glsl", comp)}) {
    EXPECT_EQ(result_of(device().load(file, options), 2), (Words{21, 22})) << file;
    const Source compiled = Source::spirv(compile_to_spirv(Source::file(file), options).words);
    EXPECT_EQ(result_of(device().load(folder.write("a.spv", compiled.code)), 2), (Words{21, 22}))
        << file;
  }
}

TEST(Kernels, ACompiledModuleStillKnowsItsGrid) {
  const Source source = Source::slang(
      "import wavegrid; RWStructuredBuffer<uint> result;"
      "[numthreads(4, 1, 1)] void main(uint i : SV_DispatchThreadID) {"
      "  result[i] = 10 * wg::grid_size().x + wg::group_size().x; }");
  const auto result = zeros(6);
  device().load(Source::spirv(compile_to_spirv(source).words))(Threads{5}, {{"result", result}});
  EXPECT_EQ(result.download(), (Words{54, 54, 54, 54, 51, 0}));
}

TEST(Kernels, AnEntryPointIsChosenByName) {
  const std::string two = R"(
    RWStructuredBuffer<uint> result;
    [numthreads(1, 1, 1)] void first() { result[0] = 1; }
    [shader("compute")] [numthreads(1, 1, 1)] void second() { result[0] = 2; })";
  EXPECT_EQ(result_of(slang(two, {.entry = "second"}), 1), Words{2});
  EXPECT_REFUSED(slang(two), "first, second", "--entry");
  EXPECT_REFUSED(slang(two, {.entry = "secnod"}), "Did you mean `second`");
  EXPECT_REFUSED(slang("void helper() {}"), "no compute entry point");
}

TEST(Kernels, ACompileErrorNamesTheFileAndLine) {
  EXPECT_REFUSED(slang("\n\n[numthreads(1, 1, 1)] void main() { nonsense(); }"), "kernel.slang:3",
                 "nonsense");
  EXPECT_REFUSED(glsl("\nvoid main() { nonsense(); }"), "kernel.comp:3", "nonsense");
  EXPECT_REFUSED(glsl("#include \"absent.h\"\nvoid main() {}"), "kernel.comp:2", "absent.h");
  EXPECT_REFUSED(glsl("void main() {}", {.defines = {{"A", "1\n#error"}}}), "one line");
}

TEST(Kernels, ConstantsAreSetByNameOrId) {
  const std::string code = R"(
    layout(constant_id = 1) const int count = 1;
    layout(constant_id = 2) const float scale = 1;
    layout(constant_id = 3) const bool on = false;
    layout(constant_id = 4) const uint lanes = 0;
    layout(binding = 0) buffer B { uint result[]; };
    void main() { result[0] = -count; result[1] = uint(scale * 2); result[2] = uint(on); result[3] = lanes; })";
  EXPECT_EQ(
      result_of(
          glsl(code,
               {.constants = {{"count", -5}, {"2", 2.5}, {"on", true}, {"lanes", WaveWidth{}}}}),
          4),
      (Words{5, 5, 1, limits().width}));
  EXPECT_REFUSED(glsl(code, {.constants = {{"cuont", 1}}}), "Did you mean `count`");
  EXPECT_REFUSED(glsl(code, {.constants = {{"lanes", -1}}}), "`lanes`", "does not fit uint32");

  const std::string linked =
      "extern static const float scale; extern static const int bias = 1; RWStructuredBuffer<uint> "
      "result;"
      "[numthreads(1, 1, 1)] void main() { result[0] = uint(scale * 2) + bias; }";
  EXPECT_EQ(result_of(slang(linked, {.constants = {{"scale", 3.5}}}), 1), Words{8});
  EXPECT_EQ(result_of(slang(linked, {.constants = {{"scale", 3.5}, {"bias", -2}}}), 1), Words{5});
  EXPECT_REFUSED(slang(linked), "`scale` has no value");
}

TEST(Kernels, AnOpenGroupSizeSuitsTheGridOrTheCaller) {
  const std::string body =
      "RWStructuredBuffer<uint> result; [numthreads(x, y, z)]"
      "void main() { InterlockedAdd(result[0], 1); }";
  const bool is_mobile = limits().default_group_threads == 128;
  for (const Kernel& kernel :
       {slang(
            "extern static const uint x; extern static const uint y; extern static const uint z;" +
            body),
        slang("[vk::constant_id(0)] const uint x = 1; [vk::constant_id(1)] const uint y = 1;"
              "[vk::constant_id(2)] const uint z = 1;" +
              body),
        glsl("layout(local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2) in;"
             "layout(binding = 0) buffer B { uint result[]; }; void main() { atomicAdd(result[0], "
             "1); }")}) {
    EXPECT_TRUE(kernel.group_size_is_open());
    EXPECT_EQ(kernel.pipeline(Threads{1000}).group_size, Extent(is_mobile ? 128 : 256));
    EXPECT_EQ(kernel.pipeline(Threads{99, 99}).group_size, Extent(16, is_mobile ? 8 : 16));
    EXPECT_EQ(kernel.pipeline(Threads{9, 9, 9}).group_size, Extent(8, is_mobile ? 4 : 8, 4));
    EXPECT_EQ(result_of(kernel, 1, {.group_size = {5, 3, 2}}), Words{30});
    EXPECT_REFUSED(result_of(kernel, 1, {.group_size = 4096}), "4096",
                   std::to_string(limits().max_group_threads));
    EXPECT_REFUSED(result_of(kernel, 1, {.group_size = 0}), "no threads");
  }
}

TEST(Kernels, AnOpenGroupSizeDoesNotChangeWithTheGroupCounts) {
  const std::string body =
      "RWStructuredBuffer<uint> result; void touch() { InterlockedAdd(result[0], 1); }";
  const Kernel kernel = slang("extern static const uint x, y;" + body +
                              "[numthreads(x, y, 1)] void main() { touch(); }");
  for (const Groups grid : {Groups{4, 1}, Groups{1, 4}, Groups{4, 4}}) {
    EXPECT_EQ(kernel.pipeline(grid).group_size, kernel.pipeline().group_size);
  }
  EXPECT_EQ(kernel.pipeline(Groups{4}).group_size, Extent(limits().default_group_threads));

  const Kernel computed = slang("extern static const uint n = 3;" + body +
                                "[numthreads(n, n * 2, 1)] void main() { touch(); }");
  EXPECT_FALSE(computed.group_size_is_open());
  EXPECT_EQ(result_of(computed, 1), Words{18});
}

TEST(Kernels, HlslRegistersOfDifferentKindsDoNotClash) {
  const auto result = zeros(1);
  device().load(Source::hlsl(R"(
    StructuredBuffer<uint> source : register(t0);
    RWStructuredBuffer<uint> result : register(u0);
    cbuffer Settings : register(b0) { uint step; };
    [numthreads(1, 1, 1)] void main() { result[0] = source[0] + step; })"))(
      Groups{1}, {{"source", device().upload(Words{5})}, {"result", result}, {"step", 2}});
  EXPECT_EQ(result.download(), Words{7});
}

TEST(Kernels, ConstantsAndParametersAreNotTakenForEachOther) {
  const std::string code =
      "[vk::constant_id(0)] const uint radius = 1; [vk::constant_id(1)] const uint idle = 1; "
      "uniform uint step;"
      "RWStructuredBuffer<uint> result; [numthreads(1, 1, 1)] void main() { result[0] = radius + "
      "step; }";
  EXPECT_REFUSED(slang(code, {.constants = {{"idle", 2}}})(Groups{1}, {{"radius", 5}}),
                 "`radius` is a constant");
  EXPECT_REFUSED(slang(code, {.constants = {{"step", 2}}}), "`step` is a parameter");
  EXPECT_REFUSED(glsl("layout(constant_id = 0) const int n = 2; layout(binding = 0) buffer B { "
                      "uint list[n]; uint after; };"
                      "void main() { after = list[0]; }",
                      {.constants = {{"n", 3}}}),
                 "`list`", "member after it");
}

TEST(Kernels, ADefaultGroupShrinksUntilItsSharedMemoryFits) {
  const Kernel kernel =
      glsl(R"(
    layout(local_size_x_id = 0) in;
    layout(binding = 0) buffer B { uint result[]; };
    shared uint rows[gl_WorkGroupSize.x * WORDS];
    void main() { rows[gl_LocalInvocationIndex] = gl_WorkGroupSize.x; barrier(); result[0] = rows[0]; })",
           {.defines = {{"WORDS", std::to_string(limits().max_shared_bytes / 4 / 64)}}});
  EXPECT_EQ(result_of(kernel, 1), Words{64});
  EXPECT_REFUSED(result_of(kernel, 1, {.group_size = 65}), "shared memory",
                 std::to_string(limits().max_shared_bytes));
}

TEST(Kernels, AFixedGroupSizeCannotBeChanged) {
  const Kernel kernel = slang(
      "RWStructuredBuffer<uint> result; [numthreads(8, 2, 1)] void main() { "
      "InterlockedAdd(result[0], 1); }");
  EXPECT_FALSE(kernel.group_size_is_open());
  EXPECT_EQ(result_of(kernel, 1, {.group_size = {8, 2}}), Words{16});
  EXPECT_REFUSED(result_of(kernel, 1, {.group_size = 16}), "fixes its size along x at 8");
  EXPECT_REFUSED(slang("[numthreads(64, 64, 1)] void main() {}"), "4096 threads");
}

TEST(Kernels, TheWidthCanBePinnedWhereTheDeviceAllows) {
  const Kernel kernel = slang(
      "RWStructuredBuffer<uint> result; [numthreads(128, 1, 1)] void main() { result[0] = "
      "WaveGetLaneCount(); }");
  for (std::uint32_t width = limits().min_width; width <= limits().max_width; width *= 2) {
    EXPECT_EQ(kernel.pipeline({.width = width}).width, width);
    EXPECT_EQ(result_of(kernel, 1, {.width = width}), Words{width});
  }
  EXPECT_REFUSED(result_of(kernel, 1, {.width = 2 * limits().max_width}), "wave width");
}

TEST(Kernels, TheSourceCanPinTheWidth) {
  const auto pinned_to = [](std::uint32_t width, KernelOptions options = {}) {
    options.defines = {{"LANES", std::to_string(width)}};
    options.constants = {{"linked", WaveWidth{}}, {"specialized", WaveWidth{}}};
    return slang(R"(
      extern static const uint linked;
      [SpecializationConstant] const uint specialized = 1;
      RWStructuredBuffer<uint> result;
      [numthreads(128, 1, 1)] [WaveSize(LANES)] void main() {
        result[0] = WaveActiveCountBits(true);
        result[1] = linked;
        result[2] = specialized;
      })",
                 options);
  };
  for (std::uint32_t width = 4; width <= 128; width *= 2) {
    if (width < limits().min_width || width > limits().max_width) {
      EXPECT_REFUSED(pinned_to(width), "[WaveSize(" + std::to_string(width) + ")]");
      continue;
    }
    EXPECT_EQ(result_of(pinned_to(width), 3), Words(3, width));
    const Kernel cached = pinned_to(width);
    EXPECT_EQ(cached.pipeline().width, width);
    EXPECT_EQ(result_of(cached, 3, {.width = width}), Words(3, width));
  }
  const std::uint32_t other = limits().width == 4 ? 8 : 4;
  EXPECT_REFUSED(pinned_to(other, {.width = limits().width}), "with [WaveSize]");
  EXPECT_REFUSED(result_of(pinned_to(limits().width), 3, {.width = other}), "wave width");
}

TEST(Kernels, AConstantThatPinsTheWidthDoesNotOpenTheGroupSize) {
  const Kernel kernel = slang(R"(
    extern static const int lanes = LANES;
    RWStructuredBuffer<uint> result;
    [numthreads(lanes, 1, 1)] [WaveSize(lanes)] void main() { InterlockedAdd(result[0], 1); })",
                              {.defines = {{"LANES", std::to_string(limits().min_width)}}});
  EXPECT_FALSE(kernel.group_size_is_open());
  EXPECT_EQ(kernel.pipeline().width, limits().min_width);
  EXPECT_EQ(result_of(kernel, 1), Words{limits().min_width});
}

TEST(Kernels, FeaturesFollowWhatTheModuleNeeds) {
  LOAD_OR_EXPECT_MISSING(kernel, "shaderInt8", slang(R"(
    RWStructuredBuffer<uint8_t> bytes;
    RWStructuredBuffer<half> halves;
    RWStructuredBuffer<uint64_t> total;
    [numthreads(3, 1, 1)] void main(uint i : SV_GroupIndex) {
      InterlockedAdd(total[0], uint64_t(bytes[i] + uint8_t(1)) << 32);
      halves[i] = half(bytes[i]);
    })"));
  const auto halves = device().allocate<std::uint16_t>(3);
  const auto total = device().allocate<std::uint64_t>(1);
  kernel(Groups{1}, {{"bytes", device().upload<std::uint8_t>({1, 2, 4})},
                     {"halves", halves.as({2, ScalarType::float16})},
                     {"total", total}});
  EXPECT_EQ(total.download()[0], 10ULL << 32);
  EXPECT_EQ(halves.download(), (std::vector<std::uint16_t>{0x3c00, 0x4000, 0x4400}));
}

}  // namespace
}  // namespace wavegrid::test
