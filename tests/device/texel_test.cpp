// Storage images of one dimension and with layers, texel buffers, and atomics on both.
#include "device/fixture.hpp"

namespace wavegrid::test {
namespace {

TEST(Texels, StorageImagesOfOneDimensionAndWithLayers) {
  SKIP_WITHOUT_IMAGES();
  const Kernel kernel = glsl(R"(
    layout(local_size_x = 4, local_size_y = 2) in;
    layout(binding = 0, r32ui) readonly uniform uimage1D row;
    layout(binding = 1, r32ui) readonly uniform uimage1DArray rows;
    layout(binding = 2, rgba32ui) writeonly uniform uimage2DArray planes;
    void main() {
      ivec3 at = ivec3(gl_GlobalInvocationID);
      imageStore(planes, at, uvec4(imageLoad(row, at.x).x, imageLoad(rows, at.xz).x,
                                   imageSize(planes).z, 10 * imageSize(row) + imageSize(rows).y));
    })");
  const Image row = device().allocate_image_1d(Format::r32ui, {5});
  const Image rows = device().allocate_layered_image_1d(Format::r32ui, {5, 2});
  const Image planes = device().allocate_layered_image_2d(Format::rgba32ui, {5, 3, 4});
  EXPECT_TRUE(rows.layered() && rows.dimensions() == 1 && !row.layered());
  row.upload(iota(5));
  rows.upload(iota(10));
  kernel(Threads{5, 3, 2}, {{"row", row}, {"rows", rows}, {"planes", planes}});
  Words expected;
  for (std::uint32_t i = 0; i < 30; ++i)
    expected.insert(expected.end(), {i % 5, i % 5 + i / 15 * 5, 4, 52});
  expected.resize(240);
  EXPECT_EQ(planes.download<std::uint32_t>(), expected);
  EXPECT_REFUSED(kernel(Groups{1}, {{"rows", row}}), "is 1D", "layered 1D");
}

TEST(Texels, ImageSizesAreChecked) {
  SKIP_WITHOUT_IMAGES();
  const Device& on = device();
  EXPECT_REFUSED(on.allocate_image_1d(Format::r32f, {4, 2}), "1D image", "height is 1");
  EXPECT_REFUSED(on.allocate_layered_image_1d(Format::r32f, {4, 2, 2}), "depth is 1");
  EXPECT_REFUSED(on.allocate_image_1d(Format::r32f, {limits().max_image_1d + 1}), "along an axis");
  EXPECT_REFUSED(on.allocate_layered_image_2d(Format::r32f, {1, 1, 0}), "0 layers");
  EXPECT_REFUSED(on.allocate_layered_image_2d(Format::r32f, {1, 1, limits().max_image_layers + 1}),
                 "layers", std::to_string(limits().max_image_layers));
}

TEST(Texels, AtomicsOnImagesAndTexelBuffers) {
  SKIP_WITHOUT_IMAGES();
  const Kernel kernel = glsl(R"(
    layout(local_size_x = 64) in;
    layout(binding = 0, r32ui) uniform uimage2DArray counts;
    layout(binding = 1, r32i) uniform iimageBuffer least;
    layout(binding = 2) buffer T { uint tickets[]; };
    void main() {
      int i = int(gl_GlobalInvocationID.x);
      tickets[i] = imageAtomicAdd(counts, ivec3(i % 2, 0, i % 4 / 2), 1u);
      imageAtomicMin(least, i % 3, 500 - i);
    })");
  const Image counts = device().allocate_layered_image_2d(Format::r32ui, {2, 1, 2});
  const auto least = device().allocate<std::int32_t>(3);
  const auto tickets = zeros(1000);
  kernel(Threads{1000}, {{"counts", counts}, {"least", least}, {"tickets", tickets}});
  EXPECT_EQ(counts.download<std::uint32_t>(), Words(4, 250));
  EXPECT_EQ(least.download(), (std::vector{-499, -497, -498}));
  Words sorted = tickets.download();
  std::ranges::sort(sorted);
  for (std::uint32_t i = 0; i < 1000; ++i) ASSERT_EQ(sorted[i], i / 4);
}

Kernel converter() {
  return slang(R"(
    Buffer<float4> src;
    [format("rgba32f")] RWBuffer<float4> dst;
    [numthreads(8, 1, 1)] void main(uint i : SV_DispatchThreadID) {
      uint from, to;
      src.GetDimensions(from);
      dst.GetDimensions(to);
      dst[i] = src[i] + float4(0, 0, from, to);
    })");
}

TEST(Texels, BuffersConvertTheirFormat) {
  SKIP_WITHOUT_IMAGES();
  const Kernel kernel = converter();
  const auto dst = device().allocate<float>(12);
  const auto expect = [&](const TexelBuffer& src, const std::vector<float>& expected) {
    kernel(Threads{2}, {{"src", src}, {"dst", dst}});
    const std::vector<float> result = dst.download();
    for (std::size_t i = 0; i < 8; ++i) EXPECT_NEAR(result[i], expected[i], 1e-3) << i;
  };
  expect({device().upload(Words{0xff003300, 0x00ff00ff}), Format::rgba8},
         {0, 0.2F, 2, 4, 1, 0, 3, 3});
  expect({device().upload<std::uint8_t>({51, 255, 0}), Format::r8}, {0.2F, 0, 3, 4, 1, 0, 3, 4});
  expect({device().upload<std::uint16_t>({0x3c00, 0xc000, 0x3800, 0}), Format::rg16f},
         {1, -2, 2, 4, 0.5, 0, 2, 4});
  expect({device().upload({1.5F, -8.0F}), Format::r32f}, {1.5, 0, 2, 4, -8, 0, 2, 4});
}

TEST(Texels, BuffersMayBeAnySlice) {
  SKIP_WITHOUT_IMAGES();
  const Kernel kernel = glsl(R"(
    layout(local_size_x = 8) in;
    layout(binding = 0) uniform usamplerBuffer src;
    layout(binding = 1, rgba8ui) writeonly uniform uimageBuffer dst;
    void main() {
      int i = int(gl_GlobalInvocationID.x);
      imageStore(dst, i, uvec4(texelFetch(src, i).x, textureSize(src), imageSize(dst), 0));
    })");
  const auto src = device().upload(iota(200));
  for (const std::uint32_t first : {0U, 1U, 64U, 67U}) {
    const auto dst = zeros(200);
    kernel(Threads{10}, {{"src", TexelBuffer{src.slice(first, 20), Format::r32ui}},
                         {"dst", dst.slice(first, 10)}});
    Words expected(200);
    for (std::uint32_t i = first; i < first + 10; ++i) expected[i] = i | 20 << 8 | 10 << 16;
    EXPECT_EQ(dst.download(), expected) << first;
  }
}

TEST(Texels, WrongBuffersAreRefused) {
  SKIP_WITHOUT_IMAGES();
  const Kernel kernel = converter();
  const auto floats = device().allocate<float>(6);
  const auto with = [&](const Argument& argument) { kernel(Groups{1}, {argument}); };
  EXPECT_REFUSED(with({"src", floats}), "does not say what format", "TexelBuffer{buffer");
  EXPECT_REFUSED(with({"src", {floats, Format::r32ui}}), "r32ui", "declares float32");
  EXPECT_REFUSED(with({"src", {floats, Format::rgba8}}), "are uint8", "float32 was given");
  EXPECT_REFUSED(with({"dst", {floats, Format::r32f}}), "declares rgba32f");
  EXPECT_REFUSED(with({"dst", floats}), "24 bytes", "whole number of rgba32f");
  EXPECT_REFUSED(with({"dst", floats.slice(0, 0)}), "0 texels");
  EXPECT_REFUSED(with({"dst", Sampler{}}), "storage texel buffer of rgba32f", "a sampler");
  const Kernel plain =
      slang("RWStructuredBuffer<float> b; [numthreads(1, 1, 1)] void main() { b[0] = 1; }");
  EXPECT_REFUSED(plain(Groups{1}, {{"b", TexelBuffer{floats, Format::r32f}}}),
                 "a texel buffer was given");
}

}  // namespace
}  // namespace wavegrid::test
