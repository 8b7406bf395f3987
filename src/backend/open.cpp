// The one place that knows the back ends.
#include "backend/cpu/cpu_backend.hpp"
#include "backend/cuda/cuda_backend.hpp"
#include "backend/vulkan/vulkan_backend.hpp"
#include "engine/identity.hpp"
#include "runtime/state.hpp"
#include "support/environment.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid {
namespace {

std::unique_ptr<backend::Device> open_backend(std::string_view name, const DeviceOptions& options) {
  if (name == "auto") name = vulkan::has_gpu() ? "vulkan" : cuda::has_gpu() ? "cuda" : "cpu";
  if (name == "cpu" || name.starts_with("cpu:"))
    return cpu::open(engine::describe(name), options.engine);
  if (name == "vulkan") return vulkan::open(std::nullopt, options);
  if (name.starts_with("vulkan:")) {
    if (const auto index = parse_unsigned(name.substr(7))) return vulkan::open(index, options);
  }
  if (name == "cuda") return cuda::open(std::nullopt, options);
  if (name.starts_with("cuda:")) {
    if (const auto index = parse_unsigned(name.substr(5))) return cuda::open(index, options);
  }
  fail(
      "there is no device {}. Use `auto`, `vulkan`, `vulkan:N`, `cuda`, `cuda:N`, `cpu`, "
      "`cpu:WIDTH` or "
      "`cpu:PROFILE`, as `wavegrid devices` lists them",
      quote(name));
}

}  // namespace

Device Device::open(std::string_view name, const DeviceOptions& options) {
  const auto from_environment = name.empty() ? environment("WAVEGRID_DEVICE") : std::nullopt;
  return detail::Access::make_device(
      from_environment ? with_context("WAVEGRID_DEVICE",
                                      [&] { return open_backend(*from_environment, options); })
                       : open_backend(name.empty() ? "auto" : name, options));
}

DeviceList Device::list() {
  DeviceList found = vulkan::list();
  DeviceList of_cuda = cuda::list();
  for (DeviceInfo& gpu : of_cuda.devices) found.devices.push_back(std::move(gpu));
  for (std::string& problem : of_cuda.problems) found.problems.push_back(std::move(problem));
  for (DeviceInfo& engine : engine::list()) found.devices.push_back(std::move(engine));
  return found;
}

}  // namespace wavegrid
