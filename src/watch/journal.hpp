// What the watched processes and the command tell each other, through a folder of the command's.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include <wavegrid/finding.hpp>

namespace wavegrid::watch {

/// Holds the folder's path.
inline constexpr const char* folder_variable = "WAVEGRID_CHECK_FOLDER";

struct Settings {
  std::string profile;  ///< As the user named it. Empty for no GPU in particular.
  std::uint64_t max_steps = 0;
  std::string save_folder;   ///< Absolute, or empty if dispatches are not saved.
  std::string shown_folder;  ///< The same, as the user spelt it.

  static Settings read(const std::filesystem::path& folder);
  void write(const std::filesystem::path& folder) const;
};

/// Something that has happened, however often.
struct Entry {
  enum class Kind : std::uint8_t {
    device,
    dispatches,  ///< Its text is their schedule.
    threads,
    shadow_bytes,  ///< Its count is the most that a dispatch took.
    note,
    finding,  ///< Its text is the same for all findings that may have one cause.
  };

  Kind kind = Kind::note;
  std::string text = {};
  std::uint32_t width = 0;
  std::uint64_t count = 1;
  std::string module = {};  ///< The name of a file in the folder, with SPIR-V that has the source.
  Finding finding = {};
};

/// A file with a line for each entry, which is on disk when `add` returns. A repeat only changes
/// the count at the start of its line. Any thread may call these, and so may the child of a fork.
class Journal {
 public:
  static constexpr std::size_t max_findings = 1000;  ///< Of each severity.
  static constexpr std::size_t max_notes = 100;

  explicit Journal(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Calls `complete` first if the entry is new, and there is room for it.
  void add(Entry entry, const std::function<void(Entry&)>& complete = {});

 private:
  struct Line {
    std::uint64_t offset = 0;
    std::uint64_t count = 0;
  };

  /// Returns false if there is no room.
  bool record(Entry& entry, const std::function<void(Entry&)>& complete, bool is_bounded);
  void start_file();
  void write_at(std::uint64_t offset, const std::string& bytes) const;

  std::filesystem::path folder_;
  std::mutex mutex_;
  int process_ = 0;  // that started the file
  std::string path_;
  std::uint64_t size_ = 0;
  std::map<std::string, Line> lines_;
  std::map<std::pair<Entry::Kind, Severity>, std::size_t> counts_;
};

/// The entries of all journals in the folder, the oldest first. A line that a crash cut is left
/// out.
std::vector<Entry> read_journals(const std::filesystem::path& folder);

}  // namespace wavegrid::watch
