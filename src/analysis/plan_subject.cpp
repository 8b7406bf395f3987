#include "analysis/plan_subject.hpp"

#include <algorithm>

#include "geometry/profile.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::analysis {
namespace {

constexpr std::uint32_t usual_width = 32;

/// The axes that a launch spreads an open size over.
Extent spread_of(Grid grid) {
  if (grid.unit == Grid::Unit::threads) return grid.count;
  return {grid.rank > 0 ? 2 : 1, grid.rank > 1 ? 2 : 1, grid.rank > 2 ? 2 : 1};
}

SizedGroup with_shared_limit(SizedGroup group, const Limits& limits) {
  if (group.shared_bytes > limits.max_shared_bytes) {
    group.limits_broken.push_back(
        text("it needs {} of shared memory, and the limit is {}; use smaller shared arrays",
             bytes_text(group.shared_bytes), bytes_text(limits.max_shared_bytes)));
  }
  return group;
}

}  // namespace

PlanSubject::PlanSubject(Extent group_size, const PlanOptions& options)
    : given_size_(group_size), given_shared_bytes_(options.shared_bytes) {
  geometry::check_against_shape(group_size, {.size = group_size});
}

PlanSubject::PlanSubject(const Source& source, const KernelOptions& kernel,
                         const PlanOptions& options)
    : given_size_(kernel.group_size),
      given_shared_bytes_(options.shared_bytes),
      promise_(kernel.max_group_threads) {
  const std::uint32_t width =
      kernel.width != 0 ? geometry::checked_width(kernel.width) : usual_width;
  compile::Compiler& compiler = compiler_.emplace(source, kernel, compile::Target{}, front_end_);
  compile::Compiled first = compiler.build(given_size_, width);
  compile::Compiler::check_pin(first, kernel.width);
  pinned_width_ = std::max(kernel.width, first.pinned_width);
  const Extent size = first.shape.size;
  const std::array key{size.x, size.y, size.z, compiler.depends_on_width() ? width : 0};
  declared_ = &variants_.emplace(key, std::move(first)).first->second;
  if (!is_open()) given_size_ = size;
}

geometry::GroupShape PlanSubject::freedom() const {
  return is_open() ? declared_->shape : geometry::GroupShape{.size = {}, .source = {0, 1, 2}};
}

SizedGroup PlanSubject::sized(const DeviceInfo& gpu, Extent size, bool compiles) {
  const Limits& limits = gpu.limits;
  SizedGroup group{.size = size, .width = geometry::choose_width(0, size.volume(), limits)};
  if (pinned_width_ >= limits.min_width && pinned_width_ <= limits.max_width)
    group.width = pinned_width_;
  try {
    geometry::check_against_limits(size, limits);
    geometry::choose_width(group.width, size.volume(), limits);
  } catch (const Error& error) {
    group.limits_broken.emplace_back(error.what());
  }
  if (pinned_width_ != 0 && pinned_width_ != group.width) {
    try {
      geometry::choose_width(pinned_width_, 1, limits);
    } catch (const Error& error) {
      group.limits_broken.emplace_back(error.what());
    }
  }
  if (compiler_ && compiles) {
    const std::array key{size.x, size.y, size.z, compiler_->depends_on_width() ? group.width : 0};
    if (!variants_.contains(key)) variants_.emplace(key, compiler_->build(size, group.width));
    group.compiled = &variants_.at(key);
    group.shared_bytes = group.compiled->signature.shared_bytes;
  }
  group.shared_bytes = given_shared_bytes_.value_or(group.shared_bytes);
  return group;
}

SizedGroup PlanSubject::as_launched(const DeviceInfo& gpu, Grid grid) {
  const Limits& limits = gpu.limits;
  if (given_size_) return with_shared_limit(sized(gpu, *given_size_, true), limits);

  // As in KernelState::choose, a default whose shared memory does not fit is halved until it does.
  std::uint64_t threads = std::min(limits.default_group_threads, limits.max_group_threads);
  if (promise_ != 0) threads = std::min<std::uint64_t>(threads, promise_);
  if (pinned_width_ != 0)
    threads = std::min(threads, std::uint64_t{pinned_width_} * limits.max_group_waves);
  for (std::uint64_t larger_needs = 0;; threads /= 2) {
    const Extent size =
        geometry::choose_group_size(declared_->shape, spread_of(grid),
                                    static_cast<std::uint32_t>(threads), limits.max_group_size);
    SizedGroup group = sized(gpu, size, true);
    const std::uint64_t needs = group.compiled->signature.shared_bytes;
    if (needs <= limits.max_shared_bytes || needs == larger_needs || threads == 1)
      return with_shared_limit(std::move(group), limits);
    larger_needs = needs;
  }
}

std::optional<SizedGroup> PlanSubject::resized(const DeviceInfo& gpu, const SizedGroup& launched,
                                               Extent size) {
  if (promise_ != 0 && size.volume() > promise_) return std::nullopt;
  try {
    SizedGroup group = sized(gpu, size, is_open());
    if (!is_open() || given_shared_bytes_) {
      group.shared_bytes = launched.shared_bytes;
      group.shared_is_assumed = launched.shared_bytes != 0;
    }
    return with_shared_limit(std::move(group), gpu.limits);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::input) throw;
    return std::nullopt;
  }
}

}  // namespace wavegrid::analysis
