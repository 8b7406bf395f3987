// wavegrid-occupancy FILE: compares what CUDA's driver says of occupancy with what `plan` works
// out, and writes some of the driver's answers to FILE as test data.
#include "geometry/occupancy.hpp"

#include <array>
#include <cstdio>
#include <set>

#include "backend/cuda/cuda_device.hpp"
#include "runtime/state.hpp"
#include "support/environment.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"

namespace wavegrid::bench {
namespace {

// WORDS values are alive at once, and the compiler may give a thread up to MOST registers.
constexpr const char* hungry_kernel = R"(
extern "C" __global__ void __maxnreg__(MOST) hungry(unsigned* data, unsigned rounds) {
  unsigned state[WORDS];
#pragma unroll
  for (int i = 0; i < WORDS; ++i) state[i] = data[threadIdx.x + 1024 * i];
#pragma unroll 1
  for (unsigned round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < WORDS; ++i) state[i] = state[i] * state[(i + 1) % WORDS] + round;
  }
#if SHARED_WORDS
  __shared__ unsigned passed[SHARED_WORDS];
  passed[threadIdx.x % SHARED_WORDS] = state[0];
  __syncthreads();
  state[0] = passed[rounds % SHARED_WORDS];
#endif
#pragma unroll
  for (int i = 0; i < WORDS; ++i) data[threadIdx.x + 1024 * i] = state[i];
})";

struct Shape {
  int words;
  int most_registers;
  int shared_words = 0;
};

constexpr std::array<Shape, 24> shapes{{
    {1, 255},   {12, 255},  {40, 32},   {41, 33},      {48, 40},       {49, 41},
    {56, 48},   {62, 54},   {72, 64},   {73, 65},      {80, 72},       {88, 80},
    {93, 85},   {104, 96},  {112, 104}, {136, 128},    {137, 129},     {176, 168},
    {177, 169}, {260, 255}, {4, 32, 1}, {4, 32, 1570}, {48, 40, 4096}, {80, 72, 12288},
}};

/// The file keeps the answers for these, though every size is compared.
constexpr std::array kept_sizes{1,   31,  32,  33,  64,  65,  96,  100, 128,  129, 160, 192,
                                200, 224, 256, 257, 288, 320, 352, 384, 416,  500, 512, 513,
                                576, 640, 672, 673, 768, 800, 896, 992, 1000, 1024};

// wavegrid's kernels have no dynamic shared memory, so its table of the driver lacks these.
constexpr auto most_opted_in_bytes = static_cast<cuda::DeviceAttribute>(97);
constexpr int most_dynamic_bytes = 8;

/// A loaded kernel that may be given all the shared memory that the GPU has.
class Probe {
 public:
  Probe(const cuda::Gpu& gpu, const Shape& shape)
      : api_(gpu.api), module_(nullptr, api_.cuModuleUnload) {
    const std::string image = gpu.adapter.nvrtc.compile(
        text("#define WORDS {}\n#define MOST {}\n#define SHARED_WORDS {}\n{}", shape.words,
             shape.most_registers, shape.shared_words, hungry_kernel),
        gpu.adapter.sm);
    CUmod_st* module = nullptr;
    api_.check(api_.cuModuleLoadData(&module, image.c_str()), doing);
    module_.reset(module);
    api_.check(api_.cuModuleGetFunction(&function_, module, "hungry"), doing);
    using enum cuda::FunctionAttribute;
    api_.check(api_.cuFuncGetAttribute(&thread_registers, registers, function_), doing);
    api_.check(api_.cuFuncGetAttribute(&static_bytes, shared_bytes, function_), doing);
    api_.check(api_.cuDeviceGetAttribute(&most_bytes, most_opted_in_bytes, gpu.adapter.device),
               doing);
    const auto set = SharedLibrary("libcuda.so.1")
                         .function<cuda::Status (*)(CUfunc_st*, int, int)>("cuFuncSetAttribute");
    api_.check(set(function_, most_dynamic_bytes, most_bytes - static_bytes), doing);
  }

  /// `bytes` counts the static ones too.
  std::uint32_t groups(int threads, int bytes) const {
    int count = 0;
    api_.check(api_.cuOccupancyMaxActiveBlocksPerMultiprocessor(
                   &count, function_, threads, static_cast<std::size_t>(bytes - static_bytes)),
               doing);
    return static_cast<std::uint32_t>(count);
  }

  int thread_registers = 0;
  int static_bytes = 0;
  int most_bytes = 0;

 private:
  static constexpr const char* doing = "asking about occupancy";

  const cuda::Api& api_;
  std::unique_ptr<CUmod_st, cuda::Status (*)(CUmod_st*)> module_;
  CUfunc_st* function_ = nullptr;
};

/// Each side of every step in the driver's own answers, found without the model.
std::set<int> bytes_at_steps(const Probe& probe) {
  std::set<int> found{probe.static_bytes, probe.most_bytes, probe.most_bytes + 1};
  std::uint32_t before = probe.groups(1, probe.static_bytes);
  for (int bytes = probe.static_bytes + 1; bytes <= probe.most_bytes; ++bytes) {
    const std::uint32_t groups = probe.groups(1, bytes);
    if (groups != before) found.insert({bytes - 1, bytes});
    before = groups;
  }
  return found;
}

std::string heading(const DeviceInfo& info) {
  const ComputeUnit& unit = info.compute_unit;
  std::string lines = text(
      "# cuOccupancyMaxActiveBlocksPerMultiprocessor, from wavegrid-occupancy\n"
      "# {}, {}, {}\n"
      "# The members of its ComputeUnit; group sizes; then registers, shared bytes and the groups "
      "for each size.\n{} {} {} {} {} {} {} {} {}\n",
      info.name, info.api, info.driver, unit.max_waves, unit.max_groups, unit.register_files,
      unit.file_registers, unit.register_granule, unit.max_thread_registers, unit.shared_bytes,
      unit.shared_granule, unit.reserved_shared_bytes);
  for (const int threads : kept_sizes) lines += text("{} ", threads);
  lines.back() = '\n';
  return lines;
}

void compare_occupancy(const Device& device, std::string_view file) {
  PendingFile output{std::string(file)};
  const cuda::Gpu& gpu =
      cuda::CudaDevice::of(detail::Access::state(device).backend()).context()->gpu;
  const cuda::Current current(gpu);
  const DeviceInfo& info = device.info();
  std::string lines = heading(info);
  std::uint64_t compared = 0;
  std::uint64_t wrong = 0;
  const auto compare = [&](const Probe& probe, int bytes) {
    for (std::uint32_t threads = 1; threads <= info.limits.max_group_threads; ++threads) {
      const auto model = geometry::occupancy(
          info.compute_unit,
          {threads, info.limits.width, static_cast<std::uint32_t>(probe.thread_registers),
           static_cast<std::uint64_t>(bytes)});
      ++compared;
      if (!model || model->groups != probe.groups(static_cast<int>(threads), bytes)) ++wrong;
    }
  };
  for (const Shape& shape : shapes) {
    const Probe probe(gpu, shape);
    std::set<int> kept{probe.static_bytes};
    if (&shape == shapes.data()) kept = bytes_at_steps(probe);
    if (shape.shared_words == 0) kept.insert({10'000, 48 << 10});
    for (const int bytes : kept) {
      compare(probe, bytes);
      lines += text("{} {}", probe.thread_registers, bytes);
      for (const int threads : kept_sizes) lines += text(" {}", probe.groups(threads, bytes));
      lines += '\n';
    }
    for (int bytes = probe.static_bytes + 1; bytes <= probe.most_bytes; bytes += 3001)
      compare(probe, bytes);
  }
  output.write(lines);
  output.commit();
  std::puts(text("| GPU | answers compared | that differ |\n|---|---|---|\n| {} | {} | {} |",
                 info.name, compared, wrong)
                .c_str());
  if (wrong != 0) fail_device("the model of occupancy differs from the driver");
}

}  // namespace
}  // namespace wavegrid::bench

int main(int argc, char** argv) try {
  using namespace wavegrid;
  if (argc != 2 || argv[1][0] == '-') fail("usage: wavegrid-occupancy FILE");
  const std::string named = environment("WAVEGRID_DEVICE").value_or("");
  bench::compare_occupancy(Device::open(named.starts_with("cuda") ? named : "cuda"), argv[1]);
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "error: %s\n", error.what()));
  return 1;
}
