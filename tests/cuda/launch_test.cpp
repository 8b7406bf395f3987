#include <cstring>

#include "cuda/fixture.hpp"

namespace wavegrid::test {
namespace {

using stand_in::KernelLaunch;
using Triple = std::array<unsigned, 3>;
using CudaLaunch = OnStandIn;

template <class T>
T parameter(const KernelLaunch& launch, std::size_t index) {
  T value;
  std::memcpy(static_cast<void*>(&value), launch.parameters[index], sizeof value);
  return value;
}

constexpr const char* mark_source = R"(
  RWStructuredBuffer<uint> marks;
  [numthreads(8, 4, 1)] void main(uint3 id : SV_DispatchThreadID) { marks[id.y] = id.x; })";

TEST_F(CudaLaunch, PassesPointersAndThenValues) {
  const Kernel kernel = slang(add_source);
  const Signature& signature = kernel.signature();
  const std::size_t from_at =
      signature.find("from")->resource < signature.find("to")->resource ? 0 : 1;
  const auto from = zeros();
  const auto to = zeros(128).slice(3, 64);
  const auto* const of_from = cuda::pointer_of(from);
  const auto* const of_to = cuda::pointer_of(to);
  driver.settings.on_launch = [&](const KernelLaunch& launch) {
    EXPECT_EQ(launch.blocks, (Triple{5, 2, 1}));
    EXPECT_EQ(launch.threads, (Triple{64, 1, 1}));
    EXPECT_EQ(parameter<const void*>(launch, from_at), of_from);
    EXPECT_EQ(parameter<const void*>(launch, 1 - from_at), of_to);
    EXPECT_EQ((parameter<std::array<unsigned, 4>>(launch, 2)), (std::array{7U, 0U, 0U, 0U}));
  };
  kernel(Groups{5, 2}, {{"from", from}, {"to", to}, {"step", 7}});
  EXPECT_EQ(driver.calls["cuLaunchKernel"], 1);
  EXPECT_EQ(driver.calls["cuMemcpyDtoDAsync_v2"], 0);
}

TEST_F(CudaLaunch, RobustBuffersComeWithTheirSizes) {
  const Device robust = Device::open("cuda", {.robust_buffers = true});
  std::uint64_t size = 0;
  driver.settings.on_launch = [&](auto& launch) { size = parameter<std::uint64_t>(launch, 1); };
  robust.load(Source::slang(mark_source))(Groups{1}, {{"marks", robust.allocate<unsigned>(9)}});
  EXPECT_EQ(size, 36U);
}

TEST_F(CudaLaunch, ARaggedGridIsOneLaunchOfFullBlocks) {
  driver.settings.on_launch = [&](const KernelLaunch& launch) {
    EXPECT_EQ(launch.blocks, (Triple{3, 2, 3}));
    EXPECT_EQ(launch.threads, (Triple{8, 4, 1}));
    EXPECT_EQ(parameter<Triple>(launch, 1), (Triple{17, 5, 3}));
  };
  slang(mark_source)(Threads{17, 5, 3}, {{"marks", zeros()}});
  EXPECT_EQ(device().statistics().dispatches, 1U);
}

TEST_F(CudaLaunch, AGridPastTheLimitIsSplit) {
  std::vector<std::pair<Triple, Triple>> boxes;
  driver.settings.on_launch = [&](const KernelLaunch& launch) {
    EXPECT_EQ(parameter<Triple>(launch, 1), (Triple{9, 4 * 70000 - 1, 1}));
    boxes.emplace_back(parameter<Triple>(launch, 2), launch.blocks);
  };
  slang(mark_source)(Threads{9, 4 * 70000 - 1}, {{"marks", zeros()}});
  EXPECT_EQ(boxes, (decltype(boxes){{{0, 0, 0}, {2, 65535, 1}}, {{0, 65535, 0}, {2, 4465, 1}}}));
}

TEST_F(CudaLaunch, AnIndirectGridFillsTheGpuAndIsNotDownloaded) {
  const Kernel kernel = slang(mark_source);
  const auto counts = device().upload({3U, 2U, 1U});
  const unsigned* read = nullptr;
  driver.settings.on_launch = [&](const KernelLaunch& launch) {
    EXPECT_EQ(launch.blocks, (Triple{10 * 2048 / 32, 1, 1}));
    read = parameter<const unsigned*>(launch, 1);
    EXPECT_EQ(Words(read, read + 3), (Words{3, 2, 1}));
  };
  kernel(IndirectGroups(counts), {{"marks", zeros()}});
  EXPECT_EQ(read, cuda::pointer_of(counts));
  kernel(IndirectGroups(counts), {{"marks", counts}});
  EXPECT_NE(read, cuda::pointer_of(counts)) << "the kernel may change them as it runs";
  EXPECT_EQ(driver.calls["cuMemcpyDtoHAsync_v2"] + driver.calls["cuStreamSynchronize"], 0);
}

TEST_F(CudaLaunch, ArraysAndLargeBlocksGoThroughMemory) {
  const Kernel kernel = slang(R"(
    RWStructuredBuffer<uint> all[];
    uniform uint4 values[256];
    [numthreads(1, 1, 1)] void main(uint i : SV_DispatchThreadID) {
      all[NonUniformResourceIndex(i)][0] = values[i].x;
    })");
  std::vector<WordBuffer> all;
  std::vector<std::uint64_t> table;
  for (std::uint64_t count = 1; count <= 100; ++count) {
    all.push_back(zeros(count));
    table.insert(table.end(), {all.back().address(), 4 * count});
  }
  Words values(1024, 5);
  values.back() = 6;
  driver.settings.on_launch = [&](const KernelLaunch& launch) {
    EXPECT_TRUE(std::equal(table.begin(), table.end(), parameter<std::uint64_t*>(launch, 0)));
    EXPECT_TRUE(std::equal(values.begin(), values.end(), parameter<unsigned*>(launch, 1)));
  };
  kernel(Groups{100}, {{"all", all}, {"values", values}});
  EXPECT_EQ(driver.calls["cuLaunchKernel"], 1);
}

TEST_F(CudaLaunch, AMisalignedSliceIsCopiedInAndOut) {
  const auto words = device().upload({1U, 2U, 3U, 4U, 5U, 6U});
  driver.settings.on_launch = [&](const KernelLaunch& launch) {
    EXPECT_EQ(parameter<std::uint64_t>(launch, 0) % 16, 0U);
    for (int i = 0; i < 4; ++i) parameter<unsigned*>(launch, 0)[i] *= 10;
  };
  slang("RWStructuredBuffer<uint4> quads; [numthreads(1, 1, 1)] void main() { quads[0] *= 10; }")(
      Groups{1}, {{"quads", words.slice(1, 4)}});
  EXPECT_EQ(words.download(), (Words{1, 20, 30, 40, 50, 6}));
}

TEST_F(CudaLaunch, OverlappingBuffersGetAFormOfTheirOwn) {
  const auto words = zeros(128);
  add(words.slice(0, 64), words.slice(64, 64));
  add(words.slice(64, 64), words.slice(0, 64));
  EXPECT_EQ(driver.calls["cuModuleLoadData"], 1);
  add(words.slice(1, 64), words.slice(64, 64));
  EXPECT_EQ(driver.calls["cuModuleLoadData"], 2);
  add(words, words);
  EXPECT_EQ(driver.calls["cuModuleLoadData"], 2);
}

TEST_F(CudaLaunch, TellsWhatTheDriverDoesOfAKernel) {
  const Kernel kernel = slang(add_source, {.max_group_threads = 256});
  const PipelineInfo pipeline = kernel.pipeline();
  EXPECT_EQ(pipeline.registers, 24U);
  EXPECT_EQ(pipeline.spilled_bytes, 40U);
  EXPECT_EQ(pipeline.shared_bytes, 512U);
  EXPECT_EQ(pipeline.max_group_threads, 256U);
  EXPECT_TRUE(pipeline.full_waves);
  EXPECT_FALSE(slang(mark_source).pipeline().full_waves);
}

TEST_F(CudaLaunch, AGroupThatTheRegistersDoNotAllowIsRefused) {
  driver.settings.registers = 200;
  driver.settings.max_block_threads = 32;
  EXPECT_REFUSED(add(zeros(), zeros()), "64 threads", "200 registers", "limit is 32");
  EXPECT_EQ(driver.calls["cuLaunchKernel"], 0);
}

TEST_F(CudaLaunch, WhatCudaDoesNotTakeIsRefusedByName) {
  EXPECT_REFUSED(device().load(Source::glsl("#version 450\nvoid main() {}")), "CUDA", "GLSL");
  EXPECT_REFUSED(device().load(Source::spirv(compile_to_spirv(Source::slang(add_source)).words)),
                 "CUDA", "SPIR-V");
  EXPECT_REFUSED(device().allocate_image_2d(Format::rgba8, {4, 4}), "CUDA device has no images");
  EXPECT_REFUSED(
      slang("RWTexture2D<float4> picture; [numthreads(1, 1, 1)] void main() { picture[0] = 1; }"),
      "CUDA takes no images", "`picture`");
}

TEST_F(CudaLaunch, TakesUpTo64SingleBuffers) {
  const auto source_with = [](int count) {
    std::string declarations;
    std::string body;
    for (int i = 0; i < count; ++i) {
      declarations += "RWStructuredBuffer<uint> b" + std::to_string(i) + ";";
      body += "b" + std::to_string(i) + "[0] = 1;";
    }
    return declarations + "[numthreads(1, 1, 1)] void main() {" + body + "}";
  };
  EXPECT_REFUSED(slang(source_with(65)), "65 buffers", "limit is 64", "array");
  const Device robust = Device::open("cuda", {.robust_buffers = true});
  Arguments arguments;
  for (std::size_t i = 0; i < 64; ++i)
    arguments.emplace_back("b" + std::to_string(i), robust.allocate<unsigned>(i + 1));
  std::uint64_t size = 0;
  driver.settings.on_launch = [&](auto& launch) { size = parameter<std::uint64_t>(launch, 127); };
  robust.load(Source::slang(source_with(64)))(Groups{1}, arguments);
  EXPECT_EQ(size, 256U);
}

TEST_F(CudaLaunch, AFaultSaysThatTheContextIsLost) {
  add(zeros(), zeros());
  driver.settings.status = cuda::Status::illegal_address;
  EXPECT_TRUE(refuses([&] { device().wait(); },
                      {"CUDA_ERROR_ILLEGAL_ADDRESS", "context is lost", "`wavegrid check`"},
                      Error::Kind::device));
  driver.settings.status = cuda::Status::success;
}

}  // namespace
}  // namespace wavegrid::test
