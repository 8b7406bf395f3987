// What a plan is about: a kernel, or only a group size.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <wavegrid/plan.hpp>

#include "compile/compiler.hpp"

namespace wavegrid::analysis {

/// The subject at one group size, on one GPU.
struct SizedGroup {
  Extent size;
  std::uint32_t width = 0;
  std::uint64_t shared_bytes = 0;
  bool shared_is_assumed = false;               ///< It is that of another size.
  std::vector<std::string> limits_broken = {};  ///< By the group, its waves or its shared memory.
  const compile::Compiled* compiled = nullptr;
};

class PlanSubject {
 public:
  PlanSubject(Extent group_size, const PlanOptions& options);
  PlanSubject(const Source& source, const KernelOptions& kernel, const PlanOptions& options);

  /// As first compiled. Null without a kernel.
  const compile::Compiled* declared() const { return declared_; }
  /// The axes that advice may change: those that are open, or else all.
  geometry::GroupShape freedom() const;

  /// At the size that a launch of `grid` would have.
  SizedGroup as_launched(const DeviceInfo& gpu, Grid grid);
  /// Nothing if the kernel does not compile at that size, or promises a smaller one.
  std::optional<SizedGroup> resized(const DeviceInfo& gpu, const SizedGroup& launched, Extent size);

 private:
  bool is_open() const { return declared_ != nullptr && declared_->shape.is_open(); }
  SizedGroup sized(const DeviceInfo& gpu, Extent size, bool compiles);

  std::optional<Extent> given_size_;
  std::optional<std::uint64_t> given_shared_bytes_;
  std::uint32_t pinned_width_ = 0;
  std::uint32_t promise_ = 0;
  compile::CachedFrontEnd front_end_{DiskCache::from_environment()};
  std::optional<compile::Compiler> compiler_;
  std::map<std::array<std::uint32_t, 4>, compile::Compiled> variants_;  // by size and width
  const compile::Compiled* declared_ = nullptr;
};

}  // namespace wavegrid::analysis
