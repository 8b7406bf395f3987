// Buffers in device memory, and transfers to and from them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "backend/vulkan/context.hpp"
#include "runtime/backend.hpp"

namespace wavegrid::vulkan {

/// Calls `attempt` until it returns true, first freeing what queued work holds if that is needed.
/// Throws if the device has no room for `bytes` even then.
void allocate_with_retry(Context& context, std::uint64_t bytes,
                         const std::function<bool()>& attempt);

class Memory final : public backend::Memory {
 public:
  Memory(std::shared_ptr<Context> context, std::uint64_t bytes);
  ~Memory() override;

  std::uint64_t address() const override;

  static VkBuffer handle_of(const backend::Range& range);
  static Use use_of(const backend::Range& range, bool writes);

 private:
  std::shared_ptr<Context> context_;
  std::uint64_t bytes_;
  RawBuffer buffer_;
  History history_;
};

void upload(Context& context, backend::Range target, const std::byte* source);
void download(Context& context, backend::Range source, std::byte* target);
void fill(Context& context, backend::Range target, std::uint32_t word);
void copy(const Gpu& gpu, Queue::Recording& recording, backend::Range source,
          backend::Range target);

}  // namespace wavegrid::vulkan
