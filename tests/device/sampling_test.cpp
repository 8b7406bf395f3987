#include "device/host_image.hpp"

namespace wavegrid::test {
namespace {

using enum Sampler::Filter;
using enum Sampler::Address;

constexpr std::size_t point_count = 200;

/// It stores `expression` of each point `p`.
Kernel in_slang(const std::string& declarations, const std::string& expression) {
  return slang(declarations + R"(
    StructuredBuffer<float4> points;
    RWStructuredBuffer<float4> result;
    [numthreads(32, 1, 1)] void main(uint i : SV_DispatchThreadID) {
      let p = points[i];
      result[i] = )" +
               expression + "; }");
}

Kernel in_glsl(const std::string& declarations, const std::string& expression) {
  return glsl(declarations + R"(
    layout(local_size_x = 32) in;
    layout(binding = 8) readonly buffer P { vec4 points[]; };
    layout(binding = 9) buffer R { vec4 result[]; };
    void main() {
      vec4 p = points[gl_GlobalInvocationID.x];
      result[gl_GlobalInvocationID.x] = )" +
              expression + "; }");
}

std::vector<Vector> run(const Kernel& kernel, const Buffer<Vector>& points, Arguments arguments) {
  const auto result = device().allocate<Vector>(points.size());
  arguments.insert(arguments.end(), {{"points", points}, {"result", result}});
  kernel(Threads{points.size()}, arguments);
  return result.download();
}

void expect_samples(const Kernel& kernel, const HostImage& host, const Sampler& sampler,
                    const Arguments& arguments, Vector offset = {}) {
  std::vector<Vector> points = host.points(point_count);
  const std::vector<Vector> result = run(kernel, host.coordinates(points, sampler), arguments);
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t axis = 0; axis < 3; ++axis) points[i][axis] += offset[axis];
    ASSERT_TRUE(near(result[i], host.sample(points[i], sampler), host.tolerance(sampler)))
        << "at " << testing::PrintToString(points[i]) << " with filter "
        << static_cast<int>(sampler.filter) << ", address " << static_cast<int>(sampler.address)
        << (sampler.normalized ? "" : ", unnormalized");
  }
}

std::vector<Sampler> samplers(bool also_unnormalized) {
  std::vector<Sampler> all;
  for (const auto filter : {nearest, linear}) {
    for (const auto address : {clamp, repeat, mirror, border}) {
      all.push_back({filter, address});
      if (also_unnormalized && (address == clamp || address == border))
        all.push_back({filter, address, false});
    }
  }
  return all;
}

struct Shape {
  const char* name;
  const char* swizzle;
  HostImage host;
};

std::vector<Shape> shapes() {
  return {{"1D", "x", {{7}, 1}},
          {"2D", "xy", {{7, 5}, 2}},
          {"3D", "xyz", {{5, 4, 3}, 3}},
          {"1DArray", "xy", {{7, 3}, 1, true}},
          {"2DArray", "xyz", {{6, 5, 3}, 2, true}}};
}

TEST(Sampling, EveryFilterAndAddressModeOnEveryShape) {
  SKIP_WITHOUT_IMAGES();
  for (const auto& [name, swizzle, host] : shapes()) {
    SCOPED_TRACE(name);
    const Kernel separate =
        in_slang(std::string("Texture") + name + "<float4> tex; SamplerState smp;",
                 std::string("tex.SampleLevel(smp, p.") + swizzle + ", 0)");
    const Kernel combined =
        in_glsl(std::string("layout(binding = 0) uniform sampler") + name + " tex;",
                std::string("textureLod(tex, p.") + swizzle + ", 0)");
    const Image image = host.upload();
    EXPECT_EQ(image.download<std::uint32_t>(), host.texels);
    for (const Sampler& sampler : samplers(!host.layered && host.dimensions < 3)) {
      expect_samples(separate, host, sampler, {{"tex", image}, {"smp", sampler}});
      expect_samples(combined, host, sampler, {{"tex", ImageSampler{image, sampler}}});
    }
    expect_samples(combined, host, {}, {{"tex", image}});
  }
}

TEST(Sampling, HlslRegistersAndSpirv) {
  SKIP_WITHOUT_IMAGES();
  const Source source = Source::slang(R"(
    Texture2D<float4> tex : register(t0);
    SamplerState smp : register(s0);
    StructuredBuffer<float4> points : register(t1);
    RWStructuredBuffer<float4> result : register(u0);
    [numthreads(32, 1, 1)] void main(uint i : SV_DispatchThreadID) {
      result[i] = tex.SampleGrad(smp, points[i].xy, float2(0.01, 0), float2(0, 0.01));
    })");
  const HostImage host({7, 5}, 2);
  const Sampler sampler{linear, mirror};
  for (const Source& form : {source, Source::spirv(compile_to_spirv(source).words)})
    expect_samples(device().load(form), host, sampler, {{"tex", host.upload()}, {"smp", sampler}});
}

TEST(Sampling, OffsetsAndProjection) {
  SKIP_WITHOUT_IMAGES();
  const HostImage host({7, 5}, 2);
  const Kernel offset = in_slang("Sampler2D<float4> tex;", "tex.SampleLevel(p.xy, 0, int2(-3, 2))");
  const Kernel projected = in_glsl("layout(binding = 0) uniform sampler2D tex;",
                                   "textureProjLod(tex, vec3(4 * p.xy, 4), 0)");
  for (const Sampler& sampler : samplers(false)) {
    const Arguments arguments{{"tex", ImageSampler{host.upload(), sampler}}};
    expect_samples(offset, host, sampler, arguments, {-3, 2});
    expect_samples(projected, host, sampler, arguments);
  }
  for (const Kernel& kernel : {offset, projected}) {
    EXPECT_REFUSED(run(kernel, device().allocate<Vector>(1),
                       {{"tex", {host.upload(), Sampler{.normalized = false}}}}),
                   "`tex`", "no offset and no projection");
  }
}

/// The green of the four texels around each point, each after its own offset.
void expect_gathers(const Kernel& kernel, const std::array<Position, 4>& offsets) {
  const HostImage host({7, 5}, 2);
  const std::vector<Vector> points = host.points(point_count);
  for (const auto address : {clamp, repeat, mirror, border}) {
    const Sampler sampler{nearest, address};
    const std::vector<Vector> result =
        run(kernel, host.coordinates(points, sampler), {{"tex", {host.upload(), sampler}}});
    for (std::size_t i = 0; i < points.size(); ++i) {
      Vector expected;
      for (std::size_t c = 0; c < 4; ++c) {
        const int x = static_cast<int>(std::floor(points[i][0] - 0.5F)) + offsets[c][0];
        const int y = static_cast<int>(std::floor(points[i][1] - 0.5F)) + offsets[c][1];
        expected[c] = host.fetch({x, y, 0}, address)[1];
      }
      ASSERT_TRUE(near(result[i], expected, host.tolerance(sampler)))
          << "point " << i << ", address " << static_cast<int>(address);
    }
  }
}

TEST(Sampling, Gather) {
  SKIP_WITHOUT_IMAGES();
  const std::string tex = "layout(binding = 0) uniform sampler2D tex;";
  expect_gathers(in_slang("Sampler2D<float4> tex;", "tex.GatherGreen(p.xy)"),
                 {{{0, 1}, {1, 1}, {1, 0}, {0, 0}}});
  expect_gathers(in_glsl(tex, "textureGatherOffset(tex, p.xy, ivec2(2, -1), 1)"),
                 {{{2, 0}, {3, 0}, {3, -1}, {2, -1}}});
  LOAD_OR_EXPECT_MISSING(computed, "shaderImageGatherExtended",
                         in_glsl(tex, "textureGatherOffset(tex, p.xy, ivec2(p.z + 2, -1), 1)"));
  expect_gathers(computed, {{{2, 0}, {3, 0}, {3, -1}, {2, -1}}});
  expect_gathers(in_glsl(tex + "const ivec2 at[4] = {{1, 2}, {-2, 0}, {0, -3}, {4, 4}};",
                         "textureGatherOffsets(tex, p.xy, at, 1)"),
                 {{{1, 2}, {-2, 0}, {0, -3}, {4, 4}}});
}

TEST(Sampling, FetchesAndSizes) {
  SKIP_WITHOUT_IMAGES();
  for (const auto& [name, swizzle, host] : shapes()) {
    SCOPED_TRACE(name);
    std::vector<Vector> points;
    for (std::uint32_t i = 0; i < host.size.volume(); ++i) {
      const Position at{static_cast<int>(i % host.size.x),
                        static_cast<int>(i / host.size.x % host.size.y),
                        static_cast<int>(i / host.size.x / host.size.y)};
      points.push_back(
          {static_cast<float>(at[0]), static_cast<float>(at[1]), static_cast<float>(at[2])});
    }
    const Arguments arguments{{"tex", host.upload()}};
    const std::vector<Vector> fetched =
        run(in_slang(std::string("Texture") + name + "<float4> tex;",
                     std::string("tex[uint4(p).") + swizzle + "]"),
            device().upload(points), arguments);
    for (std::size_t i = 0; i < points.size(); ++i)
      ASSERT_TRUE(near(fetched[i], host.sample(points[i], {nearest}), 1e-3F)) << i;

    const std::string ones = std::array{", 1, 1", ", 1", ""}.at(std::string(swizzle).size() - 1);
    const Kernel measure =
        in_glsl(std::string("layout(binding = 0) uniform sampler") + name + " tex;",
                "vec4(textureSize(tex, 0)" + ones + ", textureQueryLevels(tex))");
    EXPECT_EQ(run(measure, device().allocate<Vector>(1), arguments)[0],
              (Vector{static_cast<float>(host.size.x), static_cast<float>(host.size.y),
                      static_cast<float>(host.size.z), 1}));
  }
}

TEST(Sampling, IntegersAndMissingChannels) {
  SKIP_WITHOUT_IMAGES();
  const Kernel kernel = in_glsl(
      "layout(binding = 0) uniform isampler2D tex;",
      "vec4(textureLod(tex, p.xy, 0).xyw, texelFetchOffset(tex, ivec2(0), 0, ivec2(1, 0)).x)");
  const Image image = device().allocate_image_2d(Format::r16i, {2, 1});
  image.upload(std::vector<std::int16_t>{-300, 7});
  const auto points = device().upload(std::vector<Vector>{{0.2F, 0.5F}, {1.2F, 0.5F}});
  EXPECT_EQ(run(kernel, points, {{"tex", image}}),
            (std::vector<Vector>{{-300, 0, 1, 7}, {7, 0, 1, 7}}));
  EXPECT_EQ(run(kernel, points, {{"tex", {image, Sampler{nearest, border}}}})[1][0], 0);
  EXPECT_REFUSED(run(kernel, points, {{"tex", {image, Sampler{}}}}), "`tex`", "r16i",
                 "use nearest");
}

TEST(Sampling, PairsAreFollowedThroughCalls) {
  SKIP_WITHOUT_IMAGES();
  const Kernel kernel = in_glsl(R"(
    layout(binding = 0) uniform utexture2D a;
    layout(binding = 1) uniform texture2D b;
    layout(binding = 2) uniform sampler sharp;
    layout(binding = 3) uniform sampler soft;
    float inner(utexture2D t, sampler s) { return textureLod(usampler2D(t, s), vec2(0.5), 0).x; }
    float outer(sampler s, sampler other) {
      return inner(a, s) + textureLod(sampler2D(b, other), vec2(0.5), 0).x;
    })",
                                "vec4(outer(sharp, soft))");
  const Image a = device().allocate_image_2d(Format::r32ui, {1, 1});
  const Image b = device().allocate_image_2d(Format::r8, {2, 1});
  a.upload(Words{5});
  b.upload(std::vector<std::uint8_t>{0, 255});
  const auto with = [&](const Sampler& sharp) {
    return run(kernel, device().allocate<Vector>(1),
               {{"a", a}, {"b", b}, {"sharp", sharp}, {"soft", Sampler{}}})[0][0];
  };
  EXPECT_NEAR(with({nearest}), 5.5, 2.0 / 255);
  EXPECT_REFUSED(with({linear}), "`a` cannot be sampled with `sharp`");
}

TEST(Sampling, SeesWhatEarlierKernelsStored) {
  SKIP_WITHOUT_IMAGES();
  const Kernel step = slang(R"(
    Sampler2D<float> from;
    [format("r32f")] RWTexture2D<float> to;
    [numthreads(8, 8, 1)] void main(uint2 id : SV_DispatchThreadID) {
      to[id] = from.SampleLevel((id + float2(1.5, 0.5)) / 16, 0) + id.y;
    })");
  std::array images{device().allocate_image_2d(Format::r32f, {16, 16}),
                    device().allocate_image_2d(Format::r32f, {16, 16})};
  std::vector<float> start(256);
  std::iota(start.begin(), start.end(), 0.0F);
  images[0].upload(start);
  for (int i = 0; i < 6; ++i) {
    step(Threads{16, 16}, {{"from", {images[0], Sampler{nearest, repeat}}}, {"to", images[1]}});
    std::swap(images[0], images[1]);
  }
  const std::vector<float> result = images[0].download<float>();
  for (std::size_t y = 0; y < 16; ++y) {
    for (std::size_t x = 0; x < 16; ++x)
      ASSERT_EQ(result[16 * y + x], static_cast<float>(16 * y + (x + 6) % 16 + 6 * y));
  }
}

TEST(Sampling, WrongArgumentsAreRefused) {
  SKIP_WITHOUT_IMAGES();
  const Kernel kernel =
      in_slang("Texture3D<float4> tex; SamplerState smp;", "tex.SampleLevel(smp, p.xyz, 0)");
  const Image image = device().allocate_image_3d(Format::rgba8, {2, 2, 2});
  const auto with = [&](const Arguments& given) {
    run(kernel, device().allocate<Vector>(1), given);
  };
  EXPECT_REFUSED(with({{"tex", image}}), "missing", "`smp` (sampler)");
  EXPECT_REFUSED(with({{"smp", image}}), "it is a sampler, and an image was given");
  EXPECT_REFUSED(with({{"tex", Sampler{}}}), "sampled 3D image of float32", "a sampler was given");
  EXPECT_REFUSED(with({{"tex", ImageSampler{image, {}}}}), "an image with a sampler was given");
  EXPECT_REFUSED(with({{"tex", device().allocate_layered_image_2d(Format::rgba8, {2, 2, 2})}}),
                 "is layered 2D", "a 3D one");
  EXPECT_REFUSED(with({{"tex", device().allocate_image_3d(Format::r32ui, {2, 2, 2})}}), "r32ui",
                 "float32");
  EXPECT_REFUSED(with({{"tex", open_device().allocate_image_3d(Format::rgba8, {2, 2, 2})}}),
                 "another Device");
  EXPECT_REFUSED(with({{"smp", Sampler{linear, repeat, false}}}), "cannot repeat or mirror");
  EXPECT_REFUSED(with({{"tex", image}, {"smp", Sampler{.normalized = false}}}),
                 "`tex` cannot be sampled with `smp`", "only normalized");
}

TEST(Sampling, OtherKindsOfImageAreRefusedByName) {
  SKIP_WITHOUT_IMAGES();
  const std::string uniform = "layout(binding = 0) uniform ";
  EXPECT_REFUSED(in_glsl(uniform + "samplerCube sky;", "textureLod(sky, p.xyz, 0)"), "`sky`",
                 "cube");
  EXPECT_REFUSED(in_glsl(uniform + "sampler2DMS many;", "texelFetch(many, ivec2(p), 0)"), "`many`",
                 "multisampled");
  EXPECT_REFUSED(in_glsl(uniform + "sampler2DShadow z;", "vec4(textureLod(z, p.xyz, 0))"), "`z`",
                 "depth-comparison");
  EXPECT_REFUSED(in_slang("Texture2D<float> z; SamplerComparisonState less;",
                          "z.SampleCmpLevelZero(less, p.xy, p.z)"),
                 "`z`", "depth-comparison");
  EXPECT_REFUSED(device().load(Source::glsl(R"(#version 460
    #extension GL_EXT_ray_query : require
    layout(binding = 0) uniform accelerationStructureEXT scene;
    void main() {
      rayQueryEXT query;
      rayQueryInitializeEXT(query, scene, 0, 255, vec3(0), 0, vec3(1), 1);
    })")),
                 "`scene`", "acceleration structure");
  EXPECT_EQ(in_glsl(uniform + "samplerCube unused;", "p").signature().find("unused"), nullptr);
}

}  // namespace
}  // namespace wavegrid::test
