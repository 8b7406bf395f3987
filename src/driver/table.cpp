#include "driver/table.hpp"

#include "driver/addresses.hpp"
#include "driver/instance.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::driver {

using std::uint32_t;
using std::uint64_t;

Table::Table(const engine::Code& code, const Bindings& bound, const Limits& limits)
    : limits_(limits), descriptors_(code.slots.size()) {
  for (std::size_t at = 0; at < code.slots.size(); ++at) {
    const engine::Slot& slot = code.slots[at];
    if (slot.is_push_constants) {
      descriptors_[at] = copy_of(bound.push_constants);
      continue;
    }
    const auto set = bound.sets.find(slot.set);
    if (set == bound.sets.end()) continue;
    const auto found = set->second.contents->bindings.find(slot.binding);
    if (found == set->second.contents->bindings.end()) continue;
    const SetContents::Binding& binding = found->second;

    // A kernel may declare a binding as an array, as its first element, or as both.
    const std::size_t first = descriptors_.size();
    if (binding.layout->is_inline()) descriptors_.push_back(copy_of(binding.bytes));
    for (std::size_t element = 0; element < binding.descriptors.size(); ++element) {
      descriptors_.push_back(describe(slot, set->second, binding, element));
    }
    if (descriptors_.size() == first) continue;
    descriptors_[at] = descriptors_[first];
    descriptors_[at].element_count = static_cast<uint32_t>(descriptors_.size() - first);
    descriptors_[at].first_element = static_cast<uint32_t>(first);
    if (descriptors_[at].element_count == 1) {
      descriptors_.pop_back();
      descriptors_[at].first_element = static_cast<uint32_t>(at);
    }
  }
}

engine::Descriptor Table::copy_of(std::span<const std::byte> bytes) {
  std::vector<std::byte>& copy = copies_.emplace_back(bytes.size() + engine::Region::slack);
  std::ranges::copy(bytes, copy.begin());
  return {.memory = {copy.data(), static_cast<uint32_t>(bytes.size())}};
}

engine::Descriptor Table::describe(const engine::Slot& slot, const BoundSet& set,
                                   const SetContents::Binding& binding, std::size_t element) {
  const Descriptor& descriptor = binding.descriptors[element];
  const LayoutBinding& layout = *binding.layout;
  uint64_t offset = descriptor.offset;
  if (layout.is_dynamic()) offset += set.dynamic_offsets.at(layout.first_dynamic_offset + element);
  const engine::Region region =
      pin_region(descriptor.memory.clipped(offset, descriptor.size), pins_);

  const bool is_uniform = layout.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ||
                          layout.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
  if (is_uniform || layout.type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER || layout.is_dynamic()) {
    const uint64_t most = is_uniform ? limits_.max_uniform_bytes : limits_.max_buffer_bytes;
    if (region.size > most) {
      excesses.push_back(text("binding {} of set {} spans more than the device's limit of {}",
                              slot.binding, slot.set, bytes_text(most)));
    }
    const uint32_t alignment = is_uniform ? uniform_alignment(limits_) : limits_.buffer_alignment;
    if (offset % alignment != 0) {
      excesses.push_back(text(
          "binding {} of set {} starts at an offset that is no multiple of {}, as the device needs",
          slot.binding, slot.set, alignment));
    }
  }
  // An image whose memory is gone has no texels.
  return {.memory = region,
          .texture = region.data != nullptr ? descriptor.texture : engine::Texture(),
          .sampler = descriptor.sampler};
}

}  // namespace wavegrid::driver
