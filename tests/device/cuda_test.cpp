// wavegrid beside a program's own CUDA, on a real GPU. tests/cuda/ has what needs none.
#include <wavegrid/cuda.hpp>

#include "backend/cuda/cuda_device.hpp"
#include "device/fixture.hpp"

namespace wavegrid::test {
namespace {

using cuda::Address;
using cuda::Status;
using WordBuffer = Buffer<std::uint32_t>;

constexpr std::uint32_t size = 256;

constexpr const char* users_source = R"(
extern "C" __global__ void write_late(unsigned* words, unsigned value, unsigned milliseconds) {
  for (const long long start = clock64(); clock64() - start < 1500000LL * milliseconds;) {}
  if (words) words[threadIdx.x] = value;
})";

/// The program's own CUDA.
class BesideCuda : public testing::Test {
 protected:
  void SetUp() override {
    if (!device().info().id.starts_with("cuda")) GTEST_SKIP() << "it needs a CUDA device";
    const cuda::Gpu& gpu =
        cuda::CudaDevice::of(detail::Access::state(device()).backend()).context()->gpu;
    api = &gpu.api;
    current_.emplace(gpu);
    static const std::string image = gpu.adapter.nvrtc.compile(users_source, gpu.adapter.sm);
    check(api->cuModuleLoadData(&module_, image.c_str()));
    check(api->cuModuleGetFunction(&function_, module_, "write_late"));
    add_ = slang(R"(
      StructuredBuffer<uint> from;
      RWStructuredBuffer<uint> to;
      [numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) { to[i] = from[i] + 1; })");
    // A kernel's first launch may wait for the whole GPU, and so hide a missing wait.
    add(zeros(size), zeros(size));
    write_late(nullptr, nullptr, 0, 0);
    check(api->cuStreamSynchronize(nullptr));
  }

  void TearDown() override {
    if (api == nullptr) return;
    device().wait();
    check(api->cuStreamSynchronize(nullptr));
    for (const Address address : allocated_) check(api->cuMemFree(address));
    check(api->cuModuleUnload(module_));
  }

  void check(Status status) const { api->check(status, "doing the test's own work"); }

  /// For what wavegrid itself never calls.
  template <class... Arguments>
  void call(const char* name, Arguments... arguments) const {
    check(SharedLibrary("libcuda.so.1").function<Status (*)(Arguments...)>(name)(arguments...));
  }

  std::uint32_t* allocate(std::size_t count, bool managed = false) {
    Address& address = allocated_.emplace_back();
    managed ? call("cuMemAllocManaged", &address, 4 * count, 1U)
            : check(api->cuMemAlloc(&address, 4 * count));
    check(api->cuMemsetD32Async(address, 0, count, nullptr));
    check(api->cuStreamSynchronize(nullptr));
    return reinterpret_cast<std::uint32_t*>(address);  // NOLINT(performance-no-int-to-ptr)
  }

  /// Holds the stream up, and then sets `size` words, unless they are null.
  void write_late(CUstream_st* stream, void* words, unsigned value, unsigned milliseconds = 30) {
    std::array<void*, 3> parameters{static_cast<void*>(&words), &value, &milliseconds};
    check(
        api->cuLaunchKernel(function_, 1, 1, 1, size, 1, 1, 0, stream, parameters.data(), nullptr));
  }

  Words read(CUstream_st* stream, const std::uint32_t* from, std::size_t count = size) const {
    Words words(count);
    check(api->cuMemcpyDtoHAsync(words.data(), reinterpret_cast<Address>(from), 4 * count, stream));
    check(api->cuStreamSynchronize(stream));
    return words;
  }

  void add(const WordBuffer& from, const WordBuffer& to, const Stream& stream = {}) const {
    add_(Groups{size / 64}, {{"from", from}, {"to", to}}, {.stream = stream});
  }

  const cuda::Api* api = nullptr;

 private:
  std::optional<cuda::Current> current_;
  CUmod_st* module_ = nullptr;
  CUfunc_st* function_ = nullptr;
  Kernel add_;
  std::vector<Address> allocated_;
};

TEST_F(BesideCuda, TheDevicesStreamIsOrderedWithTheDefaultStream) {
  for (const bool managed : {false, true}) {
    std::uint32_t* const from = allocate(size, managed);
    const auto to = zeros(size);
    write_late(nullptr, from, 7);
    add(cuda::wrap(device(), from, size), to);
    EXPECT_EQ(read(nullptr, cuda::pointer_of(to)), Words(size, 8));
    write_late(nullptr, cuda::pointer_of(to), 9);
    EXPECT_EQ(to.download(), Words(size, 9));
  }
}

TEST_F(BesideCuda, WorkGoesToTheUsersStream) {
  CUstream_st* created = nullptr;
  check(api->cuStreamCreate(&created, cuda::stream_non_blocking));
  for (CUstream_st* const users : {created, static_cast<CUstream_st*>(nullptr)}) {
    std::uint32_t* const from = allocate(size);
    std::uint32_t* const to = allocate(size);
    const Stream stream = cuda::wrap(device(), users);
    EXPECT_EQ(cuda::handle_of(stream), users);
    write_late(users, from, 3);
    add(cuda::wrap(device(), from, size), cuda::wrap(device(), to, size), stream);
    EXPECT_EQ(read(users, to), Words(size, 4));
  }
  check(api->cuStreamDestroy(created));
}

TEST_F(BesideCuda, AlgorithmsTakePointersAtAnyOffset) {
  const Words keys = random_words(10001, 1 << 30);
  Words expected = keys;
  std::ranges::sort(expected);
  expected.insert(expected.begin(), 0);
  expected.push_back(0);
  std::uint32_t* const users = allocate(keys.size() + 4);
  const auto wrapped = cuda::wrap(device(), users + 3, keys.size());
  wrapped.upload(keys);
  sort_into(wrapped, wrapped);
  EXPECT_EQ(read(nullptr, users + 2, expected.size()), expected);
}

TEST_F(BesideCuda, StreamsOverlapUnlessTheyMeet) {
  const Stream one = device().create_stream();
  const Stream two = device().create_stream();
  const std::array buffers{zeros(size), zeros(size), zeros(size)};
  std::uint32_t* const users = allocate(size);
  CUevent_st* held = nullptr;
  check(api->cuEventCreate(&held, cuda::event_without_timing));
  device().wait();

  write_late(cuda::handle_of(one), nullptr, 0, 300);
  check(api->cuEventRecord(held, cuda::handle_of(one)));
  add(buffers[0], cuda::wrap(device(), users, size), one);
  add(buffers[0], buffers[1], two);
  two.wait();
  EXPECT_EQ(api->cuEventQuery(held), Status::not_ready);
  add(cuda::wrap(device(), users, size), buffers[2], two);
  EXPECT_EQ(buffers[2].download(), Words(size, 2));
  EXPECT_EQ(api->cuEventQuery(held), Status::success);
  check(api->cuEventDestroy(held));
}

TEST_F(BesideCuda, AnUploadsSourceMayBeReusedAtOnce) {
  constexpr std::size_t count = 1 << 18;
  std::uint32_t* pinned = nullptr;
  call("cuMemAllocHost_v2", &pinned, 4 * count);
  EXPECT_REFUSED(cuda::wrap(device(), pinned, 1), "host memory");
  Words pageable(count);
  for (const std::span source : {std::span(pinned, count), std::span(pageable)}) {
    const auto buffer = zeros(count);
    std::ranges::fill(source, 1);
    write_late(nullptr, nullptr, 0);
    buffer.upload(source);
    std::ranges::fill(source, 2);
    EXPECT_EQ(buffer.download(), Words(count, 1));
  }
  call("cuMemFreeHost", pinned);
}

TEST_F(BesideCuda, PointersAreCheckedWithTheDriver) {
  Words on_host(4);
  EXPECT_REFUSED(cuda::wrap(device(), on_host.data(), 4), "host memory");
  std::uint32_t* const users = allocate(1024);
  EXPECT_EQ(cuda::wrap(device(), users + 24, 1000).size(), 1000U);
  EXPECT_REFUSED(cuda::wrap(device(), users + 24, 1001), "1001 elements", "ends after 1000");
  const auto own = zeros(size);
  EXPECT_TRUE(cuda::wrap(device(), cuda::pointer_of(own) + 1, 1).overlaps(own));
}

TEST_F(BesideCuda, APoolsPointerCanBeWrapped) {
  const Device other = Device::open(device().info().id);
  const auto of_other = other.upload(iota(size));
  other.wait();
  EXPECT_EQ(cuda::wrap(device(), cuda::pointer_of(of_other), size).download(), iota(size));
}

TEST_F(BesideCuda, OtherLanguagesAndImagesAreRefused) {
  const Device users = Device::open(device().info().id);
  const Source source = Source::glsl("#version 450\nvoid main() {}");
  EXPECT_REFUSED(users.load(source), "CUDA", "GLSL");
  EXPECT_REFUSED(users.load(Source::spirv(compile_to_spirv(source).words)), "CUDA", "SPIR-V");
  EXPECT_REFUSED(users.allocate_image_2d(Format::rgba8, {4, 4}), "no images");
}

TEST_F(BesideCuda, RunningOutOfMemoryIsSurvived) {
  EXPECT_TRUE(refuses([&] { device().allocate<std::byte>(limits().memory_bytes - 4096); },
                      {"out of memory"}, Error::Kind::device));
  EXPECT_EQ(zeros(size).download(), Words(size));
}

}  // namespace
}  // namespace wavegrid::test
