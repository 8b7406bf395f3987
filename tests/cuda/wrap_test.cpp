#include "cuda/fixture.hpp"

namespace wavegrid::test {
namespace {

using stand_in::Command;
using CudaWrap = OnStandIn;

TEST_F(CudaWrap, SharesTheUsersMemory) {
  Words words{1, 2, 3, 4, 5, 6};
  const auto middle = cuda::wrap(device(), as_users(words) + 1, 4);
  EXPECT_EQ(cuda::pointer_of(middle), &words[1]);
  EXPECT_EQ(middle.download(), (Words{2, 3, 4, 5}));
  middle.fill(9);
  EXPECT_EQ(words, (Words{1, 9, 9, 9, 9, 6}));
  EXPECT_EQ(device().statistics().bytes_allocated, 0U);
  EXPECT_TRUE(cuda::wrap<float>(device(), nullptr, 0).empty());
}

TEST_F(CudaWrap, RefusesWhatTheGpuDoesNotHold) {
  std::array<Words, 4> words{Words(8), Words(8), Words(8), Words(8)};
  EXPECT_REFUSED(cuda::wrap<float>(device(), nullptr, 1), "null");
  EXPECT_REFUSED(cuda::wrap(device(), words[0].data(), 8), "host memory", "Device::upload");
  EXPECT_REFUSED(cuda::wrap(device(), as_users(words[1], cuda::MemoryType::host), 8),
                 "host memory");
  EXPECT_REFUSED(cuda::wrap(device(), as_users(words[2], cuda::MemoryType::device, 1), 8), "cuda:1",
                 "cuda:0");
  EXPECT_REFUSED(cuda::wrap(device(), as_users(words[3]) + 2, 7), "7 elements", "ends after 6");
  EXPECT_REFUSED(cuda::wrap(device(), words[3].data(), std::size_t{1} << 62), "ends after 8");
  const auto own = zeros(8);
  EXPECT_REFUSED(cuda::wrap(device(), cuda::pointer_of(own), 9), "ends after 8");
}

TEST_F(CudaWrap, RefusesOtherDevicesAndTheirStreams) {
  const Device cpu = Device::open("cpu");
  Words words(1);
  EXPECT_REFUSED(cuda::wrap(cpu, words.data(), 1), "CUDA devices", "cpu");
  EXPECT_REFUSED(cuda::wrap(cpu, nullptr), "CUDA devices");
  EXPECT_REFUSED(cuda::pointer_of(cpu.allocate<float>(1)), "CUDA devices");
  EXPECT_REFUSED(cuda::handle_of(cpu.create_stream()), "CUDA devices");
  const Stream of_second = Device::open("cuda:1").create_stream();
  EXPECT_REFUSED(cuda::wrap(device(), cuda::handle_of(of_second)), "primary context of cuda:0");
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  auto* const per_thread = reinterpret_cast<CUstream_st*>(cuda::per_thread_stream);
  EXPECT_REFUSED(cuda::wrap(device(), per_thread), "cudaStreamPerThread");
}

TEST_F(CudaWrap, WrapsOfOneAllocationOverlap) {
  Words words(128);
  std::uint32_t* const users = as_users(words);
  const auto own = zeros(128);
  for (std::uint32_t* const start : {users, cuda::pointer_of(own)}) {
    const auto low = cuda::wrap(device(), start, 64);
    EXPECT_FALSE(low.overlaps(cuda::wrap(device(), start + 64, 64)));
    EXPECT_REFUSED(scan_into(low, Op::sum, cuda::wrap(device(), start + 63, 64)), "overlap");
    EXPECT_EQ(low.overlaps(own), start != users);
  }
}

TEST_F(CudaWrap, StreamsMeetInMemoryWhoseWrapIsGone) {
  std::array<Words, 2> words{Words(64), Words(64)};
  const Stream one = device().create_stream();
  const Stream two = device().create_stream();
  const auto source = zeros();
  const Command first = add(source, cuda::wrap(device(), as_users(words[0]), 64), one);
  EXPECT_FALSE(add(source, cuda::wrap(device(), as_users(words[1]), 64), two).follows(first));
  EXPECT_TRUE(add(source, cuda::wrap(device(), words[0].data(), 64), two).follows(first));
}

TEST_F(CudaWrap, StreamsMeetThereAfterThousandsOfOtherWraps) {
  std::vector<Words> words(3000, Words(64));
  const Stream one = device().create_stream();
  const Stream two = device().create_stream();
  const auto source = zeros();
  const Command first = add(source, cuda::wrap(device(), as_users(words[0]), 64), one);
  for (Words& other : words) cuda::wrap(device(), as_users(other), 64);
  EXPECT_TRUE(add(source, cuda::wrap(device(), words[0].data(), 64), two).follows(first));
}

TEST_F(CudaWrap, AUsersStreamIsUsedAndNotDestroyed) {
  const auto a = zeros();
  const auto b = zeros();
  CUstream_st* users = nullptr;
  cuda::driver().cuStreamCreate(&users, 0);
  const Command on_users = add(a, b, cuda::wrap(device(), users));
  EXPECT_EQ(on_users.stream, users);
  cuda::driver().cuStreamDestroy(users);
  const Command on_default = add(b, a, cuda::wrap(device(), nullptr));
  EXPECT_EQ(on_default.stream, nullptr);
  EXPECT_TRUE(on_default.follows(on_users));
}

TEST_F(CudaWrap, ADownloadOfWhatTheUserMayWriteKeepsToTheCurrentStream) {
  Words words(4);
  const Stream stream = device().create_stream();
  const OnStream on(stream);
  cuda::wrap(device(), as_users(words), 4).download();
  EXPECT_EQ(last("download").stream, cuda::handle_of(stream));
}

}  // namespace
}  // namespace wavegrid::test
