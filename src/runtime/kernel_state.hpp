#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "compile/compiler.hpp"
#include "runtime/name_index.hpp"
#include "runtime/state.hpp"

namespace wavegrid::detail {

/// A kernel at one group size and width.
struct Variant {
  compile::Compiled compiled;
  std::uint32_t width = 0;
  bool is_pinned = false;  ///< An option or the source chose the width, not the device.
  std::unique_ptr<backend::Program> program;  ///< Null until the variant has passed its checks.
  NameIndex names;                            ///< Set with the program.

  const Extent& group_size() const { return compiled.shape.size; }
};

/// The options of a variant that `tune` tries or has found: these constants replace their
/// namesakes.
KernelOptions with_constants(KernelOptions options, const std::vector<ConstantValue>& constants);

/// Picks, compiles and keeps the variants of one kernel.
class KernelState {
 public:
  KernelState(std::shared_ptr<Context> context, const Source& source, const KernelOptions& options,
              bool is_own = false, backend::Wishes wishes = {});

  const Context& context() const { return *context_; }
  const std::string& name() const { return name_; }
  Language language() const { return language_; }
  /// As first compiled.
  const compile::Compiled& declared() const { return first_->compiled; }

  /// The variant for a grid that extends as `grid` does. It lives as long as the kernel.
  const Variant& variant(Extent grid, const LaunchOptions& options);

  /// The winner for such a grid, if the kernel asks for tunings and the launch leaves the choice.
  const Variant* tuned(const Grid& grid, const LaunchOptions& options) {
    const bool asks = compiler_.options().tuned && !options.group_size && options.width == 0;
    return asks && !grid.empty() ? winner_for(grid) : nullptr;
  }

  /// Changes with the kernel's code and its options, and not with a grid or a tuning.
  std::string identity() const;

  /// The library's own kernels are shaped for the device at hand, and would be for any other.
  const bool adapts_to_device;

 private:
  /// Runs a check of the device's limits, and lets a witness know if it fails.
  void within_limits(const std::function<void()>& check) const;
  const Variant& choose(Extent grid, const LaunchOptions& options);
  Variant& compiled_for(std::optional<Extent> group_size, std::uint32_t pinned_width);
  const Variant& checked(Variant& variant);
  const Variant* winner_for(const Grid& grid);

  std::shared_ptr<Context> context_;
  const DeviceInfo& device_;
  std::string name_;
  Language language_;
  backend::Wishes wishes_;
  std::mutex mutex_;
  compile::Compiler compiler_;
  std::map<std::array<std::uint32_t, 4>, std::shared_ptr<Variant>> variants_;  // by size and width
  const Variant* first_ = nullptr;
  // What launches with no options got, by the axes along which their grids extend.
  std::array<std::atomic<const Variant*>, 8> usual_{};

  struct Tuned {
    std::unique_ptr<KernelState> kernel;  // with the winner's constants
    const Variant* variant = nullptr;
  };
  std::map<std::pair<Grid::Unit, std::array<std::uint64_t, 3>>, Tuned> tuned_;  // by size class
};

}  // namespace wavegrid::detail
