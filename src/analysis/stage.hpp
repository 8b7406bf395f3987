// The surroundings in which a program sees only wavegrid's Vulkan driver.
#pragma once

#include <filesystem>
#include <string>

#include "analysis/child.hpp"

namespace wavegrid::analysis {

/// It has a temporary folder, which goes with it.
class Stage {
 public:
  /// Throws if the driver is not installed.
  Stage();
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage();

  /// A new, empty folder in its own.
  std::filesystem::path add_folder();

  /// For a run whose driver is `cpu:DEVICE`, and which keeps its journals in `journals`.
  Variables variables(const std::string& device, const std::filesystem::path& journals);

 private:
  std::filesystem::path lend_loader(const std::filesystem::path& loader);

  std::filesystem::path manifest_;
  std::filesystem::path folder_;
  unsigned folders_ = 0;
};

}  // namespace wavegrid::analysis
