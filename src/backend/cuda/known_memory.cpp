#include "backend/cuda/known_memory.hpp"

#include <array>

#include "backend/cuda/memory.hpp"
#include "support/fail.hpp"

namespace wavegrid::cuda {
namespace {

using detail::Access;

struct Span {
  Address start = 0;
  std::size_t bytes = 0;
};

/// It starts on a multiple of 16 bytes, from which the runtime judges alignment.
Span allocation_around(const Gpu& gpu, Address pointer) {
  MemoryType type = MemoryType::unknown;
  unsigned is_managed = 0;
  int ordinal = 0;
  Span span;
  std::array questions{PointerAttribute::memory_type, PointerAttribute::is_managed,
                       PointerAttribute::ordinal, PointerAttribute::range_start,
                       PointerAttribute::range_size};
  std::array<void*, questions.size()> answers{&type, &is_managed, &ordinal, &span.start,
                                              &span.bytes};
  const Current current(gpu);
  gpu.api.check(
      gpu.api.cuPointerGetAttributes(questions.size(), questions.data(), answers.data(), pointer),
      "asking about a pointer");
  if (type != MemoryType::device && is_managed == 0) {
    fail(
        "the pointer {:#x} is to host memory or to none, and only device and managed memory can be "
        "wrapped; copy the data with Device::upload",
        pointer);
  }
  if (ordinal != gpu.adapter.ordinal && is_managed == 0) {
    fail("the pointer {:#x} is to the memory of cuda:{}, and the device is {}; open that one",
         pointer, ordinal, gpu.adapter.info.id);
  }
  return {span.start - span.start % 16, span.bytes + span.start % 16};
}

AnyBuffer rest_of(std::shared_ptr<detail::Allocation> allocation, std::uint64_t bytes,
                  std::uint64_t offset) {
  return Access::make_buffer(std::move(allocation), bytes, {}).slice(offset, bytes - offset);
}

}  // namespace

AnyBuffer KnownMemory::wrap(const Device& device, Address start) {
  const std::scoped_lock lock(mutex_);
  if (const auto after = entries_.upper_bound(start); after != entries_.begin()) {
    const auto& [first, entry] = *std::prev(after);
    if (!entry.history && start - first < entry.bytes) {
      if (auto lent = entry.allocation.lock())
        return rest_of(std::move(lent), entry.bytes, start - first);
    }
  }
  const Span span = allocation_around(context_.gpu, start);
  const auto found = entries_.find(span.start);
  const bool is_known =
      found != entries_.end() && found->second.history && found->second.bytes == span.bytes;
  Entry& entry =
      is_known ? found->second : replace(span.start, {span.bytes, {}, std::make_shared<History>()});
  auto allocation = entry.allocation.lock();
  if (!allocation) {
    allocation = std::make_shared<detail::Allocation>(
        detail::Allocation{Access::state(device).shared_from_this(),
                           std::make_unique<Memory>(span.start, span.bytes, entry.history)});
    entry.allocation = allocation;
  }
  return rest_of(std::move(allocation), span.bytes, start - span.start);
}

void KnownMemory::lend(const AnyBuffer& buffer) {
  const Memory& memory = Memory::of(Access::range(buffer));
  if (memory.is_borrowed()) return;
  const std::scoped_lock lock(mutex_);
  replace(memory.address(), {memory.bytes(), Access::watch(buffer), nullptr});
}

/// What was known inside it has been freed.
KnownMemory::Entry& KnownMemory::replace(Address start, Entry entry) {
  entries_.erase(entries_.lower_bound(start), entries_.lower_bound(start + entry.bytes));
  if (entries_.size() >= size_to_prune_at_) {
    std::erase_if(entries_, [](const auto& known) { return known.second.allocation.expired(); });
    size_to_prune_at_ = 2 * entries_.size() + 1024;
    // Histories are lost, so later work waits for all that is queued.
    const Turn turn(context_);
    context_.queue.write_anywhere(context_.queue.begin(context_.queue.own()));
  }
  return entries_[start] = std::move(entry);
}

}  // namespace wavegrid::cuda
