#include "device/fixture.hpp"

namespace wavegrid::test {
namespace {

using Floats = std::vector<float>;

constexpr const char* scale_source = R"(
  StructuredBuffer<float> src;
  RWStructuredBuffer<float> dst;
  RWStructuredBuffer<float> spare;
  uniform float factor;
  uniform uint unused;
  [numthreads(4, 1, 1)] void main(uint i : SV_DispatchThreadID, uniform uint shift) { dst[i] = src[i] * factor + shift; })";

TEST(Arguments, MistakesAreNamedAndQueueNothing) {
  const Kernel kernel = slang(scale_source);
  const auto src = device().upload(Floats{1, 2});
  const auto dst = device().allocate<float>(2);
  const auto run = [&](const Argument& changed) {
    Arguments arguments{{"src", src}, {"dst", dst}, {"factor", 2}, {"shift", 1}};
    std::erase_if(arguments,
                  [&](const Argument& argument) { return argument.name == changed.name; });
    arguments.push_back(changed);
    kernel(Threads{2}, arguments);
  };
  EXPECT_REFUSED(run({"facter", 2}), "`facter`", "Did you mean `factor`");
  EXPECT_REFUSED(run({"src", zeros(2)}), "`src`", "uint32", "float32");
  EXPECT_REFUSED(run({"src", 1}), "`src`", "a number was given");
  EXPECT_REFUSED(run({"factor", src}), "`factor`", "a buffer was given");
  EXPECT_REFUSED(run({"shift", -1}), "`shift`", "-1 does not fit uint32");
  EXPECT_REFUSED(run({"shift", 0.5}), "0.5 does not fit");
  EXPECT_REFUSED(run({"factor", {1, 2}}), "takes 1 number");
  EXPECT_REFUSED(run({"src", Buffer<float>()}), "no memory");
  EXPECT_REFUSED(run({"src", open_device().allocate<float>(2)}), "another Device");
  EXPECT_REFUSED(kernel(Threads{2}, {{"src", src}, {"src", src}}), "twice");
  EXPECT_REFUSED(kernel(Threads{2}, {{"src", src}, {"shift", 1}}), "missing", "`dst`", "`factor`");
  EXPECT_EQ(dst.download(), (Floats{0, 0}));

  run({"spare", dst});  // declared, and not used
  run({"unused", 1});
  EXPECT_EQ(dst.download(), (Floats{3, 5}));
  kernel(Threads{2}, {{"src", src}, {"dst", dst}, {"shift", 7}}, {.zero_rest = true});
  EXPECT_EQ(dst.download(), (Floats{7, 7}));
}

TEST(Arguments, SlicesMayStartAnywhere) {
  const Kernel kernel = slang(scale_source);
  for (const std::size_t first : {0, 1, 3, 64}) {
    Floats expected(200, 1);
    const auto buffer = device().upload(expected);
    kernel(Threads{5}, {{"src", buffer.slice(101, 5)},
                        {"dst", buffer.slice(first, 5)},
                        {"factor", 2},
                        {"shift", 0}});
    kernel(Threads{5}, {{"src", buffer.slice(first, 5)},
                        {"dst", buffer.slice(first, 5)},
                        {"factor", 3},
                        {"shift", 0}});
    std::ranges::fill(std::span(expected).subspan(first, 5), 6);
    EXPECT_EQ(buffer.download(), expected) << first;
  }
}

TEST(Arguments, AKernelSeesASlicesLength) {
  const Kernel kernel = glsl(
      "layout(binding = 0) buffer A { float items[]; }; layout(binding = 1) buffer B { uint size; "
      "};"
      "void main() { size = items.length(); if (size > 0) size += uint(items[0]); }");
  const auto size = zeros(1);
  for (const std::uint32_t count : {7U, 0U}) {
    kernel(Groups{1}, {{"items", device().allocate<float>(9).slice(2, count)}, {"size", size}});
    EXPECT_EQ(size.download(), Words{count});
  }
}

TEST(Arguments, StructsAreCheckedAgainstTheKernelsStride) {
  struct Particle {
    std::array<float, 3> position;
    std::uint32_t id;
    float mass;
    std::array<float, 3> padding;
  };
  const Kernel kernel = slang(R"(
    struct Particle { float3 position; uint id; float mass; }
    RWStructuredBuffer<Particle> particles;
    [numthreads(1, 1, 1)] void main() { particles[1].mass = particles[1].position.z + particles[1].id; })");
  const auto particles = device().upload<Particle>({{}, {{1, 2, 3}, 40}});
  kernel(Groups{1}, {{"particles", particles}});
  EXPECT_EQ(particles.download()[1].mass, 43);
  EXPECT_REFUSED(kernel(Groups{1}, {{"particles", device().allocate<std::array<float, 5>>(2)}}),
                 "20", "32");
  EXPECT_REFUSED(kernel(Groups{1}, {{"particles", particles.as<float>()}}), "stride of 32");
}

TEST(Arguments, UniformsAreLaidOutAsTheKernelExpects) {
  const Arguments values{{"m", {1, 2, 3, 4, 5, 6}},
                         {"weights", std::array{7.0F, 8.0F}},
                         {"inner.offset", {9, 10, 11}},
                         {"on", true}};
  const std::string body =
      "result[0] = p.m[0][2]; result[1] = p.m[1][0]; result[2] = p.weights[1];"
      "result[3] = p.on ? p.inner.offset.z : 0;";
  for (const Kernel& kernel :
       {slang("struct Inner { int3 offset; }; struct P { float2x3 m; float weights[2]; Inner "
              "inner; bool on; };"
              "ConstantBuffer<P> p; RWStructuredBuffer<float> result; [numthreads(1, 1, 1)] void "
              "main() {" +
              body + "}"),
        glsl("struct Inner { ivec3 offset; }; layout(binding = 0) uniform P { mat2x3 m; float "
             "weights[2]; Inner inner; bool on; } p;"
             "layout(binding = 1) buffer B { float result[]; }; void main() {" +
             body + "}")}) {
    const auto result = device().allocate<float>(4);
    Arguments arguments = values;
    arguments.emplace_back("result", result);
    kernel(Groups{1}, arguments);
    EXPECT_EQ(result.download(), (Floats{3, 4, 8, 11}));
  }
}

TEST(Arguments, GlslNamesAliasesAndWholeBlocks) {
  const Kernel kernel = glsl(R"(
    layout(binding = 0) buffer Words { uint data[]; } words;
    layout(binding = 0) buffer Pairs { uvec2 pairs[]; };
    layout(binding = 1) uniform Settings { uint n; } settings;
    layout(push_constant) uniform Push { uint n; float f; } pc;
    void main() { words.data[0] = pc.n + uint(pc.f); pairs[1] = uvec2(settings.n); })");
  struct Push {
    std::uint32_t n;
    float f;
  };
  for (const char* name : {"words", "Words", "data", "pairs", "0.0"}) {
    const auto buffer = zeros(4);
    kernel(Groups{1}, {{name, buffer}, {"pc", Push{1, 2}}, {"settings.n", 5}});
    EXPECT_EQ(buffer.download(), (Words{3, 0, 5, 5})) << name;
  }
  EXPECT_REFUSED(kernel(Groups{1}, {{"n", 1}}), "ambiguous", "pc.n", "settings.n");
  EXPECT_REFUSED(kernel(Groups{1}, {{"pc", 1}}), "give its members");
}

TEST(Arguments, ArraysOfStructsNestedArraysAndEnums) {
  const Kernel kernel = slang(R"(
    struct Pair { float a, b; };
    RWStructuredBuffer<float> result;
    [numthreads(1, 1, 1)] void main(uniform Pair pairs[2], uniform Pair one, uniform float2x2 m, uniform uint mode) {
      result[0] = pairs[1].a + one.b + m[1][0] + mode;
    })");
  struct Pair {
    float a, b;
  };
  struct Wide {
    double a, b;
  };
  enum class Mode { second = 4000 };
  const auto result = device().allocate<float>(1);
  kernel(Groups{1}, {{"result", result},
                     {"pairs", std::array{Pair{9, 9}, Pair{1, 9}}},
                     {"one", Pair{9, 20}},
                     {"m", std::array{std::array{9, 9}, std::array{300, 9}}},
                     {"mode", Mode::second}});
  EXPECT_EQ(result.download(), Floats{4321});
  EXPECT_REFUSED(kernel(Groups{1}, {{"one", Wide{}}}), "16 bytes", "8");
  EXPECT_REFUSED(kernel(Groups{1}, {{"mode", Pair{}}}), "8 bytes", "4");
}

TEST(Arguments, APointerTakesABufferInBraces) {
  LOAD_OR_EXPECT_MISSING(kernel, "bufferDeviceAddress",
                         slang("[numthreads(1, 1, 1)] void main(uniform uint* p) { *p = 5; }"));
  const auto buffer = zeros(1);
  kernel(Groups{1}, {{"p", {buffer}}});
  EXPECT_EQ(buffer.download(), Words{5});
}

TEST(Arguments, PointersTakeBuffers) {
  LOAD_OR_EXPECT_MISSING(kernel, "bufferDeviceAddress", slang(R"(
    [numthreads(2, 1, 1)] void main(uint i : SV_DispatchThreadID, uniform uint* from, uniform uint* to) { to[i] = from[i] + 1; })"));
  const auto first = zeros(4);
  const auto second = zeros(4);
  kernel(Threads{3}, {{"from", device().upload(iota(4)).slice(1, 3)}, {"to", first}});
  kernel(Threads{3}, {{"from", first.address()}, {"to", second.slice(1, 3)}});
  EXPECT_EQ(second.download(), (Words{0, 3, 4, 5}));
  EXPECT_REFUSED(kernel(Threads{3}, {{"from", first.as<float>()}, {"to", first}}), "`from`",
                 "float32");
}

TEST(Arguments, StorageImagesOfTwoAndThreeDimensions) {
  SKIP_WITHOUT_IMAGES();
  const Kernel kernel = slang(R"(
    [format("rgba8")] RWTexture2D<float4> flat;
    [format("r32ui")] RWTexture3D<uint> volume;
    [numthreads(4, 4, 4)] void main(uint3 id : SV_DispatchThreadID) { volume[id] = uint(round(flat[id.xy].g * 255)) + 1000 * id.z; })");
  std::vector<std::uint8_t> texels(std::size_t{5} * 3 * 4);
  std::iota(texels.begin(), texels.end(), 0);
  const Image flat = device().allocate_image_2d(Format::rgba8, {5, 3});
  const Image volume = device().allocate_image_3d(Format::r32ui, {5, 3, 3});
  flat.upload(texels);
  kernel(Threads{5, 3, 2}, {{"flat", flat}, {"volume", volume}});
  const Words result = volume.download<std::uint32_t>();
  for (std::uint32_t i = 0; i < 45; ++i)
    ASSERT_EQ(result[i], i < 30 ? 4 * (i % 15) + 1 + 1000 * (i / 15) : 0) << i;

  EXPECT_REFUSED(kernel(Groups{1}, {{"flat", volume}}), "3D", "2D");
  EXPECT_REFUSED(kernel(Groups{1}, {{"flat", device().allocate_image_2d(Format::r32f, {1, 1})}}),
                 "r32f", "rgba8");
  EXPECT_REFUSED(volume.download<float>(), "uint32", "float32");
  EXPECT_REFUSED(flat.upload(Words(3)), "60 bytes");
  EXPECT_REFUSED(device().allocate_image_2d(Format::r32f, {1 << 20, 1}), "texels along an axis");
}

}  // namespace
}  // namespace wavegrid::test
