// Saves the dispatches of one device that show a new finding.
#pragma once

#include <filesystem>
#include <string>

#include "watch/saved_dispatch.hpp"

namespace wavegrid::watch {

class Saver {
 public:
  /// `shown` is how the user spelt `folder`.
  Saver(std::filesystem::path folder, std::filesystem::path shown)
      : folder_(std::move(folder)), shown_(std::move(shown)) {}

  /// Copies the memory that a launch may reach, before it runs.
  void remember(const Kernel& kernel, const engine::Launch& launch);

  /// Saves the launch that was remembered last, once. The finding is told where, or why not.
  void save(Finding& finding, const Kernel& kernel, const Occasion& occasion,
            const engine::Launch& launch);

 private:
  void write(const Kernel& kernel, const std::string& title, const Occasion& occasion,
             const engine::Launch& launch);

  std::filesystem::path folder_;
  std::filesystem::path shown_;
  std::string memory_;
  std::string note_;  // empty until the last launch is saved or refused
  std::string file_;  // that it was saved in
  std::uint64_t files_ = 0;
  std::uint64_t bytes_ = 0;
};

}  // namespace wavegrid::watch
