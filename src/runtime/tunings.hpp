// The winners that `tune` remembers. docs/tune.md describes their files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <wavegrid/device_info.hpp>
#include <wavegrid/source.hpp>

namespace wavegrid::detail {

/// What a winner holds for.
struct TuningKey {
  const DeviceInfo& device;
  std::string kernel;  ///< KernelState::identity
  Grid grid;           ///< It stands for its size class.
};

struct Winner {
  Extent group_size;
  std::uint32_t width = 0;
  std::vector<ConstantValue> constants;
};

/// Such as "threads up to 1024x512x1".
std::string size_class_text(const Grid& grid);

/// Nothing if there is no file that this release can read.
std::optional<Winner> recall(const TuningKey& key);

/// `name` is for people who read the file. Returns its path, and throws if it cannot be written.
std::filesystem::path remember(const TuningKey& key, const Winner& winner, const std::string& name);

}  // namespace wavegrid::detail
