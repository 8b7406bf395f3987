// The memory whose address has passed between wavegrid and the user's CUDA code. One allocation of
// CUDA's is one of wavegrid's, however often it is wrapped, so overlaps and streams meet in it.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "backend/cuda/context.hpp"
#include "runtime/state.hpp"

namespace wavegrid::cuda {

class KnownMemory {
 public:
  explicit KnownMemory(Context& context) : context_(context) {}

  /// The bytes from `start` to the end of its allocation. Throws unless the GPU holds them.
  AnyBuffer wrap(const Device& device, Address start);

  /// Notes a buffer of wavegrid's, which may come back through `wrap`.
  void lend(const AnyBuffer& buffer);

 private:
  struct Entry {
    std::uint64_t bytes = 0;
    std::weak_ptr<detail::Allocation> allocation;
    /// Of the user's memory. It outlasts the wraps, as their work does.
    std::shared_ptr<History> history;
  };

  Entry& replace(Address start, Entry entry);

  Context& context_;
  std::mutex mutex_;
  std::map<Address, Entry> entries_;
  std::size_t size_to_prune_at_ = 1024;
};

}  // namespace wavegrid::cuda
