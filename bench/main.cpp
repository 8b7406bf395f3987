// Times wavegrid through Vulkan and CUB on the same data, at 2^EXPONENT elements, and checks every
// output in full, which is all that --algorithms does. Then it times a dispatch, and the CPU engine
// beside lavapipe, which is all that --engine does. --check and --profile time those instead,
// --sweep many tunings, --tune that search, --regroup a divergent kernel, --cuda that back end, and
// --particles the example in plain Vulkan. docs/performance.md has the method.
#include <algorithm>
#include <cstdio>
#include <optional>
#include <span>

#include "bench/suite.hpp"
#include "peer.hpp"
#include "suites.hpp"
#include "support/environment.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::bench {
namespace {

constexpr const char* usage =
    "usage: wavegrid-bench [--algorithms[=WORD,...] | --sweep[=NAME] | --engine[=KERNEL] | "
    "--check[=KERNEL] | --profile[=KERNEL] | --regroup | --tune | --particles | "
    "--cuda[=launch,promise,algorithms] "
    "[--algorithms=WORD,...]] [--json=FILE] [EXPONENT]..., with exponents from "
    "2 to 29. --json is for the algorithms";

constexpr std::size_t engine_size = 1 << 20;

struct Request {
  std::string_view mode;
  std::string_view only;
  std::string_view json_file;
  std::optional<std::string_view> cuda_parts;
  std::vector<std::size_t> sizes;
};

Request parse(std::span<char*> words) {
  Request request;
  for (const std::string_view word : words) {
    const std::uint64_t exponent = parse_unsigned(word).value_or(0);
    const std::string_view flag = word.substr(0, word.find('='));
    const std::string_view value = flag == word ? "" : word.substr(flag.size() + 1);
    if (request.mode.empty() &&
        (flag == "--algorithms" || flag == "--sweep" || flag == "--engine" || flag == "--check" ||
         flag == "--profile" || word == "--regroup" || word == "--tune" || word == "--particles")) {
      request.mode = flag;
      request.only = value;
    } else if (flag == "--cuda") {
      request.cuda_parts = value;
    } else if (flag == "--json" && !value.empty()) {
      request.json_file = value;
    } else if (exponent >= 2 && exponent <= 29) {
      request.sizes.push_back(std::size_t{1} << exponent);
    } else {
      fail(usage);
    }
  }
  const bool has_json = !request.json_file.empty();
  const bool has_other_mode = !request.mode.empty() && request.mode != "--algorithms";
  if (request.cuda_parts ? has_json || has_other_mode : has_json && has_other_mode) fail(usage);
  return request;
}

std::vector<std::size_t> default_sizes(const DeviceInfo& info) {
  const bool is_large =
      info.kind == DeviceInfo::Kind::discrete_gpu && largest_size(info, cases()) >= 1 << 28;
  std::vector<std::size_t> sizes{is_large ? 1 << 28 : suited_size(info)};
  for (const std::size_t size : {1U << 20, 1U << 16}) {
    if (size < sizes.front()) sizes.push_back(size);
  }
  return sizes;
}

void time_device(const Request& request) {
  const Device device = Device::open(environment("WAVEGRID_DEVICE") ? "" : "vulkan");
  const DeviceInfo& info = device.info();
  const auto sizes = request.sizes.empty() ? default_sizes(info) : request.sizes;
  const auto peer = open_cub(info.name);
  std::puts(
      text("{}, {}, {}", info.name, info.driver, peer ? peer->name() : "no CUB for this device")
          .c_str());

  if (request.mode == "--regroup" || request.mode == "--tune") {
    const auto compare = request.mode == "--tune" ? compare_tuning : compare_regrouping;
    // By default these have fewer elements, since each is far more work.
    for (const std::size_t size : request.sizes.empty() ? std::vector{sizes.front() / 16} : sizes)
      compare(device, size);
    return;
  }
  if (request.mode == "--sweep") {
    for (const std::size_t size : sizes) sweep_tunings(device, size, request.only);
    return;
  }
  compare_algorithms(device, peer.get(), sizes, request.only, request.json_file);
  if (request.mode.empty() && info.id.starts_with("vulkan")) compare_dispatch(device);
}

void run(Request request) {
  if (request.cuda_parts) {
    const std::string named = environment("WAVEGRID_DEVICE").value_or("");
    const Device device = Device::open(named.starts_with("cuda") ? named : "cuda");
    if (request.sizes.empty()) request.sizes = default_sizes(device.info());
    return compare_cuda(device, request.sizes, *request.cuda_parts, request.only);
  }
  if (request.mode == "--particles") {
    if (request.sizes.empty()) request.sizes = {5'000'000};
    for (const std::size_t size : request.sizes) time_particles(size);
    return;
  }
  if (request.mode == "--engine" || request.mode == "--check" || request.mode == "--profile") {
    const auto compare = request.mode == "--engine"  ? compare_engine
                         : request.mode == "--check" ? compare_checker
                                                     : compare_profiler;
    if (request.sizes.empty()) request.sizes = {engine_size};
    for (const std::size_t size : request.sizes) compare(size, request.only);
    return;
  }
  time_device(request);
  // A size that suits a GPU would keep the CPU busy for hours.
  request.sizes.push_back(engine_size);
  if (request.mode.empty()) compare_engine(std::ranges::min(request.sizes));
}

}  // namespace
}  // namespace wavegrid::bench

int main(int argc, char** argv) try {
  wavegrid::bench::run(wavegrid::bench::parse(std::span(argv + 1, argv + argc)));
  std::puts("\nEvery output was verified.");
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "error: %s\n", error.what()));
  return 1;
}
