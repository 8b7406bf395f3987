#include "runtime/kernel_state.hpp"

#include "runtime/requirements.hpp"
#include "runtime/tunings.hpp"
#include "runtime/witness.hpp"
#include "support/fail.hpp"

namespace wavegrid::detail {

KernelOptions with_constants(KernelOptions options, const std::vector<ConstantValue>& constants) {
  options.tuned = false;
  for (const ConstantValue& constant : constants) {
    std::erase_if(options.constants,
                  [&](const auto& given) { return given.name == constant.name; });
    options.constants.push_back(constant);
  }
  return options;
}

KernelState::KernelState(std::shared_ptr<Context> context, const Source& source,
                         const KernelOptions& options, bool is_own, backend::Wishes wishes)
    : adapts_to_device(is_own),
      context_(std::move(context)),
      device_(context_->backend->info()),
      name_(source.path.string()),
      language_(source.language),
      wishes_(wishes),
      compiler_(source, options,
                {device_.spirv_minor, device_.limits.default_group_threads,
                 device_.kind == DeviceInfo::Kind::engine, is_own,
                 context_->witness && context_->witness->wants_calls()},
                context_->front_end) {
  Variant& first = compiled_for(options.group_size, options.width);
  first_ = &first;
  context_->backend->check_parameters(first.compiled.signature);
  within_limits([&] { check_features(first.compiled, device_); });
  // An open size waits for the launch, which may bring a smaller one.
  if (options.group_size || !first.compiled.shape.is_open()) checked(first);
}

void KernelState::within_limits(const std::function<void()>& check) const {
  try {
    check();
  } catch (const Error& error) {
    if (context_->witness) context_->witness->refused(error);
    throw;
  }
}

Variant& KernelState::compiled_for(std::optional<Extent> group_size, std::uint32_t pinned_width) {
  const auto key_for = [&](Extent size) {
    return std::array{size.x, size.y, size.z, pinned_width};
  };
  if (group_size) {
    geometry::check_against_shape(*group_size, {.size = *group_size});
    within_limits([&] { geometry::check_against_limits(*group_size, device_.limits); });
  }
  const Extent asked = group_size.value_or(Extent{0, 0, 0});
  if (const auto found = variants_.find(key_for(asked)); found != variants_.end())
    return *found->second;

  const auto width_for = [&](Extent size) {
    return geometry::choose_width(pinned_width, size.volume(), device_.limits);
  };
  auto variant = std::make_shared<Variant>();
  const std::uint32_t expected_width = width_for(group_size.value_or(Extent{}));
  variant->compiled = compiler_.build(group_size, expected_width);
  compile::Compiler::check_pin(variant->compiled, pinned_width);
  variant->width = expected_width;
  if (const std::uint32_t in_source = variant->compiled.pinned_width) {
    pinned_width = in_source;
    variant->width = with_context(text("[WaveSize({})]", in_source),
                                  [&] { return width_for(group_size.value_or(Extent{})); });
  } else if (pinned_width == 0) {
    variant->width = width_for(variant->group_size());
    if (variant->width != expected_width && compiler_.depends_on_width()) {
      variant->compiled = compiler_.build(group_size, variant->width);
    }
  }
  variant->is_pinned = pinned_width != 0;
  variants_.emplace(key_for(variant->group_size()), variant);
  return *variants_.emplace(key_for(asked), variant).first->second;
}

const Variant& KernelState::checked(Variant& variant) {
  if (variant.program) return variant;
  const compile::Compiled& compiled = variant.compiled;
  context_->backend->check_parameters(compiled.signature);
  within_limits([&] {
    check_features(compiled, device_);
    check_limits(compiled, device_.limits);
    geometry::choose_width(variant.width, variant.group_size().volume(), device_.limits);
  });
  variant.names = NameIndex(compiled.signature);
  variant.program = context_->backend->build(
      {compiled.module, compiled.signature, variant.group_size(), variant.width,
       std::min(compiled.max_group_threads, device_.limits.max_group_threads), wishes_});
  return variant;
}

const Variant& KernelState::variant(Extent grid, const LaunchOptions& options) {
  if (options.group_size || options.width != 0) return choose(grid, options);
  auto& usual = usual_[(grid.x > 1 ? 1U : 0U) | (grid.y > 1 ? 2U : 0U) | (grid.z > 1 ? 4U : 0U)];
  if (const Variant* const known = usual.load(std::memory_order_acquire)) return *known;
  return *(usual = &choose(grid, options));
}

std::string KernelState::identity() const {
  const KernelOptions& options = compiler_.options();
  return digest(
      text("{} {} {} ", options.group_size.has_value(), options.width, options.max_group_threads)
          .append(spirv::bytes_of(spirv::serialize(declared().module))));
}

const Variant* KernelState::winner_for(const Grid& grid) {
  const std::scoped_lock lock(mutex_);
  const std::pair key(grid.unit, geometry::size_class(grid));
  if (const auto known = tuned_.find(key); known != tuned_.end()) return known->second.variant;
  Tuned made;
  if (const std::optional<Winner> winner = recall({device_, identity(), grid})) {
    with_context("its tuning does not suit it, so run `wavegrid tune` again", [&] {
      made.kernel = std::make_unique<KernelState>(
          context_, compiler_.source(), with_constants(compiler_.options(), winner->constants));
      made.variant = &made.kernel->variant(
          grid.count, {.group_size = winner->group_size, .width = winner->width});
    });
  }
  return tuned_.emplace(key, std::move(made)).first->second.variant;
}

const Variant& KernelState::choose(Extent grid, const LaunchOptions& options) {
  const std::scoped_lock lock(mutex_);
  const KernelOptions& defaults = compiler_.options();
  const std::uint32_t default_width = first_->is_pinned ? first_->width : 0;
  const std::uint32_t width = options.width != 0 ? options.width : default_width;
  const GroupSize& size = options.group_size ? options.group_size : defaults.group_size;
  const geometry::GroupShape& shape = declared().shape;
  if (size || !shape.is_open()) return checked(compiled_for(size, width));

  // Shared memory may grow with the group, so a default that does not fit is halved until it does.
  const Limits& limits = device_.limits;
  std::uint64_t threads = std::min(limits.default_group_threads, limits.max_group_threads);
  if (const std::uint64_t promise = defaults.max_group_threads)
    threads = std::min(threads, promise);
  if (width != 0) threads = std::min(threads, std::uint64_t{width} * limits.max_group_waves);
  std::uint64_t larger_needs = 0;
  for (;; threads /= 2) {
    Variant& variant =
        compiled_for(geometry::choose_group_size(shape, grid, static_cast<std::uint32_t>(threads),
                                                 limits.max_group_size),
                     width);
    const std::uint64_t needs = variant.compiled.signature.shared_bytes;
    if (needs <= limits.max_shared_bytes || needs == larger_needs || threads == 1) {
      return checked(variant);
    }
    larger_needs = needs;
  }
}

}  // namespace wavegrid::detail
