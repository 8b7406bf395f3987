#include "backend/cpu/memory.hpp"

#include <cstring>

#include "support/arithmetic.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::cpu {

Memory::Memory(std::shared_ptr<Context> context, std::uint64_t bytes)
    : context_(std::move(context)), size_(static_cast<std::uint32_t>(bytes)) {
  const std::scoped_lock lock(context_->mutex);
  // The system would promise more than it has, and end the process when that is touched.
  if (bytes <= context_->info.limits.memory_bytes - context_->bytes_in_use) {
    constexpr std::size_t alignment = 256;
    bytes_.reset(static_cast<std::byte*>(
        std::aligned_alloc(alignment, round_up(bytes + engine::Region::slack, alignment))));
  }
  if (!bytes_) {
    fail_device(
        "the device is out of memory: {} were asked for, with {} of {} in use; free some buffers",
        bytes_text(bytes), bytes_text(context_->bytes_in_use),
        bytes_text(context_->info.limits.memory_bytes));
  }
  if (context_->observation.observer || context_->observation.meter)
    std::memset(bytes_.get(), 0, bytes);
  // A number rests for long, so that a stale address reaches nothing.
  if (context_->free_numbers.size() < 4096) {
    context_->free_numbers.push_front(static_cast<std::uint32_t>(context_->allocations.size()));
    context_->allocations.emplace_back();
  }
  number_ = context_->free_numbers.front();
  context_->free_numbers.pop_front();
  context_->allocations[number_] = region();
  context_->bytes_in_use += bytes;
  context_->statistics.bytes_allocated += bytes;
}

Memory::~Memory() {
  const std::scoped_lock lock(context_->mutex);
  context_->allocations[number_] = {};
  context_->free_numbers.push_back(number_);
  context_->bytes_in_use -= size_;
}

engine::Region Memory::region_of(backend::Range range) {
  if (range.memory == nullptr) return {};
  return {static_cast<Memory*>(range.memory)->bytes_.get() + range.offset,
          static_cast<std::uint32_t>(range.size)};
}

Texels::Texels(const std::shared_ptr<Context>& context, const engine::Texture& texture)
    : context_(*context), texture_(texture), memory_(context, texture.bytes()) {
  std::memset(memory_.region().data, 0, memory_.region().size);
}

void Texels::upload(std::span<const std::byte> source) {
  const std::scoped_lock lock(context_.mutex);
  std::memcpy(memory_.region().data, source.data(), source.size());
}

void Texels::download(std::span<std::byte> target) {
  const std::scoped_lock lock(context_.mutex);
  std::memcpy(target.data(), memory_.region().data, target.size());
}

}  // namespace wavegrid::cpu
