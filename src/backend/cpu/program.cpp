// Turns a launch's bindings into the engine's descriptors.
#include "backend/cpu/program.hpp"

#include <algorithm>
#include <cstring>

#include "backend/cpu/memory.hpp"
#include "engine/meter.hpp"
#include "support/fail.hpp"

namespace wavegrid::cpu {
namespace {

using Bindings = std::span<const backend::Binding>;

constexpr std::uint64_t sampled_threads = 1 << 13;

/// The descriptors of one launch, and the copies of its uniforms that they point at.
class Table {
 public:
  explicit Table(std::size_t slots) : descriptors_(slots) {}

  void set(std::size_t slot, const Resource& resource, const backend::Binding& binding) {
    if (!resource.count) {
      descriptors_[slot] = describe(resource, binding);
      return;
    }
    descriptors_[slot] = {.first_element = static_cast<std::uint32_t>(descriptors_.size()),
                          .element_count = static_cast<std::uint32_t>(binding.elements.size())};
    for (const backend::Binding& element : binding.elements) {
      descriptors_.push_back(describe(resource, element));
    }
  }

  std::span<const engine::Descriptor> descriptors() const { return descriptors_; }

 private:
  engine::Descriptor describe(const Resource& resource, const backend::Binding& binding) {
    engine::Descriptor descriptor;
    if (binding.image != nullptr) {
      descriptor = static_cast<const Texels*>(binding.image)->descriptor();
    } else if (!binding.bytes.empty()) {
      auto& copy = uniforms_.emplace_back(binding.bytes.size() + engine::Region::slack);
      std::ranges::copy(binding.bytes, copy.begin());
      descriptor.memory = {copy.data(), static_cast<std::uint32_t>(binding.bytes.size())};
    } else {
      descriptor.memory = Memory::region_of(binding.range);
    }
    if (resource.is_texel_buffer()) {
      descriptor.texture = {engine::texel_format(binding.format),
                            binding.range.size / info_of(binding.format).texel_bytes(), 1};
    }
    descriptor.sampler = engine::sampler_state(binding.sampler);
    return descriptor;
  }

  std::vector<engine::Descriptor> descriptors_;
  std::vector<std::vector<std::byte>> uniforms_;
};

void copy_stand_ins(const backend::Binding& binding, bool back) {
  for (const backend::Binding& element : binding.elements) copy_stand_ins(element, back);
  if (binding.original.memory == nullptr) return;
  std::byte* const original = Memory::region_of(binding.original).data;
  std::byte* const stand_in = Memory::region_of(binding.range).data;
  std::memcpy(back ? original : stand_in, back ? stand_in : original, binding.original.size);
}

class Program final : public backend::Program {
 public:
  Program(std::shared_ptr<Context> context, const backend::ProgramDescription& description)
      : context_(std::move(context)),
        resources_(description.signature.resources),
        code_(engine::compile(description.module, {description.group_size, description.width,
                                                   context_->observation.observer != nullptr,
                                                   context_->observation.meter != nullptr})) {
    if (context_->observation.samples || code_.is_metered) module_ = description.module;
    for (const engine::Slot& slot : code_.slots) {
      const auto found = std::ranges::find_if(resources_, [&](const Resource& resource) {
        return resource.used &&
               slot == engine::Slot{resource.set, resource.binding,
                                    resource.kind == Resource::Kind::push_constants};
      });
      if (found == resources_.end()) fail("invalid SPIR-V: a resource that it uses has no binding");
      resource_of_slot_.push_back(static_cast<std::size_t>(found - resources_.begin()));
    }
    const std::scoped_lock lock(context_->mutex);
    ++context_->statistics.pipelines_compiled;
  }

  bool full_waves() const override {
    return context_->info.has("computeFullSubgroups") && code_.group_size.x % code_.width == 0;
  }

  void prepare(const geometry::Tiling& /*tiling*/) override {}

  void launch(const geometry::Tiling& tiling, Bindings bindings) override {
    const std::scoped_lock lock(context_->mutex);
    run(tiling, bindings);
  }

  void launch_indirect(backend::Range counts, Bindings bindings) override {
    const std::scoped_lock lock(context_->mutex);
    Extent count;
    const Extent limit = context_->info.limits.max_group_count;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      std::memcpy(&count[axis], Memory::region_of(counts).data + 4 * axis, 4);
    }
    if (count.x > limit.x || count.y > limit.y || count.z > limit.z) {
      fail_device("the buffer asks for {} groups, and an indirect launch takes at most {}",
                  to_string(count), to_string(limit));
    }
    if (count.volume() != 0) run(geometry::tile(Groups(count), code_.group_size), bindings);
  }

 private:
  void run(const geometry::Tiling& tiling, Bindings bindings) {
    Table table(resource_of_slot_.size());
    for (std::size_t slot = 0; slot < resource_of_slot_.size(); ++slot) {
      table.set(slot, resources_[resource_of_slot_[slot]], bindings[resource_of_slot_[slot]]);
    }
    for (const backend::Binding& binding : bindings) copy_stand_ins(binding, false);
    ++context_->statistics.dispatches;
    engine::Launch launch{.tiling = tiling,
                          .descriptors = table.descriptors(),
                          .allocations = context_->allocations,
                          .options = context_->options,
                          .groups_keep_running = context_->info.groups_keep_running,
                          .observer = context_->observation.observer.get(),
                          .meter = context_->observation.meter.get()};
    if (context_->observation.samples) {
      launch.end_group =
          std::min(launch.end_group,
                   std::clamp<std::uint64_t>(sampled_threads / code_.group_size.volume(), 16, 256));
    }
    const std::uint64_t groups = tiling.group_count.volume();
    if (launch.meter != nullptr) {
      launch.end_group = launch.meter->groups_to_count(tiling);
      // A group that waits for an earlier one needs that to have run.
      if (launch.end_group != groups && !code_.polls) launch.sample = {groups, launch.end_group};
    }
    engine::run(code_, launch, context_->pool);
    if (launch.end_group != groups && !context_->observation.skips_uncounted)
      run_unobserved_after(launch);
    for (std::size_t i = 0; i < bindings.size(); ++i) {
      if (resources_[i].written) copy_stand_ins(bindings[i], true);
    }
  }

  void run_unobserved_after(const engine::Launch& sample) {
    if (!unobserved_) unobserved_ = engine::compile(module_, {code_.group_size, code_.width});
    EngineOptions options = sample.options;
    options.schedule = Schedule::forward;
    engine::run(*unobserved_,
                {.tiling = sample.tiling,
                 .descriptors = sample.descriptors,
                 .allocations = sample.allocations,
                 .options = options,
                 .first_group = sample.end_group,
                 .sample = sample.sample},
                context_->pool);
  }

  std::shared_ptr<Context> context_;
  std::span<const Resource> resources_;
  engine::Code code_;
  spirv::Module module_;  // kept where launches are sampled, for the code of the rest
  std::optional<engine::Code> unobserved_;
  std::vector<std::size_t> resource_of_slot_;
};

}  // namespace

std::unique_ptr<backend::Program> build_program(std::shared_ptr<Context> context,
                                                const backend::ProgramDescription& description) {
  return std::make_unique<Program>(std::move(context), description);
}

}  // namespace wavegrid::cpu
