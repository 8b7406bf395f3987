// Turns a launch into native dispatches. A grid of whole groups that fits one dispatch runs the
// kernel as it was written; any other runs forms of it that are told their place in the grid.
#include "backend/vulkan/program.hpp"

#include <array>
#include <map>
#include <mutex>

#include "backend/vulkan/descriptors.hpp"
#include "backend/vulkan/pipeline.hpp"
#include "backend/vulkan/storage.hpp"
#include "spirv/index.hpp"
#include "spirv/rewrite.hpp"

namespace wavegrid::vulkan {
namespace {

using Capacities = DescriptorSet::Capacities;
using geometry::Edges;

enum class Mode : std::uint32_t { plain, placed, guarded };

struct Form {
  std::shared_ptr<const Pipeline> pipeline;  // with the commands that use it
  Mode mode = Mode::plain;
  std::optional<std::uint32_t>
      placement_offset;  // in the push constants; else it is a uniform buffer
};

/// The mode and the size of the groups, and the room in the arrays of descriptors.
using FormKey = std::pair<std::array<std::uint32_t, 4>, Capacities>;

struct Dispatch {
  const Form* form;
  geometry::Region region;
};

/// Idling the threads past the edge is cheaper than building smaller groups, and is allowed where
/// the kernel cannot tell. It can at a barrier, and through its waves, unless the group is one row:
/// then the same threads share a wave either way, and only the count of waves differs.
Edges edges_for(const backend::ProgramDescription& kernel) {
  if (kernel.signature.uses_barriers) return Edges::smaller_groups;
  if (!kernel.signature.uses_waves) return Edges::full_groups;
  const bool is_one_row = kernel.group_size.y == 1 && kernel.group_size.z == 1;
  const bool counts_waves =
      !spirv::Index(kernel.module).built_ins(spv::BuiltIn::NumSubgroups).empty();
  return is_one_row && !counts_waves ? Edges::full_groups : Edges::smaller_groups;
}

class Program final : public backend::Program {
 public:
  Program(std::shared_ptr<Core> core, const backend::ProgramDescription& description)
      : core_(std::move(core)),
        adapter_(*core_->gpu.adapter),
        signature_(description.signature),
        module_(description.module),
        group_size_(description.group_size),
        width_(description.width),
        edges_(edges_for(description)),
        set_(*core_, signature_) {
    for (const Resource& resource : signature_.resources) {
      if (resource.used && resource.kind == Resource::Kind::push_constants)
        push_constants_ = &resource;
    }
    spirv::renumber_bindings(module_, set_.resources());
    if (!adapter_.info.has("subgroupPartitioned")) spirv::emulate_match(module_);
    if (signature_.uses_waves && adapter_.info.has("shaderMaximalReconvergence")) {
      spirv::request_reconvergence(module_);
    }
  }

  bool full_waves() const override {
    return pins_width() && adapter_.info.has("computeFullSubgroups") && group_size_.x % width_ == 0;
  }

  backend::Usage usage() override {
    const std::scoped_lock lock(mutex_);
    backend::Usage most;
    for (const auto& [key, form] : forms_) {
      if (form.pipeline->usage.registers >= most.registers) most = form.pipeline->usage;
    }
    return most;
  }

  void prepare(const geometry::Tiling& tiling) override { plan(tiling, {}); }

  void launch(const geometry::Tiling& tiling, Bindings bindings) override {
    const std::vector<Dispatch> dispatches = plan(tiling, bindings);
    spirv::Placement placement;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      placement.thread_count[axis] =
          (tiling.group_count[axis] - 1) * group_size_[axis] + tiling.last_size[axis];
    }
    core_->record([&](Recorder& recorder) {
      const std::vector<Use> uses = set_.uses_of(recorder, bindings);
      copy_in(recorder, bindings);
      for (const auto& [form, region] : dispatches) {
        placement.first_group = region.first;
        bind(recorder, *form, bindings, placement);
        // To Vulkan's validation, two dispatches that write one buffer are a hazard even where they
        // are parts of one grid, so regions get barriers as separate launches would.
        recorder.use(VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, uses);
        recorder.vk.vkCmdDispatch(recorder.commands(), region.count.x, region.count.y,
                                  region.count.z);
      }
      copy_out(recorder, bindings);
    });
  }

  void launch_indirect(backend::Range counts, Bindings bindings) override {
    const Form& plain = form(Mode::plain, group_size_, set_.capacities_for(bindings));
    core_->record([&](Recorder& recorder) {
      std::vector<Use> uses = set_.uses_of(recorder, bindings);
      uses.push_back(recorder.use_of(counts, false));
      copy_in(recorder, bindings);
      bind(recorder, plain, bindings, {});
      recorder.use(VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT,
                   uses);
      const VkDescriptorBufferInfo from = locate(counts);
      recorder.vk.vkCmdDispatchIndirect(recorder.commands(), from.buffer, from.offset);
      copy_out(recorder, bindings);
    });
  }

 private:
  /// The width is pinned wherever it can be, so that it is known, and the same in every region.
  bool pins_width() const {
    return adapter_.can_pin_width &&
           group_size_.volume() <= std::uint64_t{width_} * adapter_.info.limits.max_group_waves;
  }

  std::uint32_t push_constant_bytes() const {
    return push_constants_ != nullptr ? static_cast<std::uint32_t>(push_constants_->size) : 0;
  }

  std::vector<Dispatch> plan(const geometry::Tiling& tiling, Bindings bindings) {
    const Capacities capacities = set_.capacities_for(bindings);
    const auto regions = geometry::regions(tiling, adapter_.info.limits.max_group_count, edges_);
    Mode mode = regions.size() > 1 ? Mode::placed : Mode::plain;
    if (tiling.ragged()) mode = edges_ == Edges::full_groups ? Mode::guarded : Mode::placed;
    std::vector<Dispatch> dispatches;
    dispatches.reserve(regions.size());
    for (const geometry::Region& region : regions)
      dispatches.push_back({&form(mode, region.group_size, capacities), region});
    return dispatches;
  }

  const Form& form(Mode mode, Extent size, const Capacities& capacities) {
    const std::scoped_lock lock(mutex_);
    const FormKey key{{static_cast<std::uint32_t>(mode), size.x, size.y, size.z}, capacities};
    const auto found = forms_.find(key);
    if (found != forms_.end()) return found->second;
    return forms_.emplace(key, build_form(mode, size, capacities)).first->second;
  }

  Form build_form(Mode mode, Extent size, const Capacities& capacities) const {
    spirv::Module module = module_;
    spirv::set_group_size(module, size);
    std::vector<VkDescriptorSetLayoutBinding> layout = set_.layout(capacities);
    const auto free_binding = static_cast<std::uint32_t>(layout.size());
    std::uint32_t push_bytes = push_constant_bytes();
    Form made{.mode = mode};
    if (mode != Mode::plain) {
      made.placement_offset = spirv::place_in_grid(
          module, {.group_size = group_size_,
                   .guard = mode == Mode::guarded,
                   .push_constant_bytes = push_bytes,
                   .max_push_constant_bytes = adapter_.info.limits.max_push_constant_bytes,
                   .free_binding = free_binding});
      if (made.placement_offset) {
        push_bytes = *made.placement_offset + sizeof(spirv::Placement);
      } else {
        layout.push_back(
            {free_binding, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT});
      }
    }
    made.pipeline = std::make_shared<Pipeline>(
        build_pipeline(*core_, {.words = spirv::serialize(module),
                                .entry = module.entry().string(2).c_str(),
                                .bindings = layout,
                                .push_constant_bytes = push_bytes,
                                .pinned_width = pins_width() ? width_ : 0,
                                .full_waves = full_waves() && size == group_size_}));
    return made;
  }

  const backend::Binding& binding_of(const Resource* resource, Bindings bindings) const {
    return bindings[static_cast<std::size_t>(resource - signature_.resources.data())];
  }

  static backend::Range stand_in(const backend::Binding& binding) {
    return {binding.range.memory, binding.range.offset, binding.original.size};
  }

  void copy_in(Recorder& recorder, Bindings bindings) const {
    for (const backend::Binding& whole : bindings) {
      for (const backend::Binding& binding : each_of(whole)) {
        if (binding.original.memory != nullptr) recorder.copy(binding.original, stand_in(binding));
      }
    }
  }

  void copy_out(Recorder& recorder, Bindings bindings) const {
    for (std::size_t i = 0; i < bindings.size(); ++i) {
      if (!signature_.resources[i].written) continue;
      for (const backend::Binding& binding : each_of(bindings[i])) {
        if (binding.original.memory != nullptr) recorder.copy(stand_in(binding), binding.original);
      }
    }
  }

  void bind(Recorder& recorder, const Form& form, Bindings bindings,
            const spirv::Placement& placement) const {
    const DeviceApi& vk = recorder.vk;
    const Pipeline& pipeline = *form.pipeline;
    const auto push = [&](std::uint32_t offset, std::span<const std::byte> bytes) {
      vk.vkCmdPushConstants(recorder.commands(), pipeline.layout, VK_SHADER_STAGE_COMPUTE_BIT,
                            offset, static_cast<std::uint32_t>(bytes.size()), bytes.data());
    };
    if (std::exchange(recorder.bound().pipeline, pipeline.handle) != pipeline.handle) {
      vk.vkCmdBindPipeline(recorder.commands(), VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.handle);
      recorder.bound().descriptors.clear();
      recorder.holdings().pipelines.push_back(form.pipeline);
    }
    if (push_constant_bytes() != 0) push(0, binding_of(push_constants_, bindings).bytes);
    const auto hidden = std::as_bytes(std::span(&placement, 1));
    if (form.placement_offset) push(*form.placement_offset, hidden);
    set_.bind(recorder, pipeline, bindings, hidden);
    ++recorder.statistics.dispatches;
  }

  std::shared_ptr<Core> core_;
  const Adapter& adapter_;
  const Signature& signature_;
  spirv::Module module_;
  Extent group_size_;
  std::uint32_t width_;
  Edges edges_;
  DescriptorSet set_;
  const Resource* push_constants_ = nullptr;
  std::mutex mutex_;
  std::map<FormKey, Form> forms_;
};

}  // namespace

std::unique_ptr<backend::Program> build_program(std::shared_ptr<Core> core,
                                                const backend::ProgramDescription& description) {
  return std::make_unique<Program>(std::move(core), description);
}

}  // namespace wavegrid::vulkan
