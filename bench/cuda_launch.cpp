// What a launch costs on CUDA, against cuLaunchKernel with its function, stream and parameters at
// hand.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>

#include <wavegrid/cuda.hpp>
#include <wavegrid/wavegrid.hpp>

#include "backend/cuda/cuda_device.hpp"
#include "suites.hpp"
#include "support/fail.hpp"

namespace wavegrid::bench {
namespace {

using WordBuffer = Buffer<std::uint32_t>;

constexpr const char* in_slang = R"(
StructuredBuffer<uint> ones;
RWStructuredBuffer<uint> totals;
[numthreads(64, 1, 1)] void main(uint id : SV_DispatchThreadID, uniform uint step) {
  totals[id] += ones[id] * step;
})";
constexpr const char* in_cuda = R"(
extern "C" __global__ void add(const unsigned* ones, unsigned* totals, unsigned step) {
  const unsigned id = blockIdx.x * 64 + threadIdx.x;
  totals[id] += ones[id] * step;
})";
constexpr std::uint32_t group_size = 64;
constexpr std::uint32_t step = 3;

class RawCuda {
 public:
  RawCuda(const Device& device, const WordBuffer& ones, const WordBuffer& totals)
      : gpu_(cuda::CudaDevice::of(detail::Access::state(device).backend()).context()->gpu),
        api_(gpu_.api),
        current_(gpu_),
        owner_(device.create_stream()),
        stream_(cuda::handle_of(owner_)),
        ones_(cuda::pointer_of(ones)),
        totals_(cuda::pointer_of(totals)) {
    const std::string image = gpu_.adapter.nvrtc.compile(in_cuda, gpu_.adapter.sm);
    api_.check(api_.cuModuleLoadData(&module_, image.c_str()), "loading");
    api_.check(api_.cuModuleGetFunction(&function_, module_, "add"), "loading");
  }
  RawCuda(const RawCuda&) = delete;
  RawCuda& operator=(const RawCuda&) = delete;
  ~RawCuda() { api_.cuModuleUnload(module_); }

  void launch() {
    std::array<void*, 3> parameters{static_cast<void*>(&ones_), static_cast<void*>(&totals_),
                                    &step_};
    api_.check(api_.cuLaunchKernel(function_, 1, 1, 1, group_size, 1, 1, 0, stream_,
                                   parameters.data(), nullptr),
               "launching");
  }

  void wait() const { api_.check(api_.cuStreamSynchronize(stream_), "waiting"); }

 private:
  const cuda::Gpu& gpu_;
  const cuda::Api& api_;
  cuda::Current current_;
  Stream owner_;
  CUstream_st* stream_;
  CUmod_st* module_ = nullptr;
  CUfunc_st* function_ = nullptr;
  void* ones_;
  void* totals_;
  std::uint32_t step_ = step;
};

struct Trial {
  const char* name;
  std::uint32_t chain;  ///< Launches between two waits.
  std::uint32_t chains;
  bool counts_wait;
};

// A chain of 200 fits the driver's queue, so the host is never held up.
constexpr std::array<Trial, 3> trials{{{"the host's time", 200, 1, false},
                                       {"in a dependent chain of 1000", 1000, 1, true},
                                       {"alone, and waited for", 1, 100, true}}};
constexpr std::uint32_t rounds = 61;

template <class Launch, class Wait>
double microseconds_each(const Trial& trial, const Launch& launch, const Wait& wait) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  for (std::uint32_t chain = 0; chain < trial.chains; ++chain) {
    for (std::uint32_t i = 0; i < trial.chain; ++i) launch();
    if (trial.counts_wait) wait();
  }
  const std::chrono::duration<double, std::micro> time = Clock::now() - start;
  wait();
  return time.count() / (trial.chain * trial.chains);
}

double median(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace

void compare_cuda_launch(const Device& device) {
  const Kernel kernel = device.load(Source::slang(in_slang));
  const WordBuffer ones = device.upload(Words(group_size, 1));
  const WordBuffer totals = device.allocate<std::uint32_t>(group_size);
  const WordBuffer raw_totals = device.allocate<std::uint32_t>(group_size);
  kernel.pipeline(Groups{1});
  device.wait();
  RawCuda raw(device, ones, raw_totals);
  const auto launch = [&] {
    kernel(Groups{1}, {{"ones", ones}, {"totals", totals}, {"step", step}});
  };

  std::puts("\n| a launch | wavegrid, µs | raw CUDA, µs | wavegrid / raw |\n|---|---|---|---|");
  std::uint32_t launches = 0;
  for (const Trial& trial : trials) {
    std::vector<double> ours;
    std::vector<double> theirs;
    for (std::uint32_t round = 0; round < rounds; ++round) {
      theirs.push_back(microseconds_each(trial, [&] { raw.launch(); }, [&] { raw.wait(); }));
      ours.push_back(microseconds_each(trial, launch, [&] { device.wait(); }));
      launches += trial.chain * trial.chains;
    }
    std::puts(text("| {} | {:.2f} | {:.2f} | {:.2f} |", trial.name, median(ours), median(theirs),
                   median(ours) / median(theirs))
                  .c_str());
  }
  const Words expected(group_size, launches * step);
  if (totals.download() != expected || raw_totals.download() != expected)
    fail_device("a chain of launches gave a wrong result");
}

}  // namespace wavegrid::bench
