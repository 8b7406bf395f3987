// The checker inside a Vulkan program's process.
#pragma once

#include <memory>
#include <string>

#include <wavegrid/device_info.hpp>

#include "engine/engine.hpp"
#include "watch/kernel.hpp"

namespace wavegrid::watch {

/// What the program has called things through VK_EXT_debug_utils. Either may be empty.
struct Names {
  std::string kernel;  ///< Of the pipeline, or else of its shader module.
  std::string label;   ///< The innermost one that is open around the dispatch.
};

/// Its functions may be called from any thread.
class Watcher {
 public:
  /// Null unless `wavegrid check` started this process or one of its ancestors.
  static std::unique_ptr<Watcher> from_environment(const DeviceInfo& device);

  virtual ~Watcher() = default;

  /// Runs a dispatch whose `launch` has no observer yet. Throws as `engine::run` does.
  virtual void run(const Kernel& kernel, const Names& names, const engine::Launch& launch,
                   engine::ThreadPool& pool) = 0;

  /// The kernel, or a dispatch of it, is past the device's limits or features. It runs anyway.
  virtual void exceeded(const Kernel& kernel, const Names& names, const std::string& reason) = 0;

  /// The engine cannot run the kernel, which has no code, so its pipeline was refused.
  virtual void refused(const Kernel& kernel, const Names& names, const std::string& reason) = 0;
};

}  // namespace wavegrid::watch
