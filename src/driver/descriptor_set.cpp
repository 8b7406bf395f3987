// Descriptor sets and their pools. A pool holds exactly what it was asked to, as on strict GPUs.
#include "driver/descriptor_set.hpp"

#include <unordered_map>

#include "driver/command_buffer.hpp"
#include "driver/device.hpp"
#include "driver/entry.hpp"

namespace wavegrid::driver {

class DescriptorPool : public Object {
 public:
  DescriptorPool(Device*, const VkDescriptorPoolCreateInfo& info) : max_sets_(info.maxSets) {
    for (const VkDescriptorPoolSize& size : std::span(info.pPoolSizes, info.poolSizeCount)) {
      room_[size.type] += size.descriptorCount;
    }
  }

  VkDescriptorSet allocate(const DescriptorSetLayout& layout, std::uint32_t variable_count) {
    if (sets_.size() >= max_sets_) throw Failure{VK_ERROR_OUT_OF_POOL_MEMORY};
    auto set = std::make_unique<VkDescriptorSet_T>();
    set->contents = std::make_shared<SetContents>(layout.layout, variable_count);
    count(*set, -1);
    if (std::ranges::any_of(room_, [](const auto& kind) { return kind.second < 0; })) {
      count(*set, 1);
      throw Failure{VK_ERROR_OUT_OF_POOL_MEMORY};
    }
    VkDescriptorSet handle = set.get();
    sets_.emplace(handle, std::move(set));
    return handle;
  }

  void free(VkDescriptorSet set) {
    if (!sets_.contains(set)) return;
    count(*set, 1);
    sets_.erase(set);
  }

  void reset() {
    while (!sets_.empty()) free(sets_.begin()->first);
  }

 private:
  void count(const DescriptorSet& set, std::int64_t sign) {
    for (const auto& [number, binding] : set.contents->bindings) {
      room_[binding.layout->type] += sign * static_cast<std::int64_t>(binding.count());
    }
  }

  std::uint32_t max_sets_;
  std::map<VkDescriptorType, std::int64_t> room_;
  std::unordered_map<VkDescriptorSet, std::unique_ptr<VkDescriptorSet_T>> sets_;
};

}  // namespace wavegrid::driver

WAVEGRID_HANDLE(DescriptorPool);

namespace wavegrid::driver {
namespace {

using std::uint32_t;

void reset_pool(VkDevice, VkDescriptorPool pool, VkDescriptorPoolResetFlags) {
  pool->reset();
}

void free_sets(VkDevice, VkDescriptorPool pool, uint32_t count, const VkDescriptorSet* sets) {
  for (VkDescriptorSet set : std::span(sets, count)) pool->free(set);
}

void allocate_sets(VkDevice device, const VkDescriptorSetAllocateInfo* info,
                   VkDescriptorSet* sets) {
  const auto* counts = find_in<const VkDescriptorSetVariableDescriptorCountAllocateInfo>(
      info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO);
  uint32_t made = 0;
  try {
    for (; made < info->descriptorSetCount; ++made) {
      const bool has_count = counts != nullptr && made < counts->descriptorSetCount;
      sets[made] = info->descriptorPool->allocate(*info->pSetLayouts[made],
                                                  has_count ? counts->pDescriptorCounts[made] : 0);
    }
  } catch (...) {
    free_sets(device, info->descriptorPool, made, sets);
    std::fill_n(sets, info->descriptorSetCount, nullptr);
    throw;
  }
}

void bind_sets(VkCommandBuffer buffer, VkPipelineBindPoint point, VkPipelineLayout, uint32_t first,
               uint32_t count, const VkDescriptorSet* sets, uint32_t offset_count,
               const uint32_t* offsets) {
  if (point != VK_PIPELINE_BIND_POINT_COMPUTE) return;
  for (uint32_t i = 0; i < count; ++i) {
    if (sets[i] == nullptr) continue;
    const uint32_t taken = sets[i]->contents->layout->dynamic_offset_count;
    if (taken > offset_count) fail("set {} is short of dynamic offsets", first + i);
    buffer->bound.sets[first + i] = {sets[i]->contents, {offsets, offsets + taken}};
    offsets += taken;
    offset_count -= taken;
  }
}

}  // namespace

SetContents::SetContents(std::shared_ptr<const SetLayout> set_layout, uint32_t variable_count)
    : layout(std::move(set_layout)) {
  std::uint64_t total = 0;
  for (const auto& [number, shape] : layout->bindings) {
    const uint32_t count = shape.has_variable_count ? variable_count : shape.count;
    total += count;
    if (total > max_set_descriptors) {
      throw Failure{VK_ERROR_OUT_OF_DEVICE_MEMORY,
                    text("a set holds at most {} descriptors", max_set_descriptors)};
    }
    Binding& binding = bindings.emplace(number, Binding{&shape}).first->second;
    shape.is_inline() ? binding.bytes.resize(count) : binding.descriptors.resize(count);
    for (std::size_t i = 0; i < std::min<std::size_t>(count, shape.immutable_samplers.size());
         ++i) {
      binding.descriptors[i].sampler = shape.immutable_samplers[i];
    }
  }
}

Entries descriptor_set_entries() {
  static const Entry entries[] = {
      WAVEGRID_ENTRY(vkCreateDescriptorPool, create),
      WAVEGRID_ENTRY(vkDestroyDescriptorPool, destroy),
      WAVEGRID_ENTRY(vkResetDescriptorPool, reset_pool),
      WAVEGRID_ENTRY(vkAllocateDescriptorSets, allocate_sets),
      WAVEGRID_ENTRY(vkFreeDescriptorSets, free_sets),
      WAVEGRID_ENTRY(vkCmdBindDescriptorSets, bind_sets),
  };
  return entries;
}

}  // namespace wavegrid::driver
