#include "driver/excesses.hpp"

#include <functional>

#include "geometry/group_size.hpp"
#include "spirv/reflect.hpp"
#include "spirv/shared_bytes.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::driver {
namespace {

using std::uint64_t;

uint64_t count_of(const PipelineLayout& layout, std::initializer_list<VkDescriptorType> types) {
  uint64_t total = 0;
  for (const auto& set : layout.sets) {
    if (set->updates_after_bind) continue;  // which have far higher limits
    for (const auto& [number, binding] : set->bindings) {
      const bool counts = std::ranges::find(types, binding.type) != types.end();
      if (counts && binding.is_for_kernels) total += binding.count;
    }
  }
  return total;
}

void check_layout(const PipelineLayout& layout, const VkPhysicalDeviceLimits& limits,
                  std::vector<std::string>& excesses) {
  const auto check = [&](uint64_t count, uint64_t limit, const char* what) {
    if (count <= limit) return;
    excesses.push_back(
        text("its layout has {} {}, and the device's limit is {}", count, what, limit));
  };
  check(layout.sets.size(), limits.maxBoundDescriptorSets, "descriptor sets");
  check(layout.push_constant_bytes, limits.maxPushConstantsSize, "bytes of push constants");
  check(count_of(layout,
                 {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC}),
        limits.maxPerStageDescriptorStorageBuffers, "storage buffers");
  check(count_of(layout,
                 {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC}),
        limits.maxPerStageDescriptorUniformBuffers, "uniform buffers");
  check(
      count_of(layout, {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER}),
      limits.maxPerStageDescriptorStorageImages, "storage images");
  check(
      count_of(layout, {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                        VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER}),
      limits.maxPerStageDescriptorSampledImages, "sampled images");
  check(count_of(layout, {VK_DESCRIPTOR_TYPE_SAMPLER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER}),
        limits.maxPerStageDescriptorSamplers, "samplers");
}

void check_waves(const Shape& shape, const Limits& limits) {
  geometry::choose_width(shape.pinned_width, shape.group_size.volume(), limits);
  const std::uint32_t width = shape.pinned_width != 0 ? shape.pinned_width
                              : shape.may_vary        ? limits.max_width
                                                      : limits.width;
  if (shape.has_full_waves && shape.group_size.x % width != 0) {
    fail(
        "it asks for full waves of {} lanes, and its groups are {} threads along x; make that a "
        "multiple of the width",
        width, shape.group_size.x);
  }
}

void check_shared_memory(const spirv::Index& index, const Limits& limits) {
  const spirv::Constants constants(index);
  const uint64_t bytes = spirv::shared_bytes(index, spirv::Layouts(index, constants));
  if (bytes > limits.max_shared_bytes) {
    fail("it needs {} of shared memory, and the device's limit is {}", bytes_text(bytes),
         bytes_text(limits.max_shared_bytes));
  }
}

void check_features(const spirv::Index& index, const Names& offered) {
  std::vector<std::string> missing = spirv::required_features(index);
  // wavegrid's runtime can do match with ballots, but a program's own kernel goes to the GPU as it
  // is.
  if (index.module().has(spv::Capability::GroupNonUniformPartitionedNV)) {
    std::erase(missing, "subgroupPartitioned");
    missing.emplace_back("subgroupPartitioned");
  }
  // The engine has refused what it does not know, unless that is declared and never used.
  std::erase_if(missing, [&](const std::string& name) {
    return offered.contains(name) || name.starts_with("SPIR-V capability");
  });
  if (!missing.empty()) fail("it needs {}, which the device lacks", join(missing));
}

}  // namespace

std::vector<std::string> excesses_of(const PhysicalDevice& gpu, const spirv::Module& module,
                                     const Shape& shape, const PipelineLayout& layout) {
  const Limits& limits = gpu.info.limits;
  const spirv::Index index(module);
  std::vector<std::string> excesses;
  const auto note = [&](const std::function<void()>& check) {
    try {
      check();
    } catch (const Error& error) {
      excesses.emplace_back(error.what());
    }
  };
  note([&] { geometry::check_against_limits(shape.group_size, limits); });
  note([&] { check_waves(shape, limits); });
  note([&] { check_shared_memory(index, limits); });
  note([&] { check_features(index, gpu.features); });
  check_layout(layout, properties_of(gpu.info).limits, excesses);
  return excesses;
}

}  // namespace wavegrid::driver
