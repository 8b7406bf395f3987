#include "backend/cuda/cuda_backend.hpp"

#include "backend/cuda/cuda_device.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::cuda {
namespace {

int count_of(const Api& api) {
  int count = 0;
  api.check(api.cuDeviceGetCount(&count), "counting GPUs");
  return count;
}

/// The GPUs that can be used. Why the others cannot goes in `problems`.
std::vector<Adapter> adapters(const DeviceOptions& options, std::vector<std::string>& problems) {
  const Api& api = driver();
  std::vector<Adapter> usable;
  for (int index = 0, count = count_of(api); index < count; ++index) {
    try {
      usable.emplace_back(api, index, options);
    } catch (const Error& error) {
      problems.push_back(text("cuda:{}: {}", index, error.what()));
    }
  }
  return usable;
}

Adapter choose(std::optional<std::uint64_t> index, const DeviceOptions& options) {
  if (index) {
    const auto count = static_cast<std::uint64_t>(count_of(driver()));
    if (*index >= count) {
      fail("there is no device cuda:{}; the last is cuda:{} (see `wavegrid devices`)", *index,
           count - 1);
    }
    return {driver(), static_cast<int>(*index), options};
  }
  std::vector<std::string> problems;
  std::vector<Adapter> usable = adapters(options, problems);
  if (usable.empty()) fail_device("no CUDA device can be used: {}", join(problems, "; "));
  return std::move(usable.front());
}

}  // namespace

DeviceList list() {
  DeviceList found;
  try {
    for (const Adapter& adapter : adapters({}, found.problems))
      found.devices.push_back(adapter.info);
  } catch (const Error& error) {
    found.problems.emplace_back(error.what());
  }
  return found;
}

bool has_gpu() {
  return !list().devices.empty();
}

std::unique_ptr<backend::Device> open(std::optional<std::uint64_t> index,
                                      const DeviceOptions& options, Languages languages) {
  return std::make_unique<CudaDevice>(choose(index, options), languages);
}

}  // namespace wavegrid::cuda
