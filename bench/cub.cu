#include <stdexcept>

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_select.cuh>

#include "peer.hpp"

namespace wavegrid::bench {
namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

class DeviceWords {
 public:
  explicit DeviceWords(std::size_t size) : size_(size) { check(cudaMalloc(&data_, 4 * size + 4)); }
  explicit DeviceWords(const Words& words) : DeviceWords(words.size()) {
    check(cudaMemcpy(data_, words.data(), 4 * size_, cudaMemcpyHostToDevice));
  }
  DeviceWords(const DeviceWords&) = delete;
  ~DeviceWords() { cudaFree(data_); }

  std::uint32_t* get() const { return data_; }
  void poison() const { check(cudaMemset(data_, 0xab, 4 * size_)); }
  Words download(std::size_t count) const {
    Words words(count);
    check(cudaMemcpy(words.data(), data_, 4 * count, cudaMemcpyDeviceToHost));
    return words;
  }

 private:
  std::size_t size_;
  std::uint32_t* data_ = nullptr;
};

/// Keeps the GPU busy while the host queues the timed work. A Vulkan command buffer is whole before
/// it starts, so without this CUB alone would be charged for the host's time.
__global__ void hold_stream() {
  for (const long long start = clock64(); clock64() - start < 200000;) {
  }
}

/// `call(scratch, bytes)` follows CUB's convention. The scratch is allocated outside the timing.
template <class Call>
double measure(const Call& call, const DeviceWords& output) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  const DeviceWords scratch(bytes / 4 + 1);
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  const double median = median_of_runs([&] {
    hold_stream<<<1, 1>>>();
    check(cudaEventRecord(start));
    check(call(scratch.get(), bytes));
    check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start, stop));
    return milliseconds;
  });
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));
  output.poison();
  check(call(scratch.get(), bytes));
  return median;
}

struct Below {
  std::uint32_t limit;
  __device__ bool operator()(std::uint32_t value) const { return value < limit; }
};

class Cub final : public Peer {
 public:
  std::string name() const override {
    return "CUB " + std::to_string(CUB_MAJOR_VERSION) + "." + std::to_string(CUB_MINOR_VERSION) +
           "." + std::to_string(CUB_SUBMINOR_VERSION);
  }

  std::string device_name() const override {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, 0));
    return properties.name;
  }

  Measured copy(const Words& input) override {
    const DeviceWords from(input);
    const DeviceWords to(input.size());
    const double time = measure(
        [&](void*, std::size_t&) {
          return cudaMemcpyAsync(to.get(), from.get(), 4 * input.size(), cudaMemcpyDeviceToDevice);
        },
        to);
    return {time, to.download(input.size())};
  }

  Measured select_below(const Words& input, std::uint32_t limit) override {
    const DeviceWords from(input);
    const DeviceWords to(input.size());
    const DeviceWords count(1);
    const double time = measure(
        [&](void* scratch, std::size_t& bytes) {
          return cub::DeviceSelect::If(scratch, bytes, from.get(), to.get(), count.get(),
                                       static_cast<int>(input.size()), Below{limit});
        },
        to);
    return {time, to.download(count.download(1).front())};
  }

  Measured histogram(const Words& keys, std::uint32_t bins) override {
    const DeviceWords from(keys);
    const DeviceWords counts(bins);
    const double time = measure(
        [&](void* scratch, std::size_t& bytes) {
          return cub::DeviceHistogram::HistogramEven(scratch, bytes, from.get(), counts.get(),
                                                     static_cast<int>(bins + 1), 0U, bins,
                                                     static_cast<int>(keys.size()));
        },
        counts);
    return {time, counts.download(bins)};
  }
};

}  // namespace

std::unique_ptr<Peer> open_cub() {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) return nullptr;
  check(cudaFree(nullptr));  // starts CUDA now, so that everything is timed with it running
  return std::make_unique<Cub>();
}

}  // namespace wavegrid::bench
