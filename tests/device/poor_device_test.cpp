// Refusals that the devices at hand have no cause for, from one that owns up to less.
#include "device/fixture.hpp"
#include "runtime/state.hpp"

namespace wavegrid::test {
namespace {

using detail::Access;

/// The fixture's device, with low limits and little support for formats.
class Poor final : public backend::Device {
 public:
  Poor() : real_(Access::state(device()).backend()), info_(real_.info()) {
    info_.limits.max_buffers = 3;
    info_.limits.max_sampled_images = 3;
    info_.limits.max_samplers = 2;
    info_.limits.max_buffer_texels = 16;
    info_.limits.texel_buffer_alignment = 2 * std::max(limits().buffer_alignment, 256U);
  }

  const DeviceInfo& info() const override { return info_; }
  backend::FormatSupport support_for(Format format) const override {
    if (format == Format::rg16) return {false, false, false, false, false};
    return {.storage_image = format != Format::r8,
            .sampled_image = format != Format::rgba32f,
            .linear_filter = format != Format::r32f};
  }

  Statistics statistics() const override { return real_.statistics(); }
  std::unique_ptr<backend::Memory> allocate(std::uint64_t bytes) override {
    return real_.allocate(bytes);
  }
  std::unique_ptr<backend::Texels> allocate_image(Format format, Extent size,
                                                  std::uint32_t dimensions, bool layered) override {
    return real_.allocate_image(format, size, dimensions, layered);
  }
  std::unique_ptr<backend::Program> build(const backend::ProgramDescription& kernel) override {
    return real_.build(kernel);
  }
  std::unique_ptr<backend::Timer> start_timer() override { return real_.start_timer(); }
  void upload(backend::Range to, const std::byte* from) override { real_.upload(to, from); }
  void download(backend::Range from, std::byte* to) override { real_.download(from, to); }
  void fill(backend::Range target, std::uint32_t word) override { real_.fill(target, word); }
  void copy(backend::Range from, backend::Range to) override { real_.copy(from, to); }
  void flush() override { real_.flush(); }
  void wait() override { real_.wait(); }

 private:
  backend::Device& real_;
  DeviceInfo info_;
};

class PoorDevice : public testing::Test {
 protected:
  static Device open() {
    auto state = std::make_shared<detail::DeviceState>();
    state->context = std::make_shared<detail::Context>(std::make_unique<Poor>());
    return Access::make<Device>(state);
  }

  Kernel load(const std::string& declarations, const std::string& expression) const {
    return poor.load(Source::slang(declarations + "RWStructuredBuffer<float> result;" +
                                   "[numthreads(1, 1, 1)] void main() { result[0] = " + expression +
                                   "; }"));
  }

  float run(const Kernel& kernel, const Argument& argument) const {
    const auto result = poor.allocate<float>(1);
    kernel(Groups{1}, {argument, {"result", result}});
    return result.download()[0];
  }

  Image image(Format format) const { return poor.allocate_image_2d(format, {1, 1}); }

  Device poor = open();
};

TEST_F(PoorDevice, NamesTheFormatThatItLacks) {
  SKIP_WITHOUT_IMAGES();
  EXPECT_REFUSED(image(Format::rg16), "no images of rg16");
  const Kernel sample = load("Sampler2D<float> t;", "t.SampleLevel(0.5, 0)");
  EXPECT_REFUSED(run(sample, {"t", image(Format::rgba32f)}), "no sampled images of rgba32f");
  EXPECT_REFUSED(
      run(load("[format(\"r8\")] RWTexture2D<float> t;", "t[uint2(0)]"), {"t", image(Format::r8)}),
      "no storage images of r8");
  const TexelBuffer texels{poor.allocate<std::uint16_t>(2), Format::rg16};
  EXPECT_REFUSED(run(load("Buffer<float2> t;", "t[0].x"), {"t", texels}),
                 "no uniform texel buffers of rg16");
  EXPECT_REFUSED(run(load("[format(\"rg16\")] RWBuffer<float2> t;", "t[0].x"), {"t", texels}),
                 "no storage texel buffers of rg16");
}

TEST_F(PoorDevice, AFormatWithNoFilterCanStillBeRead) {
  SKIP_WITHOUT_IMAGES();
  const Image floats = image(Format::r32f);
  floats.upload(std::vector{2.5F});
  const Kernel sample = load("Sampler2D<float> t;", "t.SampleLevel(0.5, 0)");
  EXPECT_REFUSED(run(sample, {"t", floats}), "no linear filter for r32f", "use nearest");
  EXPECT_EQ(run(sample, {"t", {floats, Sampler{Sampler::Filter::nearest}}}), 2.5);
  EXPECT_EQ(run(load("Sampler2D<float> t;", "t.Load(int3(0))"), {"t", floats}), 2.5);
}

TEST_F(PoorDevice, CountsEveryElementOfAnArray) {
  EXPECT_REFUSED(load("StructuredBuffer<float> b[3];", "b[2][0]"), "4 buffers", "limit is 3");
  EXPECT_REFUSED(load("Texture2D<float> t[4];", "t[0][uint2(0)]"), "4 sampled images",
                 "limit is 3");
  EXPECT_REFUSED(load("Sampler2D<float> t[3];", "t[0].SampleLevel(0, 0)"), "3 samplers",
                 "limit is 2");
  LOAD_OR_EXPECT_MISSING(open_ended, "runtimeDescriptorArray",
                         load("StructuredBuffer<float> b[];", "b[1][0]"));
  const auto one = poor.upload({1.0F});
  EXPECT_EQ(run(open_ended, {"b", {one, one}}), 1);
  EXPECT_REFUSED(run(open_ended, {"b", {one, one, one}}), "4 buffers", "limit is 3");
}

TEST_F(PoorDevice, TexelBuffersHaveTheirOwnLimits) {
  const Kernel kernel = load("Buffer<float> t;", "t[0]");
  const auto floats = poor.allocate<float>(1024);
  EXPECT_REFUSED(run(kernel, {"t", {floats, Format::r32f}}), "1024 texels", "1 to 16");
  // Only the texel buffer would get a stand-in, and the two would no longer be the same memory.
  const auto slice = floats.slice(poor.info().limits.texel_buffer_alignment / 8, 4);
  EXPECT_REFUSED(kernel(Groups{1}, {{"t", {slice, Format::r32f}}, {"result", slice}}), "overlap");
}

}  // namespace
}  // namespace wavegrid::test
