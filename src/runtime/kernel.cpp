#include <wavegrid/kernel.hpp>

#include "runtime/bind.hpp"
#include "runtime/kernel_state.hpp"
#include "runtime/witness.hpp"
#include "support/fail.hpp"

namespace wavegrid {

using detail::Access;

namespace {

/// Stands for a grid whose size is not known, which may extend along any axis.
Extent any_grid() {
  return {2, 2, 2};
}

/// The axes along which a default group should extend.
Extent spread_of(const Grid& grid) {
  Extent spread = grid.count;
  for (std::size_t axis = 0; axis < 3 && grid.unit == Grid::Unit::groups; ++axis)
    spread[axis] = axis < grid.rank ? 2 : 1;
  return spread;
}

template <class Run>
void launch(const detail::Witness::Launch& request, const Run& run) {
  const auto& witness = request.kernel.context().witness;
  witness ? witness->launch(request, run) : run();
}

const detail::Variant& variant_for(detail::KernelState& kernel, const Grid& grid,
                                   const LaunchOptions& options) {
  const detail::Variant* const tuned = kernel.tuned(grid, options);
  return tuned != nullptr ? *tuned : kernel.variant(spread_of(grid), options);
}

PipelineInfo describe(const detail::Variant& variant, bool is_tuned) {
  const backend::Usage usage = variant.program->usage();
  return {.group_size = variant.group_size(),
          .width = variant.width,
          .full_waves = variant.program->full_waves(),
          .signature = variant.compiled.signature,
          .registers = usage.registers,
          .max_group_threads = variant.compiled.max_group_threads,
          .spilled_bytes = usage.spilled_bytes,
          .shared_bytes = usage.shared_bytes,
          .is_tuned = is_tuned};
}

std::optional<OnStream> enter_stream(const detail::KernelState& kernel,
                                     const LaunchOptions& options) {
  if (!options.stream) return std::nullopt;
  if (Access::state(options.stream).context.get() != &kernel.context()) {
    fail("the stream belongs to another Device than the kernel; make both with the same one");
  }
  return std::optional<OnStream>(std::in_place, options.stream);
}

}  // namespace

detail::KernelState& Access::state(const Kernel& kernel) {
  if (!kernel.state_) fail("this Kernel is empty; get one from Device::load");
  return *kernel.state_;
}

void Kernel::operator()(Grid grid, const Arguments& arguments, const LaunchOptions& options) const {
  detail::KernelState& kernel = Access::state(*this);
  with_context(kernel.name(), [&] {
    const auto on = enter_stream(kernel, options);
    const detail::Variant& variant = variant_for(kernel, grid, options);
    detail::BoundArguments bound(kernel.context(), variant.names, arguments, options.zero_rest);
    if (grid.empty()) return;
    const geometry::Tiling tiling = geometry::tile(grid, variant.group_size());
    const auto bindings = bound.bindings();
    launch({kernel, variant, grid, bindings}, [&] { variant.program->launch(tiling, bindings); });
  });
}

void Kernel::operator()(const IndirectGroups& grid, const Arguments& arguments,
                        const LaunchOptions& options) const {
  detail::KernelState& kernel = Access::state(*this);
  with_context(kernel.name(), [&] {
    if (grid.counts.size() < 3) {
      fail("IndirectGroups reads three counts, and its buffer has {}", grid.counts.size());
    }
    const backend::Range counts = Access::range(grid.counts.slice(0, 3));
    if (counts.offset % 4 != 0)
      fail("IndirectGroups needs counts that start on a multiple of 4 bytes");
    detail::check_same_device(*Access::state(grid.counts).device, kernel.context());
    const auto on = enter_stream(kernel, options);
    const detail::Variant& variant = kernel.variant(any_grid(), options);
    detail::BoundArguments bound(kernel.context(), variant.names, arguments, options.zero_rest);
    const auto bindings = bound.bindings();
    launch({kernel, variant, std::nullopt, bindings},
           [&] { variant.program->launch_indirect(counts, bindings); });
  });
}

PipelineInfo Kernel::pipeline(Grid grid, const LaunchOptions& options) const {
  detail::KernelState& kernel = Access::state(*this);
  return with_context(kernel.name(), [&] {
    const detail::Variant& variant = variant_for(kernel, grid, options);
    if (!grid.empty()) variant.program->prepare(geometry::tile(grid, variant.group_size()));
    return describe(variant, kernel.tuned(grid, options) != nullptr);
  });
}

PipelineInfo Kernel::pipeline(const LaunchOptions& options) const {
  return pipeline(Groups(any_grid()), options);
}

const std::string& Kernel::entry() const {
  return Access::state(*this).declared().entry;
}

const Signature& Kernel::signature() const {
  return Access::state(*this).declared().signature;
}

bool Kernel::group_size_is_open() const {
  return Access::state(*this).declared().shape.is_open();
}

const std::string& Kernel::warnings() const {
  return Access::state(*this).declared().warnings;
}

}  // namespace wavegrid
