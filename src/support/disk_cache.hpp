#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace wavegrid {

/// 128 bits of hash, as 32 hexadecimal digits.
std::string digest(std::string_view bytes);

/// Blobs kept on disk by key. A cache never fails: an entry that is corrupt, of another version or
/// unreadable is a miss, and one that cannot be written is dropped. Processes may share a folder.
class DiskCache {
 public:
  /// With an empty path nothing is kept.
  explicit DiskCache(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// WAVEGRID_CACHE_DIR ("off" for none), else `wavegrid` in the user's cache folder.
  static DiskCache from_environment();

  std::optional<std::string> load(std::string_view key) const;
  void store(std::string_view key, std::string_view blob) const;

 private:
  std::filesystem::path path_of(std::string_view key_digest) const;

  std::filesystem::path folder_;
};

}  // namespace wavegrid
