// Runs a device's dispatches one at a time, under the checker if there is one.
#pragma once

#include <mutex>

#include "driver/pipeline.hpp"
#include "driver/signals.hpp"
#include "watch/watcher.hpp"

namespace wavegrid::driver {

class Runner {
 public:
  Runner(const DeviceInfo& info, const Signals& signals);

  bool watches() const { return watcher_ != nullptr; }
  const EngineOptions& options() const { return options_; }

  /// `excesses` are the dispatch's own.
  void run(Program& program, const watch::Names& names, const engine::Launch& launch,
           std::span<const std::string> excesses);

  /// Fails the making of a pipeline.
  [[noreturn]] void refuse(const Program& program, const std::string& reason);

 private:
  EngineOptions options_;
  std::unique_ptr<watch::Watcher> watcher_;
  std::mutex mutex_;
  engine::ThreadPool pool_;
};

}  // namespace wavegrid::driver
