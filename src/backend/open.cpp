// The one place that knows the back ends.
#include <algorithm>

#include "backend/vulkan/vulkan_backend.hpp"
#include "runtime/state.hpp"
#include "support/environment.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid {
namespace {

std::unique_ptr<backend::Device> open_backend(std::string_view name, const DeviceOptions& options) {
  if (name == "auto" || name == "vulkan") return vulkan::open(std::nullopt, options);
  if (name.starts_with("vulkan:")) {
    if (const auto index = parse_unsigned(name.substr(7))) return vulkan::open(index, options);
  }
  fail(
      "there is no device {}. Use `auto`, `vulkan`, or `vulkan:N` as `wavegrid devices` lists them",
      quote(name));
}

}  // namespace

Device Device::open(std::string_view name, const DeviceOptions& options) {
  const auto from_environment = name.empty() ? environment("WAVEGRID_DEVICE") : std::nullopt;
  auto state = std::make_shared<detail::DeviceState>();
  state->context = std::make_shared<detail::Context>(
      from_environment ? with_context("WAVEGRID_DEVICE",
                                      [&] { return open_backend(*from_environment, options); })
                       : open_backend(name.empty() ? "auto" : name, options));
  return detail::Access::make<Device>(std::move(state));
}

DeviceList Device::list() {
  return vulkan::list();
}

}  // namespace wavegrid
