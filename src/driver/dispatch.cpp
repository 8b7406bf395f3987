// Binding a pipeline and its constants, and dispatching it.
#include <cstring>

#include "driver/addresses.hpp"
#include "driver/buffer.hpp"
#include "driver/device.hpp"
#include "driver/entry.hpp"
#include "driver/runner.hpp"
#include "driver/table.hpp"

namespace wavegrid::driver {
namespace {

using std::uint32_t;

constexpr std::uint64_t max_push_bytes = 64 << 10;

void bind_pipeline(VkCommandBuffer buffer, VkPipelineBindPoint point, VkPipeline pipeline) {
  if (point != VK_PIPELINE_BIND_POINT_COMPUTE) return;
  buffer->bound.program = pipeline != nullptr ? pipeline->program : nullptr;
}

void push_constants(VkCommandBuffer buffer, VkPipelineLayout layout, VkShaderStageFlags,
                    uint32_t offset, uint32_t size, const void* values) {
  const std::uint64_t end = std::max(std::uint64_t{offset} + size, layout->push_constant_bytes);
  if (end > max_push_bytes) {
    fail("the push constants take {} bytes, and the device's limit is {}", end,
         buffer->device.gpu.info.limits.max_push_constant_bytes);
  }
  std::vector<std::byte>& bytes = buffer->bound.push_constants;
  if (bytes.size() < end) bytes.resize(end);
  std::copy_n(static_cast<const std::byte*>(values), size, bytes.begin() + offset);
}

void run(const Bindings& bound, Extent base, Extent count, Execution& execution) {
  if (count.volume() == 0) return;
  Device& device = execution.device;
  const DeviceInfo& info = device.gpu.info;
  Program& program = *bound.program;
  const engine::Code& code = program.kernel.code;

  std::unique_lock lock(device.mutex);
  Table table(code, bound, info.limits);
  const watch::Names names{program.name, execution.labels.empty() ? "" : execution.labels.back()};
  lock.unlock();

  const Extent limit = info.limits.max_group_count;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (std::uint64_t{base[axis]} + count[axis] <= limit[axis]) continue;
    table.excesses.push_back(
        text("it is dispatched with more groups along {} than the device's limit of {}",
             "xyz"[axis], limit[axis]));
  }
  const auto addresses = device.addresses->snapshot();
  device.runner->run(program, names,
                     {.tiling = geometry::tile(Groups(count), code.group_size),
                      .descriptors = table.descriptors(),
                      .allocations = addresses->regions,
                      .options = device.runner->options(),
                      .groups_keep_running = info.groups_keep_running,
                      .base_group = base},
                     table.excesses);
}

const Bindings& bindings_of(const CommandBuffer& buffer) {
  if (!buffer.bound.program) fail("no compute pipeline is bound");
  return buffer.bound;
}

void dispatch_base(VkCommandBuffer buffer, uint32_t base_x, uint32_t base_y, uint32_t base_z,
                   uint32_t x, uint32_t y, uint32_t z) {
  buffer->record([=, bound = bindings_of(*buffer)](Execution& execution) {
    run(bound, {base_x, base_y, base_z}, {x, y, z}, execution);
  });
}

void dispatch(VkCommandBuffer buffer, uint32_t x, uint32_t y, uint32_t z) {
  dispatch_base(buffer, 0, 0, 0, x, y, z);
}

void dispatch_indirect(VkCommandBuffer buffer, VkBuffer counts, VkDeviceSize offset) {
  const Range range = counts->range().part(offset, sizeof(VkDispatchIndirectCommand));
  buffer->record([range, bound = bindings_of(*buffer)](Execution& execution) {
    VkDispatchIndirectCommand count;
    std::memcpy(&count, range.pin().get(), sizeof count);
    run(bound, {0, 0, 0}, {count.x, count.y, count.z}, execution);
  });
}

}  // namespace

Entries dispatch_entries() {
  static const Entry entries[] = {
      WAVEGRID_ENTRY(vkCmdBindPipeline, bind_pipeline),
      WAVEGRID_ENTRY(vkCmdPushConstants, push_constants),
      WAVEGRID_ENTRY(vkCmdDispatch, dispatch),
      WAVEGRID_ENTRY(vkCmdDispatchBase, dispatch_base),
      WAVEGRID_ENTRY(vkCmdDispatchIndirect, dispatch_indirect),
  };
  return entries;
}

}  // namespace wavegrid::driver
