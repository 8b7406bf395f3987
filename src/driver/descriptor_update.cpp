// Writes and copies of descriptors: directly, by template, and pushed.
#include <cstring>

#include "driver/buffer.hpp"
#include "driver/command_buffer.hpp"
#include "driver/descriptor_set.hpp"
#include "driver/device.hpp"
#include "driver/entry.hpp"

namespace wavegrid::driver {

struct DescriptorUpdateTemplate : Object {
  DescriptorUpdateTemplate(Device*, const VkDescriptorUpdateTemplateCreateInfo& info)
      : entries(info.pDescriptorUpdateEntries,
                info.pDescriptorUpdateEntries + info.descriptorUpdateEntryCount) {}

  std::vector<VkDescriptorUpdateTemplateEntry> entries;
};

}  // namespace wavegrid::driver

WAVEGRID_HANDLE(DescriptorUpdateTemplate);

namespace wavegrid::driver {
namespace {

using std::uint32_t;

/// Walks descriptors, or an inline block's bytes. Past a binding's end, it goes on in the next.
class Cursor {
 public:
  struct Place {
    SetContents::Binding& binding;
    std::size_t element;
  };

  Cursor(SetContents& set, uint32_t binding, uint32_t element)
      : at_(set.bindings.find(binding)),
        end_(set.bindings.end()),
        element_(element),
        start_(binding) {}

  Place next() {
    for (; at_ != end_ && element_ >= at_->second.count(); ++at_) element_ -= at_->second.count();
    if (at_ == end_) fail("an update of binding {} reaches past the set's descriptors", start_);
    return {at_->second, element_++};
  }

 private:
  std::map<uint32_t, SetContents::Binding>::iterator at_;
  std::map<uint32_t, SetContents::Binding>::iterator end_;
  std::size_t element_;
  uint32_t start_;
};

/// A template's data need not be aligned.
template <class Value>
Value load(const std::byte* source) {
  Value value;
  std::memcpy(static_cast<void*>(&value), source, sizeof(Value));
  return value;
}

template <class View>
void write_view(Descriptor& descriptor, const View* view) {
  descriptor.memory = view != nullptr ? view->memory : Range();
  descriptor.texture = view != nullptr ? view->texture : engine::Texture();
}

enum class Source { buffer, texel_buffer, image, bytes };

Source source_of(VkDescriptorType type) {
  switch (type) {
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC: return Source::buffer;
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER: return Source::texel_buffer;
    case VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK: return Source::bytes;
    default: return Source::image;
  }
}

void write_one(Cursor::Place place, VkDescriptorType type, const std::byte* source) {
  const LayoutBinding& layout = *place.binding.layout;
  if (source_of(type) != source_of(layout.type)) {
    fail("a descriptor is written as another type than its layout gives");
  }
  if (layout.is_inline()) {
    place.binding.bytes[place.element] = *source;
    return;
  }
  Descriptor& descriptor = place.binding.descriptors[place.element];
  if (source_of(type) == Source::buffer) {
    const auto info = load<VkDescriptorBufferInfo>(source);
    descriptor.memory = info.buffer != nullptr ? info.buffer->range() : Range();
    descriptor.offset = info.offset;
    descriptor.size = info.range;
  } else if (source_of(type) == Source::texel_buffer) {
    write_view(descriptor, load<VkBufferView>(source));
  } else {
    // The members that this type has no use for may hold anything.
    const auto info = load<VkDescriptorImageInfo>(source);
    if (type != VK_DESCRIPTOR_TYPE_SAMPLER) write_view(descriptor, info.imageView);
    if (has_sampler(type) && layout.immutable_samplers.empty() && info.sampler != nullptr) {
      descriptor.sampler = info.sampler->state;
    }
  }
}

void apply(SetContents& set, const VkDescriptorUpdateTemplateEntry& entry, const void* data) {
  const std::size_t stride = source_of(entry.descriptorType) == Source::bytes ? 1 : entry.stride;
  Cursor cursor(set, entry.dstBinding, entry.dstArrayElement);
  for (uint32_t i = 0; i < entry.descriptorCount; ++i) {
    write_one(cursor.next(), entry.descriptorType,
              static_cast<const std::byte*>(data) + entry.offset + i * stride);
  }
}

void apply(SetContents& set, const VkWriteDescriptorSet& write) {
  const auto from = [&](const void* data, std::size_t stride) {
    if (data == nullptr) fail("a write to binding {} has no data of its type", write.dstBinding);
    apply(set,
          {write.dstBinding, write.dstArrayElement, write.descriptorCount, write.descriptorType, 0,
           stride},
          data);
  };
  switch (source_of(write.descriptorType)) {
    case Source::buffer: return from(write.pBufferInfo, sizeof(VkDescriptorBufferInfo));
    case Source::image: return from(write.pImageInfo, sizeof(VkDescriptorImageInfo));
    case Source::texel_buffer:
      return from(static_cast<const void*>(write.pTexelBufferView), sizeof(VkBufferView));
    case Source::bytes:
      const auto* block = find_in<const VkWriteDescriptorSetInlineUniformBlock>(
          write.pNext, VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK);
      return from(block != nullptr ? block->pData : nullptr, 1);
  }
}

void apply(const VkCopyDescriptorSet& copy) {
  Cursor sources(*copy.srcSet->contents, copy.srcBinding, copy.srcArrayElement);
  Cursor targets(*copy.dstSet->contents, copy.dstBinding, copy.dstArrayElement);
  for (uint32_t i = 0; i < copy.descriptorCount; ++i) {
    const auto [from, source] = sources.next();
    const auto [to, target] = targets.next();
    if (from.layout->type != to.layout->type) fail("a descriptor is copied to another type");
    if (to.layout->is_inline()) {
      to.bytes[target] = from.bytes[source];
      continue;
    }
    const SamplerState own_sampler = to.descriptors[target].sampler;
    to.descriptors[target] = from.descriptors[source];
    if (!to.layout->immutable_samplers.empty()) to.descriptors[target].sampler = own_sampler;
  }
}

void update_sets(VkDevice device, uint32_t write_count, const VkWriteDescriptorSet* writes,
                 uint32_t copy_count, const VkCopyDescriptorSet* copies) {
  const std::scoped_lock lock(device->mutex);
  for (const auto& write : std::span(writes, write_count)) apply(*write.dstSet->contents, write);
  for (const auto& copy : std::span(copies, copy_count)) apply(copy);
}

void update_by_template(VkDevice device, VkDescriptorSet set, VkDescriptorUpdateTemplate pattern,
                        const void* data) {
  const std::scoped_lock lock(device->mutex);
  for (const auto& entry : pattern->entries) apply(*set->contents, entry, data);
}

/// Binds new contents, which start as what was pushed before.
SetContents& push_target(CommandBuffer& buffer, const PipelineLayout& layout, uint32_t number) {
  if (number >= layout.sets.size()) fail("the pipeline layout has no set {}", number);
  auto fresh = std::make_shared<SetContents>(layout.sets[number], 0);
  BoundSet& bound = buffer.bound.sets[number];
  if (bound.contents) {
    for (const auto& [at, old] : bound.contents->bindings) {
      const auto same = fresh->bindings.find(at);
      if (same != fresh->bindings.end() && same->second.layout->type == old.layout->type &&
          same->second.count() == old.count()) {
        const std::scoped_lock lock(buffer.device.mutex);
        same->second.descriptors = old.descriptors;
        const auto& samplers = same->second.layout->immutable_samplers;
        for (std::size_t i = 0; i < samplers.size(); ++i) {
          same->second.descriptors[i].sampler = samplers[i];
        }
      }
    }
  }
  bound = {fresh};
  return *fresh;
}

void push(VkCommandBuffer buffer, VkPipelineBindPoint point, VkPipelineLayout layout,
          uint32_t number, uint32_t count, const VkWriteDescriptorSet* writes) {
  if (point != VK_PIPELINE_BIND_POINT_COMPUTE) return;
  SetContents& set = push_target(*buffer, *layout, number);
  for (const auto& write : std::span(writes, count)) apply(set, write);
}

void push_by_template(VkCommandBuffer buffer, VkDescriptorUpdateTemplate pattern,
                      VkPipelineLayout layout, uint32_t number, const void* data) {
  SetContents& set = push_target(*buffer, *layout, number);
  for (const auto& entry : pattern->entries) apply(set, entry, data);
}

}  // namespace

Entries descriptor_update_entries() {
  static const Entry entries[] = {
      WAVEGRID_ENTRY(vkUpdateDescriptorSets, update_sets),
      WAVEGRID_ENTRY(vkCreateDescriptorUpdateTemplate, create),
      WAVEGRID_ENTRY(vkDestroyDescriptorUpdateTemplate, destroy),
      WAVEGRID_ENTRY(vkUpdateDescriptorSetWithTemplate, update_by_template),
      WAVEGRID_ENTRY(vkCmdPushDescriptorSetKHR, push),
      WAVEGRID_ENTRY(vkCmdPushDescriptorSetWithTemplateKHR, push_by_template),
  };
  return entries;
}

}  // namespace wavegrid::driver
