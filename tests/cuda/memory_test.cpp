#include <thread>
#include <utility>

#include "cuda/fixture.hpp"

namespace wavegrid::test {
namespace {

using stand_in::Command;
using CudaMemory = OnStandIn;

constexpr std::size_t mebibyte = 1 << 20;
constexpr AllocateOptions as_it_is{.zeroed = false};

TEST_F(CudaMemory, SmallBlocksAreReusedWithoutTheDriver) {
  for (std::size_t i = 0; i < 10; ++i) {
    const auto buffer = zeros(1000 + i);
    EXPECT_EQ(buffer.download(), Words(1000 + i));
    buffer.fill(1);
  }
  EXPECT_EQ(driver.calls["cuMemAllocFromPoolAsync"], 1);
  EXPECT_EQ(device().statistics().bytes_allocated, 4 * 10045U);
}

TEST_F(CudaMemory, ABlockThatAnotherStreamMayStillUseIsNotReused) {
  const Stream other = device().create_stream();
  const std::uint64_t busy = zeros().address();
  const OnStream on(other);
  const auto second = zeros();
  EXPECT_NE(second.address(), busy);
  device().wait();
  EXPECT_EQ(zeros().address(), busy);
  EXPECT_EQ(device().statistics().barriers, 0U);
}

TEST_F(CudaMemory, ALargeBlockIsFreedAfterEveryUse) {
  for (const bool has_pools : {true, false}) {
    driver.settings.has_pools = has_pools;
    const Device fresh = Device::open("cuda");
    std::vector<Command> reads;
    {
      const auto large = fresh.allocate<std::uint32_t>(16 * mebibyte, as_it_is);
      EXPECT_EQ(driver.calls["cuMemAlloc_v2"] != 0, !has_pools);
      for (int i = 0; i < 2; ++i) {
        const OnStream on(fresh.create_stream());
        fresh.allocate<std::uint32_t>(1).copy_from(large.slice(0, 1));
        reads.push_back(last("copy"));
      }
    }
    for (const Command& read : reads)
      EXPECT_TRUE(has_pools ? last("free").follows(read) : has_finished(read));
  }
}

TEST_F(CudaMemory, ThePoolKeepsRoomForScratchBesideWhatIsInUse) {
  const auto held = device().allocate<std::byte>(512 * mebibyte, as_it_is);
  EXPECT_EQ(driver.release_threshold, (512 + 256) * mebibyte);
}

TEST_F(CudaMemory, WhatIsKeptIsGivenUpBeforeMemoryRunsOut) {
  device().allocate<std::byte>(30 * mebibyte, as_it_is);
  const auto held = device().allocate<std::byte>(1000 * mebibyte, as_it_is);
  EXPECT_EQ(driver.calls["cuMemPoolTrimTo"], 1);
  EXPECT_TRUE(refuses([&] { device().allocate<std::byte>(100 * mebibyte); },
                      {"out of memory", "100 MiB", "24 of its 1024 MiB"}, Error::Kind::device));
  EXPECT_EQ(zeros(3).download(), Words(3));
}

using CudaLifetime = OnStandIn;

/// One of each kind of object, with work queued.
std::vector<std::shared_ptr<void>> busy_objects(const char* source) {
  const Device device = Device::open("cuda");
  const Stream stream = device.create_stream();
  const OnStream on(stream);
  const Kernel kernel = device.load(Source::slang(source));
  const auto buffer = device.allocate<std::uint32_t>(64);
  const auto timer = std::make_shared<Timer>(device.start_timer());
  kernel(Groups{1}, {{"from", buffer}, {"to", buffer}, {"step", 1}});
  return {std::make_shared<Device>(device), std::make_shared<Stream>(stream),
          std::make_shared<Kernel>(kernel), std::make_shared<AnyBuffer>(buffer), timer};
}

TEST_F(CudaLifetime, ObjectsEndInAnyOrderAndOnAnyThread) {
  std::array<std::size_t, 5> order{0, 1, 2, 3, 4};
  do {
    auto objects = busy_objects(add_source);
    for (const std::size_t index : order) std::thread([&] { objects[index].reset(); }).join();
    ASSERT_EQ(driver.handles.size() + driver.regions.size(), 0U);
    ASSERT_TRUE(has_finished(last("launch")));
    driver.finished.clear();
  } while (std::ranges::next_permutation(order).found);
}

TEST_F(CudaLifetime, ObjectsOutliveTheDriver) {
  auto objects = busy_objects(add_source);
  driver.settings.status = static_cast<cuda::Status>(4);  // CUDA_ERROR_DEINITIALIZED
  objects.clear();
  EXPECT_EQ(driver.retains, 0);
  driver.handles.clear();
  for (const auto& [address, region] : std::exchange(driver.regions, {}))
    std::free(reinterpret_cast<void*>(address));  // NOLINT(performance-no-int-to-ptr)
}

TEST_F(CudaLifetime, StreamsAndModulesDoNotPileUp) {
  const auto buffer = zeros();
  for (int i = 0; i < 100; ++i) {
    slang(add_source)(Groups{1}, {{"from", buffer}, {"to", buffer}, {"step", 1}},
                      {.stream = device().create_stream()});
  }
  EXPECT_GE(driver.calls["cuModuleUnload"], 64);
  EXPECT_LT(driver.calls["cuEventCreate"], 70);
}

TEST_F(CudaLifetime, AThreadKeepsTheContextThatItHad) {
  const auto current = [] {
    CUctx_st* context = nullptr;
    cuda::driver().cuCtxGetCurrent(&context);
    return context;
  };
  std::thread([&] {
    const Device second = Device::open("cuda:1");
    EXPECT_EQ(second.upload({1U}).download(), Words{1});
    EXPECT_EQ(current(), nullptr);
    zeros();
    CUctx_st* const first = current();
    EXPECT_EQ(second.upload({2U}).download(), Words{2});
    EXPECT_EQ(current(), first);
  }).join();
}

}  // namespace
}  // namespace wavegrid::test
