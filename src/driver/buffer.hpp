#pragma once

#include "driver/memory.hpp"

namespace wavegrid::driver {

class Buffer : public Object {
 public:
  Buffer(Device* device, const VkBufferCreateInfo& info);
  ~Buffer();

  void bind(const DeviceMemory& memory, std::uint64_t offset);

  /// Until it is bound, this has only the size.
  const Range& range() const { return range_; }
  std::uint64_t address() const { return std::uint64_t{number_} << 32; }

 private:
  Device& device_;
  Range range_;
  bool has_address_;
  std::uint32_t number_ = 0;
};

}  // namespace wavegrid::driver

WAVEGRID_HANDLE(Buffer);
