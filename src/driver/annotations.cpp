// What a program attaches to objects and commands: names, labels and private data.
#include <unordered_map>

#include "driver/device.hpp"
#include "driver/entry.hpp"
#include "driver/pipeline.hpp"
#include "driver/queue.hpp"

namespace wavegrid::driver {

struct PrivateDataSlot : Object {
  PrivateDataSlot(Device*, const VkPrivateDataSlotCreateInfo&) {}

  std::unordered_map<std::uint64_t, std::uint64_t> values;  ///< By the objects' serials.
};

}  // namespace wavegrid::driver

WAVEGRID_HANDLE(PrivateDataSlot);

namespace wavegrid::driver {
namespace {

using std::uint64_t;

template <class Class>
Class& object_at(uint64_t handle) {
  return *reinterpret_cast<Class*>(handle);  // NOLINT(performance-no-int-to-ptr)
}

void set_private(VkDevice device, VkObjectType, uint64_t handle, VkPrivateDataSlot slot,
                 uint64_t value) {
  const std::scoped_lock lock(device->mutex);
  slot->values[object_at<Object>(handle).serial] = value;
}

void get_private(VkDevice device, VkObjectType, uint64_t handle, VkPrivateDataSlot slot,
                 uint64_t* value) {
  const std::scoped_lock lock(device->mutex);
  const auto found = slot->values.find(object_at<Object>(handle).serial);
  *value = found != slot->values.end() ? found->second : 0;
}

/// Findings name only kernels.
void set_name(VkDevice device, const VkDebugUtilsObjectNameInfoEXT* info) {
  if (info->objectHandle == 0) return;
  const char* name = info->pObjectName != nullptr ? info->pObjectName : "";
  const std::scoped_lock lock(device->mutex);
  if (info->objectType == VK_OBJECT_TYPE_PIPELINE) {
    object_at<Pipeline>(info->objectHandle).program->name = name;
  } else if (info->objectType == VK_OBJECT_TYPE_SHADER_MODULE) {
    object_at<ShaderModule>(info->objectHandle).name = name;
  }
}

// A label may end in another command buffer than it began in.
Command opening(const VkDebugUtilsLabelEXT& label) {
  return [name = std::string(label.pLabelName != nullptr ? label.pLabelName : "")](
             Execution& execution) { execution.labels.push_back(name); };
}

void close_label(Execution& execution) {
  if (!execution.labels.empty()) execution.labels.pop_back();
}

void begin_in_buffer(VkCommandBuffer buffer, const VkDebugUtilsLabelEXT* label) {
  buffer->record(opening(*label));
}

void end_in_buffer(VkCommandBuffer buffer) {
  buffer->record(close_label);
}

void begin_in_queue(VkQueue queue, const VkDebugUtilsLabelEXT* label) {
  queue->submit(opening(*label));
}

void end_in_queue(VkQueue queue) {
  queue->submit(close_label);
}

}  // namespace

Entries annotation_entries() {
  static const Entry entries[] = {
      WAVEGRID_ENTRY(vkCreatePrivateDataSlot, create),
      WAVEGRID_ENTRY(vkDestroyPrivateDataSlot, destroy),
      WAVEGRID_ENTRY(vkSetPrivateData, set_private),
      WAVEGRID_ENTRY(vkGetPrivateData, get_private),
      WAVEGRID_ENTRY(vkSetDebugUtilsObjectNameEXT, set_name),
      WAVEGRID_ENTRY(vkSetDebugUtilsObjectTagEXT, do_nothing),
      WAVEGRID_ENTRY(vkCmdBeginDebugUtilsLabelEXT, begin_in_buffer),
      WAVEGRID_ENTRY(vkCmdEndDebugUtilsLabelEXT, end_in_buffer),
      WAVEGRID_ENTRY(vkCmdInsertDebugUtilsLabelEXT, do_nothing),
      WAVEGRID_ENTRY(vkQueueBeginDebugUtilsLabelEXT, begin_in_queue),
      WAVEGRID_ENTRY(vkQueueEndDebugUtilsLabelEXT, end_in_queue),
      WAVEGRID_ENTRY(vkQueueInsertDebugUtilsLabelEXT, do_nothing),
  };
  return entries;
}

}  // namespace wavegrid::driver
