#pragma once

#include <atomic>
#include <cstdint>

#include "compile/front_end.hpp"
#include "support/disk_cache.hpp"

namespace wavegrid::compile {

/// The front ends, behind a disk cache. It may be used from several threads.
class CachedFrontEnd {
 public:
  explicit CachedFrontEnd(DiskCache cache) : cache_(std::move(cache)) {}

  /// Valid SPIR-V for source in any language.
  Output compile(const Request& request, IncludedFiles& files);

  std::uint64_t compiled() const { return compiled_; }
  std::uint64_t cached() const { return cached_; }

 private:
  DiskCache cache_;
  std::atomic<std::uint64_t> compiled_ = 0;
  std::atomic<std::uint64_t> cached_ = 0;
};

}  // namespace wavegrid::compile
