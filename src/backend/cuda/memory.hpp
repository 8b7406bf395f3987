// Device memory, and the transfers to, from and within it.
#pragma once

#include <atomic>
#include <memory>

#include "backend/cuda/context.hpp"

namespace wavegrid::cuda {

class Memory final : public backend::Memory {
 public:
  Memory(std::shared_ptr<Context> context, std::uint64_t bytes);
  /// Of memory that stays the user's. `start` is a multiple of 16.
  Memory(Address start, std::uint64_t bytes, std::shared_ptr<History> history);
  ~Memory() override;

  static Memory& of(const backend::Range& range) { return static_cast<Memory&>(*range.memory); }
  static Address start_of(const backend::Range& range) {
    return of(range).block_.address + range.offset;
  }

  std::uint64_t address() const override;
  std::uint64_t bytes() const { return bytes_; }
  bool is_borrowed() const { return borrowed_ != nullptr; }
  /// Under the device's mutex.
  History& history() { return borrowed_ ? *borrowed_ : block_.history; }
  /// Whether the user's own CUDA code may know where it is.
  bool is_exposed() const { return is_exposed_; }

 private:
  std::shared_ptr<Context> context_;  // null if borrowed
  std::uint64_t bytes_;
  Block block_;
  std::shared_ptr<History> borrowed_;
  mutable std::atomic<bool> is_exposed_ = false;
};

void upload(Context& context, backend::Range target, const std::byte* source);
void download(Context& context, backend::Range source, std::byte* target);

// The caller of these has its Turn.
void fill(Context& context, Line& line, backend::Range target, std::uint32_t word);
void copy(Context& context, Line& line, backend::Range source, backend::Range target);

}  // namespace wavegrid::cuda
