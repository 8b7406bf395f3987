#include "device/fixture.hpp"

namespace wavegrid::test {
namespace {

using Buffers = std::vector<Buffer<std::uint32_t>>;

/// Buffer i has i + 1 words, each 100 i.
Buffers numbered_buffers(std::uint32_t count) {
  Buffers buffers;
  for (std::uint32_t i = 0; i < count; ++i)
    buffers.push_back(device().upload(Words(i + 1, 100 * i)));
  return buffers;
}

Image image_of(const Words& row) {
  Image image = device().allocate_image_2d(Format::r32ui, {row.size(), 1});
  image.upload(row);
  return image;
}

Kernel summer(const KernelOptions& options = {}) {
  return glsl(R"(
    layout(constant_id = 0) const int n = 2;
    layout(binding = 0) buffer B { uint words[]; } bufs[n];
    layout(binding = 1) buffer S { uint sum; };
    void main() {
      for (int i = 0; i < n; ++i) sum += bufs[i].words[0]++ + bufs[i].words.length();
    })",
              options);
}

TEST(DescriptorArrays, AConstantSizesThem) {
  for (const std::uint32_t count : {1U, 3U}) {
    const Kernel kernel = summer({.constants = {{"n", count}}});
    const Buffers buffers = numbered_buffers(count);
    const auto sum = zeros(1);
    kernel(Groups{1}, {{"bufs", buffers}, {"sum", sum}});
    EXPECT_EQ(sum.download()[0], count == 1 ? 1U : 306U);
    for (std::uint32_t i = 0; i < count; ++i) EXPECT_EQ(buffers[i].download()[0], 100 * i + 1);
  }
}

TEST(DescriptorArrays, ElementsMayBeAnySlice) {
  const Kernel kernel = summer();
  const auto words = device().upload(iota(8));
  const auto sum = zeros(1);
  kernel(Groups{1}, {{"bufs", {words.slice(1, 2), words.slice(5, 3)}}, {"sum", sum}});
  EXPECT_EQ(sum.download()[0], 1U + 2 + 5 + 3);
  EXPECT_EQ(words.download(), (Words{0, 2, 2, 3, 4, 6, 6, 7}));
  if (is_cuda()) {  // which binds any slice of words in place
    kernel(Groups{1}, {{"bufs", {words.slice(1, 2), words.slice(0, 3)}}, {"sum", sum}});
    EXPECT_EQ(words.download(), (Words{1, 3, 2, 3, 4, 6, 6, 7}));
  } else if (limits().buffer_alignment > 4) {
    EXPECT_REFUSED(
        kernel(Groups{1}, {{"bufs", {words.slice(1, 2), words.slice(0, 3)}}, {"sum", sum}}),
        "overlap");
  }
}

Kernel incrementer() {
  return slang(R"(
    RWStructuredBuffer<uint> bufs[];
    [numthreads(16, 1, 1)] void main(uint i : SV_DispatchThreadID) {
      bufs[NonUniformResourceIndex(i)][i] += i + 1;
    })");
}

TEST(DescriptorArrays, TheLaunchSizesThem) {
  LOAD_OR_EXPECT_MISSING(kernel, "shaderStorageBufferArrayNonUniformIndexing", incrementer());
  for (const std::uint32_t count : {1U, 4U, 9U, 70U, 3U}) {
    if (count > limits().max_buffers) continue;
    const Buffers buffers = numbered_buffers(count);
    kernel(Threads{count}, {{"bufs", buffers}});
    kernel(Threads{count}, {{"bufs", buffers}});
    for (std::uint32_t i = 0; i < count; ++i) {
      Words expected(i + 1, 100 * i);
      expected[i] += 2 * (i + 1);
      ASSERT_EQ(buffers[i].download(), expected) << i << " of " << count;
    }
  }
  EXPECT_REFUSED(kernel(Groups{1}, {{"bufs", Buffers{}}}), "cannot be empty");

  const Buffers buffers = numbered_buffers(std::min(16U, limits().max_buffers));
  if (buffers.size() < 16) return;
  kernel(IndirectGroups{device().upload(Words{1, 1, 1})}, {{"bufs", buffers}});
  EXPECT_EQ(buffers[15].download()[15], 1516U);
}

TEST(DescriptorArrays, AnotherLengthSeldomNeedsAnotherPipeline) {
  LOAD_OR_EXPECT_MISSING(kernel, "runtimeDescriptorArray", incrementer());
  const auto pipelines = [] {
    return device().statistics().pipelines_compiled + device().statistics().pipelines_cached;
  };
  const std::uint64_t before = pipelines();
  const std::uint32_t most = std::min(limits().max_buffers, 32U);
  for (std::uint32_t count = 1; count <= most; ++count)
    kernel(Threads{1}, {{"bufs", numbered_buffers(count)}});
  EXPECT_LE(pipelines() - before, 4U);
}

TEST(DescriptorArrays, OfRawBuffersTakeAnyType) {
  const Kernel kernel = slang(R"(
    ByteAddressBuffer raw[2];
    RWStructuredBuffer<float> result;
    [numthreads(1, 1, 1)] void main() { result[0] = raw[0].Load<float>(4) * raw[1].Load(0); })");
  const auto result = device().allocate<float>(1);
  const std::vector<AnyBuffer> raw{device().upload({0.0F, 1.5F}), device().upload(Words{4})};
  kernel(Groups{1}, {{"raw", raw}, {"result", result}});
  EXPECT_EQ(result.download()[0], 6);
}

/// Thread i reads element i % 3 of an array of each kind, and writes the same of two more.
void expect_every_kind(const Kernel& kernel, Grid grid) {
  std::vector<Image> images;
  std::vector<ImageSampler> combined;
  std::vector<TexelBuffer> texels;
  std::vector<Image> stored_images;
  Buffers stored_texels;
  std::vector<Sampler> samplers;
  using enum Sampler::Address;
  for (const auto address : {clamp, repeat, border}) {
    const auto i = static_cast<std::uint32_t>(images.size());
    samplers.push_back({Sampler::Filter::nearest, address});
    images.push_back(image_of({10 + i, 20 + i}));
    combined.push_back({image_of({30 + i, 40 + i}), samplers.back()});
    texels.push_back({device().upload(Words{50 + i}), Format::r32ui});
    stored_images.push_back(image_of(Words(12)));
    stored_texels.push_back(zeros(12));
  }
  kernel(grid, {{"images", images},
                {"samplers", samplers},
                {"combined", combined},
                {"texels", texels},
                {"stored_images", stored_images},
                {"stored_texels", stored_texels}});
  for (std::uint32_t element = 0; element < 3; ++element) {
    Words sampled(12);
    Words fetched(12);
    for (std::uint32_t i = element; i < 12; i += 3) {
      sampled[i] = std::array{4020U, 3111U, 0U}[element];
      fetched[i] = 50 + element;
    }
    EXPECT_EQ(stored_images[element].download<std::uint32_t>(), sampled) << element;
    EXPECT_EQ(stored_texels[element].download(), fetched) << element;
  }
}

Kernel every_kind_in_glsl(const char* length, const char* index) {
  return glsl(
      R"(
    #extension GL_EXT_nonuniform_qualifier : require
    layout(local_size_x_id = 0) in;
    layout(binding = 0) uniform utexture2D images[N];
    layout(binding = 1) uniform sampler samplers[N];
    layout(binding = 2) uniform usampler2D combined[N];
    layout(binding = 3) uniform utextureBuffer texels[N];
    layout(binding = 4, r32ui) writeonly uniform uimage2D stored_images[N];
    layout(binding = 5, r32ui) writeonly uniform uimageBuffer stored_texels[N];
    const vec2 past = vec2(1.25, 0.5);
    #define STORE(k) { \
      uint a = textureLod(INDEX(usampler2D(images[INDEX(k)], samplers[INDEX(k)])), past, 0).x; \
      uint b = textureLod(combined[INDEX(k)], past, 0).x; \
      imageStore(stored_images[INDEX(k)], ivec2(i, 0), uvec4(a + 100 * b)); \
      imageStore(stored_texels[INDEX(k)], i, texelFetch(texels[INDEX(k)], 0)); }
    void main() {
      int i = int(gl_GlobalInvocationID.x);
    #if CONSTANT
      if (i % 3 == 0) STORE(0) else if (i % 3 == 1) STORE(1) else STORE(2)
    #else
      STORE(i % 3)
    #endif
    })",
      {.defines = {{"N", length}, {"INDEX", index}, {"CONSTANT", *index == '\0' ? "1" : "0"}}});
}

bool has_room_for_every_kind() {
  return limits().max_images >= 6;
}

TEST(DescriptorArrays, OfEveryKindWithConstantIndices) {
  if (!has_room_for_every_kind()) GTEST_SKIP() << "the device binds too few storage images";
  expect_every_kind(every_kind_in_glsl("3", ""), Threads{12});
}

TEST(DescriptorArrays, OfEveryKindWithNonUniformIndices) {
  if (!has_room_for_every_kind()) GTEST_SKIP() << "the device binds too few storage images";
  LOAD_OR_EXPECT_MISSING(sized, "shaderStorageImageArrayNonUniformIndexing",
                         every_kind_in_glsl("3", "nonuniformEXT"));
  expect_every_kind(sized, Threads{12});
  expect_every_kind(every_kind_in_glsl("", "nonuniformEXT"), Threads{12});
}

TEST(DescriptorArrays, OfEveryKindInSlang) {
  if (!has_room_for_every_kind()) GTEST_SKIP() << "the device binds too few storage images";
  LOAD_OR_EXPECT_MISSING(kernel, "shaderStorageImageArrayNonUniformIndexing", slang(R"(
    Texture2D<uint> images[];
    SamplerState samplers[3];
    Sampler2D<uint> combined[];
    Buffer<uint> texels[3];
    [format("r32ui")] RWTexture2D<uint> stored_images[];
    [format("r32ui")] RWBuffer<uint> stored_texels[];
    [numthreads(12, 1, 1)] void main(uint i : SV_DispatchThreadID) {
      let past = float2(1.25, 0.5);
      let k = NonUniformResourceIndex(i % 3);
      stored_images[k][uint2(i, 0)] =
          images[k].SampleLevel(samplers[k], past, 0) + 100 * combined[k].SampleLevel(past, 0);
      stored_texels[k][i] = texels[k][0];
    })"));
  expect_every_kind(kernel, Groups{1});
}

TEST(DescriptorArrays, ASamplerIsHeldOnlyToTheImagesThatItMeets) {
  SKIP_WITHOUT_IMAGES();
  const Kernel kernel = glsl(R"(
    layout(binding = 0) uniform utexture2D image;
    layout(binding = 1) uniform sampler samplers[2];
    layout(binding = 2) buffer R { uint result; };
    void main() { result = textureLod(usampler2D(image, samplers[1]), vec2(0.5), 0).x; })");
  const Sampler sharp{Sampler::Filter::nearest};
  const auto result = zeros(1);
  const auto with = [&](const Argument& samplers) {
    kernel(Groups{1}, {{"image", image_of({7})}, samplers, {"result", result}});
  };
  with({"samplers", {Sampler{}, sharp}});
  EXPECT_EQ(result.download()[0], 7U);
  EXPECT_REFUSED(with({"samplers", {sharp, Sampler{}}}), "`samplers[1]`", "use nearest");
}

TEST(DescriptorArrays, WrongArgumentsAreRefused) {
  const Kernel kernel = summer();
  const auto with = [&](const Argument& argument) { kernel(Groups{1}, {argument}); };
  EXPECT_REFUSED(with({"sum", zeros(1)}), "missing", "`bufs` (array of 2 buffers of uint32)");
  EXPECT_REFUSED(with({"bufs", zeros(1)}), "an array of 2 buffers", "a buffer was given");
  EXPECT_REFUSED(with({"bufs", numbered_buffers(3)}), "has 2 elements, and 3 were given");
  EXPECT_REFUSED(with({"sum", numbered_buffers(2)}), "an array was given");
  EXPECT_REFUSED(with({"bufs", Argument::Descriptors{zeros(1), device().allocate<float>(1)}}),
                 "`bufs`: element 1", "float32");
  EXPECT_REFUSED(with({"bufs", std::vector<Sampler>(2)}), "element 0", "a sampler was given");
}

TEST(DescriptorArrays, WhatCannotBeBoundIsRefusedByName) {
  EXPECT_REFUSED(glsl(R"(
    layout(binding = 0) uniform U { uint x; } blocks[2];
    layout(binding = 1) buffer R { uint result; };
    void main() { result = blocks[1].x; })"),
                 "`blocks`", "array of uniform blocks");
  EXPECT_REFUSED(glsl(R"(
    layout(binding = 0) uniform sampler2D flat_ones[2];
    layout(binding = 0) uniform sampler3D volumes[2];
    layout(binding = 1) buffer R { vec4 result; };
    void main() { result = texelFetch(flat_ones[0], ivec2(0), 0) + texelFetch(volumes[1], ivec3(0), 0); })"),
                 "shares binding 0", "another shape");
}

}  // namespace
}  // namespace wavegrid::test
