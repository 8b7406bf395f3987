#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace wavegrid {

/// All of a file or a pipe. Throws if it cannot be read or holds more than `limit` bytes.
std::string read_file(const std::filesystem::path& path, std::uint64_t limit);

/// The same, but nothing where `read_file` would throw or the path is no regular file.
std::optional<std::string> try_read_file(const std::filesystem::path& path, std::uint64_t limit);

/// Text as UTF-8 without a byte-order mark, from UTF-8 or from UTF-16 that has a mark.
std::string decode_text(std::string bytes);

/// New contents for a file, written beside it. The file itself changes only at `commit`, and then
/// all at once, so no reader ever sees half of it.
class PendingFile {
 public:
  /// Throws now if the file could not be written later.
  explicit PendingFile(std::filesystem::path path);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  void write(std::string_view contents);
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path target_;     // path_ with links followed
  std::filesystem::path temporary_;  // empty where the target is a pipe or a device
};

}  // namespace wavegrid
