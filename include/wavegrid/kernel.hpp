#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include <wavegrid/argument.hpp>
#include <wavegrid/buffer.hpp>
#include <wavegrid/export.hpp>
#include <wavegrid/grid.hpp>
#include <wavegrid/signature.hpp>
#include <wavegrid/stream.hpp>

namespace wavegrid {

namespace detail {
struct Access;
class KernelState;
}  // namespace detail

/// Launches as many groups as the first three elements of `counts` say when the launch runs. It is
/// never split, so the counts must be within Limits::max_group_count.
struct IndirectGroups {
  Buffer<std::uint32_t> counts;

  explicit IndirectGroups(Buffer<std::uint32_t> buffer) : counts(std::move(buffer)) {}
};

struct LaunchOptions {
  GroupSize group_size = {};  ///< Where the kernel leaves it open.
  std::uint32_t width = 0;    ///< Pins the wave width.
  bool zero_rest = false;     ///< Values that are not given are 0, rather than an error.
  Stream stream = {};
};

/// How a launch meets the hardware.
struct PipelineInfo {
  Extent group_size;
  std::uint32_t width = 0;
  /// Whether every wave of a full group is promised to have all `width` lanes.
  bool full_waves = false;
  const Signature& signature;           ///< With this group size. It lives as long as the kernel.
  std::uint32_t registers = 0;          ///< A thread's, or 0 where the driver does not tell.
  std::uint32_t max_group_threads = 0;  ///< The promise that it was built with.
  // These two are there where the driver tells.
  std::optional<std::uint32_t> spilled_bytes = {};  ///< Of a thread's values, kept in memory.
  std::optional<std::uint32_t> shared_bytes = {};   ///< That a group really takes.
  bool is_tuned = false;                            ///< It is the variant that `tune` remembered.
};

/// One entry point, ready to run on a device. Copies share their pipelines.
class WAVEGRID_API Kernel {
 public:
  Kernel() = default;

  /// Queues a launch after all earlier work, and returns without waiting.
  void operator()(Grid grid, const Arguments& arguments = {},
                  const LaunchOptions& options = {}) const;
  void operator()(const IndirectGroups& grid, const Arguments& arguments = {},
                  const LaunchOptions& options = {}) const;

  /// Builds the pipelines that such a launch needs, and says what they got.
  PipelineInfo pipeline(Grid grid, const LaunchOptions& options = {}) const;
  /// The same for a grid that spans every axis that the kernel leaves open.
  PipelineInfo pipeline(const LaunchOptions& options = {}) const;

  const std::string& entry() const;
  const Signature& signature() const;
  bool group_size_is_open() const;
  /// What the compiler warned of, if anything.
  const std::string& warnings() const;

 private:
  friend struct detail::Access;

  std::shared_ptr<detail::KernelState> state_;
};

}  // namespace wavegrid
