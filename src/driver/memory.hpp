// Device memory, and ranges of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "driver/object.hpp"

namespace wavegrid::driver {

struct Device;

/// Bytes of a DeviceMemory. It does not keep them alive, and knows when they have been freed.
struct Range {
  std::weak_ptr<std::byte> memory = {};
  std::uint64_t offset = 0;
  std::uint64_t size = 0;

  /// `bytes` may be VK_WHOLE_SIZE. Throws if that reaches past the end.
  Range part(std::uint64_t start, std::uint64_t bytes) const;
  /// The same, but cut off at the end.
  Range clipped(std::uint64_t start, std::uint64_t bytes) const;

  /// The first byte, which stays while the result does. Null if there is no such memory.
  std::shared_ptr<std::byte> try_pin() const;
  /// The same, but it throws.
  std::shared_ptr<std::byte> pin() const;
};

/// It starts as zeros, and has the slack that the engine needs after its end.
class DeviceMemory : public Object {
 public:
  DeviceMemory(Device* device, const VkMemoryAllocateInfo& info);
  ~DeviceMemory();

  Range range() const { return {bytes_, 0, size_}; }

 private:
  Device& device_;
  std::uint64_t size_;
  std::shared_ptr<std::byte> bytes_;
};

/// For a buffer or an image of that many bytes. It fills in the chain too.
void write_requirements(std::uint64_t bytes, VkMemoryRequirements2& requirements);
VkMemoryRequirements requirements_for(std::uint64_t bytes);

}  // namespace wavegrid::driver

WAVEGRID_HANDLE(DeviceMemory);
