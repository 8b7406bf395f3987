#include "driver/command_buffer.hpp"

#include <unordered_map>

#include "driver/device.hpp"
#include "driver/entry.hpp"

namespace wavegrid::driver {

struct CommandPool : Object {
  CommandPool(Device*, const VkCommandPoolCreateInfo&) {}

  std::unordered_map<VkCommandBuffer, std::unique_ptr<VkCommandBuffer_T>> buffers;
};

}  // namespace wavegrid::driver

WAVEGRID_HANDLE(CommandPool);

namespace wavegrid::driver {
namespace {

using std::uint32_t;

void reset_pool(VkDevice, VkCommandPool pool, VkCommandPoolResetFlags) {
  for (const auto& [handle, buffer] : pool->buffers) buffer->reset();
}

void allocate_buffers(VkDevice device, const VkCommandBufferAllocateInfo* info,
                      VkCommandBuffer* buffers) {
  for (VkCommandBuffer& handle : std::span(buffers, info->commandBufferCount)) {
    auto buffer = std::make_unique<VkCommandBuffer_T>(*device);
    handle = buffer.get();
    info->commandPool->buffers.emplace(handle, std::move(buffer));
  }
}

void free_buffers(VkDevice, VkCommandPool pool, uint32_t count, const VkCommandBuffer* buffers) {
  for (VkCommandBuffer buffer : std::span(buffers, count)) pool->buffers.erase(buffer);
}

constexpr auto reset = [](VkCommandBuffer buffer, auto /*how*/) { buffer->reset(); };

VkResult end(VkCommandBuffer buffer) {
  buffer->bound = {};
  return buffer->status;
}

void execute_secondaries(VkCommandBuffer buffer, uint32_t count,
                         const VkCommandBuffer* secondaries) {
  for (VkCommandBuffer secondary : std::span(secondaries, count)) {
    if (secondary->status != VK_SUCCESS) throw Failure{secondary->status};
    buffer->record(
        [commands = secondary->commands](Execution& execution) { execute(*commands, execution); });
  }
}

}  // namespace

void CommandBuffer::reset() {
  commands = std::make_shared<Commands>();
  bound = {};
  status = VK_SUCCESS;
}

void spoil(VkCommandBuffer buffer, VkResult result) noexcept {
  if (buffer->status == VK_SUCCESS) buffer->status = result;
}

void Execution::await(const std::function<bool()>& is_met, const std::function<void()>& then) {
  device.signals.change([&] { awaited = &is_met; });
  device.signals.wait([&] {
    if (!is_met()) return false;
    awaited = nullptr;
    then();
    return true;
  });
}

void execute(const Commands& commands, Execution& execution) {
  for (const Command& command : commands) {
    if (execution.device.signals.is_lost()) return;
    command(execution);
  }
}

Entries command_buffer_entries() {
  static const Entry entries[] = {
      WAVEGRID_ENTRY(vkCreateCommandPool, create),
      WAVEGRID_ENTRY(vkDestroyCommandPool, destroy),
      WAVEGRID_ENTRY(vkResetCommandPool, reset_pool),
      WAVEGRID_ENTRY(vkTrimCommandPool, do_nothing),
      WAVEGRID_ENTRY(vkAllocateCommandBuffers, allocate_buffers),
      WAVEGRID_ENTRY(vkFreeCommandBuffers, free_buffers),
      WAVEGRID_ENTRY(vkBeginCommandBuffer, reset),
      WAVEGRID_ENTRY(vkResetCommandBuffer, reset),
      WAVEGRID_ENTRY(vkEndCommandBuffer, end),
      WAVEGRID_ENTRY(vkCmdExecuteCommands, execute_secondaries),
      WAVEGRID_ENTRY(vkCmdPipelineBarrier, do_nothing),
      WAVEGRID_ENTRY(vkCmdPipelineBarrier2, do_nothing),
      WAVEGRID_ENTRY(vkCmdSetDeviceMask, do_nothing),
  };
  return entries;
}

}  // namespace wavegrid::driver
