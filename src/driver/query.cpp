// Timestamps, in nanoseconds of the host's steady clock.
#include <chrono>
#include <cstring>
#include <optional>

#include "driver/buffer.hpp"
#include "driver/command_buffer.hpp"
#include "driver/device.hpp"
#include "driver/entry.hpp"

namespace wavegrid::driver {

/// The device's Signals guard them.
using Stamps = std::vector<std::optional<std::uint64_t>>;

struct QueryPool : Object {
  QueryPool(Device*, const VkQueryPoolCreateInfo& info)
      : stamps(std::make_shared<Stamps>(info.queryCount)) {
    if (info.queryType != VK_QUERY_TYPE_TIMESTAMP) {
      throw Failure{VK_ERROR_FEATURE_NOT_PRESENT, "the device's only queries are timestamps"};
    }
  }

  const std::shared_ptr<Stamps> stamps;
};

}  // namespace wavegrid::driver

WAVEGRID_HANDLE(QueryPool);

namespace wavegrid::driver {
namespace {

using std::uint32_t;
using std::uint64_t;

/// Some of a pool's queries.
class Queries {
 public:
  Queries(VkQueryPool pool, uint32_t first, uint32_t count) : all_(pool->stamps) {
    if (uint64_t{first} + count > all_->size()) {
      fail("{} queries from number {} were named, and the pool has {}", count, first, all_->size());
    }
    stamps_ = std::span(*all_).subspan(first, count);
  }

  void fill(Signals& signals, std::optional<uint64_t> stamp) const {
    signals.change([&] { std::ranges::fill(stamps_, stamp); });
  }

  uint64_t result_bytes(uint64_t stride, VkQueryResultFlags flags) const {
    const uint64_t numbers = (flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) != 0 ? 2 : 1;
    return stamps_.empty() ? 0 : (stamps_.size() - 1) * stride + numbers * number_bytes(flags);
  }

  VkResult read(Signals& signals, std::byte* target, uint64_t stride,
                VkQueryResultFlags flags) const {
    bool are_ready = false;
    const VkResult result = signals.wait([&] {
      are_ready = std::ranges::all_of(stamps_, [](auto stamp) { return stamp.has_value(); });
      if (!are_ready && (flags & VK_QUERY_RESULT_WAIT_BIT) != 0) return false;
      for (std::size_t i = 0; i < stamps_.size(); ++i)
        write(stamps_[i], target + i * stride, flags);
      return true;
    });
    return result == VK_SUCCESS && !are_ready ? VK_NOT_READY : result;
  }

 private:
  static std::size_t number_bytes(VkQueryResultFlags flags) {
    return (flags & VK_QUERY_RESULT_64_BIT) != 0 ? 8 : 4;
  }

  static void write(std::optional<uint64_t> stamp, std::byte* target, VkQueryResultFlags flags) {
    const std::size_t bytes = number_bytes(flags);
    const uint64_t is_available = stamp ? 1 : 0;
    if (stamp) std::memcpy(target, &*stamp, bytes);
    if ((flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) != 0) {
      std::memcpy(target + bytes, &is_available, bytes);
    }
  }

  std::shared_ptr<Stamps> all_;
  std::span<std::optional<uint64_t>> stamps_;
};

void reset_now(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count) {
  Queries(pool, first, count).fill(device->signals, std::nullopt);
}

void record_reset(VkCommandBuffer buffer, VkQueryPool pool, uint32_t first, uint32_t count) {
  buffer->record([queries = Queries(pool, first, count)](Execution& execution) {
    queries.fill(execution.device.signals, std::nullopt);
  });
}

void record_stamp(VkCommandBuffer buffer, VkPipelineStageFlags2, VkQueryPool pool, uint32_t index) {
  buffer->record([query = Queries(pool, index, 1)](Execution& execution) {
    const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
    query.fill(execution.device.signals, static_cast<uint64_t>(now.count()));
  });
}

VkResult get_results(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count,
                     std::size_t bytes, void* target, VkDeviceSize stride,
                     VkQueryResultFlags flags) {
  const Queries queries(pool, first, count);
  if (const uint64_t needed = queries.result_bytes(stride, flags); needed > bytes) {
    fail("the results take {} bytes, and there is room for {}", needed, bytes);
  }
  return queries.read(device->signals, static_cast<std::byte*>(target), stride, flags);
}

void record_copy(VkCommandBuffer buffer, VkQueryPool pool, uint32_t first, uint32_t count,
                 VkBuffer target, VkDeviceSize offset, VkDeviceSize stride,
                 VkQueryResultFlags flags) {
  const Queries queries(pool, first, count);
  const Range range = target->range().part(offset, queries.result_bytes(stride, flags));
  buffer->record([=](Execution& execution) {
    queries.read(execution.device.signals, range.pin().get(), stride, flags);
  });
}

}  // namespace

Entries query_entries() {
  static const Entry entries[] = {
      WAVEGRID_ENTRY(vkCreateQueryPool, create),
      WAVEGRID_ENTRY(vkDestroyQueryPool, destroy),
      WAVEGRID_ENTRY(vkResetQueryPool, reset_now),
      WAVEGRID_ENTRY(vkGetQueryPoolResults, get_results),
      WAVEGRID_ENTRY(vkCmdResetQueryPool, record_reset),
      WAVEGRID_ENTRY(vkCmdWriteTimestamp, record_stamp),
      WAVEGRID_ENTRY(vkCmdWriteTimestamp2, record_stamp),
      WAVEGRID_ENTRY(vkCmdCopyQueryPoolResults, record_copy),
  };
  return entries;
}

}  // namespace wavegrid::driver
