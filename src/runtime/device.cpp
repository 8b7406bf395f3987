#include <wavegrid/device.hpp>

#include <algorithm>
#include <array>

#include "runtime/kernel_state.hpp"
#include "runtime/state.hpp"
#include "runtime/witness.hpp"
#include "support/arithmetic.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid {
namespace {

using detail::Access;

void check_allocation(std::uint64_t bytes, const std::string& what, const Limits& limits) {
  if (bytes <= limits.max_allocation_bytes) return;
  fail("{} is over the device's limit of {} for one allocation; split the data", what,
       bytes_text(limits.max_allocation_bytes));
}

void check_image_size(Extent size, std::uint32_t dimensions, bool layered, const Limits& limits) {
  const std::string what = text("{}{}D image", layered ? "layered " : "", dimensions);
  const std::uint32_t axes = dimensions + (layered ? 1 : 0);
  if (axes < 3 && size.z != 1) fail("a {} cannot be {}: its depth is 1", what, to_string(size));
  if (axes < 2 && size.y != 1) fail("a {} cannot be {}: its height is 1", what, to_string(size));
  const std::uint32_t longest =
      std::array{limits.max_image_1d, limits.max_image_2d, limits.max_image_3d}.at(dimensions - 1);
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    if (size[axis] != 0 && size[axis] <= longest) continue;
    fail("a {} of {} was asked for, and the device takes 1 to {} texels along an axis", what,
         to_string(size), longest);
  }
  if (layered && (size[dimensions] == 0 || size[dimensions] > limits.max_image_layers)) {
    fail("a {} with {} layers was asked for, and the device takes 1 to {}", what, size[dimensions],
         limits.max_image_layers);
  }
}

Image allocate_image(const std::shared_ptr<detail::DeviceState>& device, Format format, Extent size,
                     std::uint32_t dimensions, bool layered) {
  backend::Device& backend = device->backend();
  const Limits& limits = backend.info().limits;
  backend.check_has_images();
  check_image_size(size, dimensions, layered, limits);
  check_allocation(saturating_multiply(size.volume(), info_of(format).texel_bytes()),
                   "an image of " + to_string(size), limits);
  const backend::FormatSupport support = backend.support_for(format);
  if (!support.storage_image && !support.sampled_image) {
    fail("{} has no images of {}; every device has rgba8, rgba16f, rgba32f and r32f",
         backend.info().name, info_of(format).name);
  }
  return Access::make<Image>(std::make_shared<detail::ImageState>(
      detail::ImageState{device, backend.allocate_image(format, size, dimensions, layered), format,
                         size, dimensions, layered}));
}

}  // namespace

std::string_view version() {
  return WAVEGRID_VERSION;
}

Device detail::Access::make_device(std::unique_ptr<backend::Device> opened) {
  auto state = std::make_shared<DeviceState>();
  state->context = std::make_shared<Context>(std::move(opened));
  return make<Device>(std::move(state));
}

detail::DeviceState& detail::Access::state(const Device& device) {
  if (!device.state_) fail("this Device was moved from");
  return *device.state_;
}

const DeviceInfo& Device::info() const {
  return Access::state(*this).backend().info();
}

Statistics Device::statistics() const {
  const detail::Context& context = *Access::state(*this).context;
  Statistics statistics = context.backend->statistics();
  statistics.kernels_compiled = context.front_end.compiled();
  statistics.kernels_cached = context.front_end.cached();
  return statistics;
}

Kernel Device::load(const std::filesystem::path& file, const KernelOptions& options) const {
  return load(Source::file(file), options);
}

Kernel Device::load(const Source& source, const KernelOptions& options) const {
  return with_context(source.path.string(), [&] {
    const detail::Context& context = *Access::state(*this).context;
    context.backend->check_language(source.language);
    if (context.witness) context.witness->loading(source);
    return Access::make<Kernel>(
        std::make_shared<detail::KernelState>(state_->context, source, options));
  });
}

AnyBuffer Device::allocate(ElementType type, std::size_t count, AllocateOptions options) const {
  if (type.size == 0) fail("an element cannot have a size of 0");
  const std::uint64_t bytes = saturating_multiply(count, type.size);
  // Kernels read whole words, also at the end of a buffer of bytes.
  const std::uint64_t padded = std::max<std::uint64_t>(round_up(bytes, 4), 4);
  if (padded > info().limits.max_allocation_bytes) {
    check_allocation(padded, text("a buffer of {} elements of {}", count, bytes_text(type.size)),
                     info().limits);
  }
  backend::Device& backend = state_->backend();
  auto allocation =
      std::make_shared<detail::Allocation>(detail::Allocation{state_, backend.allocate(padded)});
  std::optional<std::uint32_t> word;
  if (options.zeroed) {
    word = 0;
  } else if (const auto& witness = state_->context->witness; witness && bytes != 0) {
    word = witness->left_unset({allocation->memory.get(), 0, bytes});
  }
  if (word) backend.fill({allocation->memory.get(), 0, padded}, *word);
  return Access::make_buffer(std::move(allocation), bytes, type);
}

Image Device::allocate_image_1d(Format format, Extent size) const {
  Access::state(*this);
  return allocate_image(state_, format, size, 1, false);
}

Image Device::allocate_image_2d(Format format, Extent size) const {
  Access::state(*this);
  return allocate_image(state_, format, size, 2, false);
}

Image Device::allocate_image_3d(Format format, Extent size) const {
  Access::state(*this);
  return allocate_image(state_, format, size, 3, false);
}

Image Device::allocate_layered_image_1d(Format format, Extent size) const {
  Access::state(*this);
  return allocate_image(state_, format, size, 1, true);
}

Image Device::allocate_layered_image_2d(Format format, Extent size) const {
  Access::state(*this);
  return allocate_image(state_, format, size, 2, true);
}

Timer Device::start_timer() const {
  return Access::make<Timer>(std::make_shared<detail::TimerState>(
      detail::TimerState{Access::state(*this).backend().start_timer()}));
}

void Device::flush() const {
  Access::state(*this).backend().flush();
}

void Device::wait() const {
  Access::state(*this).backend().wait();
}

void Timer::stop() const {
  if (!state_) fail("this Timer was moved from");
  state_->timer->stop();
}

double Timer::milliseconds() const {
  stop();
  return state_->timer->milliseconds();
}

}  // namespace wavegrid
