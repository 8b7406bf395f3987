// No valid module can hurt the host.
#include "engine/fixture.hpp"
#include "spirv/rewrite.hpp"
#include "support/fail.hpp"

namespace wavegrid::test {
namespace {

/// Each thread adds 100 through a wild index, and reads through it. Then they all read what is
/// left.
void expect_bounded(const std::string& declarations, const std::string& element) {
  // Just past the end, negative, and those that wrap to element 0 or 1 when made byte offsets.
  const Words wild{8, 9, 0xffffffff, 0x40000000, 0x40000001, 0x80000000, 0x7fffffff, 0xc0000001};
  for (const bool is_uniform : {false, true}) {
    SCOPED_TRACE(element + (is_uniform ? ", uniform" : ""));
    Words data = wild;
    data.resize(24);
    const std::string code = text(R"(
      layout(local_size_x = 8) in;
      {}
      #define AT(i) {}
      void main() {{
        uint t = gl_LocalInvocationIndex;
        for (uint i = 0; i < 8; ++i) AT(i) = 7;
        barrier();
        for (uint i = 0; i < 8; ++i) {{
          uint index = data[{}];
          AT(index) = 100;
          data[8 + t] += AT(index);
        }}
        barrier();
        data[16 + t] = AT(t);
      }})",
                                  declarations, element, is_uniform ? "i" : "(t + i) % 8");
    Words expected = wild;
    expected.resize(16, 0);
    expected.resize(24, 7);
    EXPECT_EQ(run(open_engine(), code, Groups{1}, data), expected);
  }
}

TEST(Safety, ArraysOutOfBoundsReadZeroAndDropWrites) {
  expect_bounded("shared uint a[8]; shared uint b[8];", "a[i]");
  expect_bounded("shared uint a[4][8];", "a[1][i]");
  expect_bounded("uint a[8];", "a[i]");
  expect_bounded("struct S { uint a[8]; uint b[8]; } s;", "s.a[i]");
}

TEST(Safety, ASliceEndsWhereItSays) {
  const Device device = open_engine();
  const auto whole = device.upload(Words(64, 5));
  const auto data = device.allocate<std::uint32_t>(40);
  const Kernel kernel = load(device, R"(
    layout(local_size_x = 40) in;
    layout(binding = 1) buffer Part { uint part[]; };
    void main() {
      uint t = gl_LocalInvocationIndex;
      data[t] = part[t] + part[t - 40] + part[t + 0x40000000] + atomicAdd(part[t + 20], 1);
      part[t] = 1;
      part[t - 40] = 2;
    })");
  kernel(Groups{1}, {{"data", data}, {"part", whole.slice(16, 20)}});
  Words read(20, 5);
  read.resize(40, 0);
  EXPECT_EQ(data.download(), read);
  Words left(64, 5);
  std::fill_n(left.begin() + 16, 20, 1);
  EXPECT_EQ(whole.download(), left);
}

TEST(Safety, AnAddressReachesOnlyLiveBuffers) {
  const Device device = open_engine();
  const auto live = device.upload(Words{11, 12});
  const std::uint64_t freed = device.upload(Words{21, 22}).address();
  std::uint32_t on_the_host = 31;
  const auto addresses = device.upload<std::uint64_t>(
      {live.address() + 4, live.address() + 8, live.address() - 4, 0, freed, ~std::uint64_t{3},
       reinterpret_cast<std::uintptr_t>(&on_the_host), live.address() + (std::uint64_t{1} << 60)});
  const auto data = device.allocate<std::uint32_t>(8);
  const Kernel kernel = load(device, R"(
    layout(local_size_x = 8) in;
    layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };
    layout(binding = 1) buffer Addresses { Word words[]; };
    void main() {
      uint t = gl_LocalInvocationIndex;
      data[t] = words[t].value;
      words[t].value = 99;
      atomicAdd(words[t].value, 1);
    })");
  kernel(Groups{1}, {{"data", data}, {"words", addresses.as<std::byte>()}});
  EXPECT_EQ(data.download(), (Words{12, 0, 0, 0, 0, 0, 0, 0}));
  EXPECT_EQ(live.download(), (Words{11, 100}));
  EXPECT_EQ(on_the_host, 31U);
}

TEST(Safety, ImagesAndDescriptorArraysHaveEdges) {
  const Device device = open_engine();
  const Image image = device.allocate_image_2d(Format::r32ui, {2, 2});
  image.upload(Words{1, 2, 3, 4});
  const auto only = device.upload(Words{10});
  const Words read = run(device, R"(
    layout(local_size_x = 4) in;
    layout(binding = 1, r32ui) uniform uimage2D image;
    layout(binding = 2) buffer Many { uint first; } many[];
    void main() {
      int t = int(gl_LocalInvocationIndex);
      ivec2 at = ivec2(t - 1, 1);
      data[t] = imageLoad(image, at).x + many[nonuniformEXT(t - 1)].first;
      imageStore(image, at, uvec4(7));
      imageAtomicAdd(image, at.yx, 1);
      many[nonuniformEXT(t + 1)].first = 0;
    })",
                         Groups{1}, Words(4), {{"image", image}, {"many", std::vector{only}}});
  EXPECT_EQ(read, (Words{0, 13, 4, 0}));
  EXPECT_EQ(image.download<std::uint32_t>(), (Words{1, 3, 7, 8}));
  EXPECT_EQ(only.download(), Words{10});
}

TEST(Safety, DivisionDoesNotTrap) {
  const Words result = run(open_engine(), R"(
    layout(local_size_x = 2) in;
    void main() {
      uint t = gl_LocalInvocationIndex;
      int least = int(data[0]), by = int(data[1 + t]);
      data[3 + t] = least / by;
      data[5 + t] = uint((int64_t(least) << 32) / int64_t(by) >> 32);
      data[7 + t] = data[0] / uint(by) + uint(uint64_t(data[0]) / uint64_t(by));
      data[9 + t] = least % by;
    })",
                           Groups{1}, {0x80000000, 0, 0xffffffff, 1, 1, 1, 1, 1, 1, 1, 1});
  EXPECT_EQ(Words(result.begin() + 3, result.end()),
            (Words{0, 0x80000000, 0, 0x80000000, 0, 0, 0x80000000, 0}));
}

TEST(Safety, AnInfinityHasNoFraction) {
  EXPECT_EQ(run(open_engine(), R"(layout(local_size_x = 1) in;
    void main() { float whole; data[0] = floatBitsToUint(modf(uintBitsToFloat(data[0]), whole)); })",
                Groups{1}, {0xff800000}),
            Words{0x80000000});
}

constexpr const char* endless = R"(layout(local_size_x = 64) in;
  void main() {
    uint sum = 0;
    while (data[0] == 0) {
      sum += gl_LocalInvocationIndex;
    }
    data[1] = sum;
  })";

TEST(Safety, AnEndlessKernelStopsAtItsBudgetAndNamesItsLine) {
  for (const Schedule schedule : schedules) {
    const Device device = open_engine("cpu:8", {.schedule = schedule, .max_steps = 3'000'000});
    EXPECT_STOPPED(run(device, endless, Groups{100000}, Words(2)), "3000000 steps", "kernel.comp:5",
                   "--max-steps");
    EXPECT_EQ(run(device, endless, Groups{3}, {1, 9}), (Words{1, 0}));
  }
  const Device device = open_engine("cpu", {.max_steps = 100'000});
  const Kernel kernel = device.load(Source::slang(R"(RWStructuredBuffer<uint> data;
    [numthreads(1, 1, 1)] void main() {
      data[1] = 1;
      for (uint i = 0; i != 7; i += 2) data[0] += i;
      data[1] = 2;
    })"));
  EXPECT_STOPPED(kernel(Groups{1}, {{"data", device.upload(Words(2))}}), "kernel.slang:4");
}

TEST(Safety, TheBudgetIsNotUsedUpByManyGroups) {
  const Words result = run(open_engine("cpu", {.max_steps = 100'000}), R"(
    layout(local_size_x = 1) in;
    void main() { for (uint i = 0; i < data[0]; ++i) atomicAdd(data[1], 1); })",
                           Groups{5000}, {10, 0});
  EXPECT_EQ(result[1], 50000U);
}

TEST(Safety, ALaunchCanBeInterrupted) {
  int asked = 0;
  const Device device = open_engine(
      "cpu", {.max_steps = ~std::uint64_t{0}, .interrupted = [&] { return ++asked == 3; }});
  EXPECT_STOPPED(run(device, endless, Groups{64}, Words(2)), "interrupted");
  EXPECT_EQ(asked, 3);
}

TEST(Safety, ALaunchIsInterruptedWhicheverThreadIsLeftRunning) {
  for (const std::uint32_t stuck : {0U, 1U}) {
    int asked = 0;
    const Device device =
        open_engine("cpu", {.threads = 2, .interrupted = [&] { return ++asked == 100; }});
    EXPECT_STOPPED(run(device, R"(layout(local_size_x = 1) in;
      void main() {
        uint last = gl_WorkGroupID.x == data[0] ? 1 : 200000;
        for (uint i = 0; i != last; i += 2) data[1 + gl_WorkGroupID.x] += i;
      })",
                       Groups{2}, {stuck, 0, 0}),
                   "interrupted");
  }
}

TEST(Safety, AbsurdKernelsAreRefusedWhenTheyLoad) {
  const Device device = open_engine();
  const std::string use = "void main() { a[data[0]] = 1; data[1] = a[data[2]]; }";
  EXPECT_REFUSED(load(device, "layout(local_size_x = 1) in; shared uint a[1 << 28];" + use),
                 "shared memory");
  EXPECT_REFUSED(load(device, "layout(local_size_x = 1) in; uint a[1 << 28];" + use),
                 "private memory");
  EXPECT_REFUSED(load(device, "layout(local_size_x = 1024) in; uint a[100000];" + use),
                 "1024 threads", "256 MiB");

  std::string doubling = "layout(local_size_x = 1) in; void f0() { data[0] += 1; }";
  for (int i = 1; i <= 60; ++i) doubling += text("void f{}() {{ f{}(); f{}(); }}", i, i - 1, i - 1);
  EXPECT_REFUSED(load(device, doubling + "void main() { f60(); }"), "inlined", "limit");
}

TEST(Safety, MoreMemoryThanTheHostHasIsAnError) {
  const Device device = open_engine();
  const Limits& limits = device.info().limits;
  std::vector<Buffer<std::byte>> held;  // never touched, so the system gives no pages for them
  EXPECT_STOPPED(
      for (std::uint64_t bytes = 0; bytes <= limits.memory_bytes; bytes += 1 << 30) {
        held.push_back(device.allocate<std::byte>(1 << 30, {.zeroed = false}));
      },
      "out of memory");
  held.clear();
  EXPECT_EQ(device.upload(Words{1}).download(), Words{1});
}

TEST(Safety, WhatTheEngineLacksIsRefusedByName) {
  const auto glsl = [](const std::string& code) {
    open_engine().load(Source::glsl("#version 460\n" + code));
  };
  EXPECT_REFUSED(glsl(R"(
    #extension GL_KHR_cooperative_matrix : require
    #extension GL_KHR_memory_scope_semantics : require
    layout(local_size_x = 32) in;
    layout(binding = 0) buffer Data { float data[]; };
    void main() {
      coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseAccumulator> m;
      coopMatLoad(m, data, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
      coopMatStore(m, data, 64, 8, gl_CooperativeMatrixLayoutRowMajor);
    })"),
                 "cooperativeMatrix");
  EXPECT_REFUSED(glsl(R"(
    #extension GL_EXT_ray_query : require
    layout(local_size_x = 1) in;
    layout(binding = 0) buffer Data { uint data[]; };
    void main() { rayQueryEXT query; data[0] = uint(rayQueryProceedEXT(query)); })"),
                 "rayQuery");
}

TEST(Safety, AnArrayThatItsDefaultsLeaveEmptyLoadsWithAWarning) {
  const Device device = open_engine();
  const std::string code = R"(#version 450
    layout(local_size_x = 1) in;
    layout(constant_id = 0) const uint n = 4;
    layout(constant_id = 1) const uint m = 1;
    shared uint a[n / 4 * m];
    layout(binding = 0) buffer Data { uint data[]; };
    void main() { a[data[0]] = 5; data[1] = a[data[0]]; })";
  // No compiler writes such a module from so little, so its default is changed afterwards.
  spirv::Module module = spirv::parse(compile_to_spirv(Source::glsl(code)).words);
  spirv::specialize(module, 0, 2);
  const Source source = Source::spirv(spirv::serialize(module));
  const Kernel kernel = device.load(source);
  EXPECT_NE(kernel.warnings().find("length comes to 0"), std::string::npos);
  const auto data = device.upload(Words{0, 9});
  kernel(Groups{1}, {{"data", data}});
  EXPECT_EQ(data.download(), (Words{0, 0}));
  EXPECT_REFUSED(device.load(source, {.constants = {{"m", 3}}}), "length comes to 0");
}

}  // namespace
}  // namespace wavegrid::test
