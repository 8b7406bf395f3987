#include "watch/journal.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <set>
#include <system_error>

#include "support/arithmetic.hpp"
#include "support/files.hpp"
#include "support/json.hpp"

namespace wavegrid {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Location, file, line, instruction, note)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DispatchInfo, kernel, hash, constants, number, width, label,
                                   saved_in)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, rule, severity, message, subject, locations, widths,
                                   notes, fix, dispatch)

namespace watch {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Entry, kind, text, width, module, finding)

namespace {

namespace fs = std::filesystem;
using json::Json;

/// Of the settings and the journals, so a driver of another wavegrid refuses to start.
constexpr std::uint32_t format_version = 1;
constexpr const char* settings_name = "settings";
constexpr std::string_view journal_prefix = "journal-";
constexpr std::size_t count_digits = 20;
constexpr std::uint64_t max_file_bytes = std::uint64_t{64} << 20;

std::string count_text(std::uint64_t count) {
  return text("{:0{}}", count, count_digits);
}

std::string key_of(const Entry& entry) {
  const Finding& finding = entry.finding;
  std::string key = text("{} {} {} {} {}\n{}", static_cast<int>(entry.kind), entry.width,
                         static_cast<int>(finding.rule), static_cast<int>(finding.severity),
                         finding.subject, entry.text);
  for (const Location& place : finding.locations)
    key += text("\n{}:{}:{}", place.file, place.line, place.instruction);
  return key;
}

[[noreturn]] void fail_to_write(const std::string& path, int error) {
  fail_device("cannot write the checker's journal {}: {}", path,
              std::generic_category().message(error));
}

void read_journal(const fs::path& file, std::vector<Entry>& entries) {
  const std::string contents = read_file(file, 2 * max_file_bytes);
  std::vector<std::string_view> lines = split(contents, '\n');
  if (!lines.empty()) lines.pop_back();  // empty, unless it was cut
  for (const std::string_view line : lines) {
    try {
      Entry& entry = entries.emplace_back(Json::parse(line.substr(count_digits)).get<Entry>());
      entry.finding.count = entry.count = parse_unsigned(line.substr(0, count_digits)).value();
    } catch (const std::exception&) {
      fail_device("the checker's journal {} was overwritten while the program ran", file.string());
    }
  }
}

}  // namespace

// Paths need not be UTF-8, so these are not JSON. No text that they hold has a zero byte.
void Settings::write(const fs::path& folder) const {
  PendingFile file(folder / settings_name);
  file.write(join(std::vector{std::to_string(format_version), std::to_string(max_steps), profile,
                              save_folder, shown_folder},
                  std::string_view("\0", 1)));
  file.commit();
}

Settings Settings::read(const fs::path& folder) {
  const std::string contents =
      with_context(folder_variable, [&] { return read_file(folder / settings_name, 1 << 16); });
  const std::vector<std::string_view> parts = split(contents, '\0');
  if (parts.size() != 5 || parse_unsigned(parts[0]) != format_version)
    fail("this driver and the `wavegrid check` that runs it are of different versions");
  return {std::string(parts[2]), parse_unsigned(parts[1]).value_or(max_uint64),
          std::string(parts[3]), std::string(parts[4])};
}

void Journal::start_file() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
  path_ =
      folder_ / text("{}{}-XXXXXX", journal_prefix, count_text(static_cast<std::uint64_t>(now)));
  const int file = mkstemp(path_.data());
  if (file < 0) fail_to_write(path_, errno);
  close(file);
  process_ = getpid();
  size_ = 0;
  lines_.clear();
  counts_.clear();
}

// The file is not kept open, since the program may close descriptors and reuse their numbers.
void Journal::write_at(std::uint64_t offset, const std::string& bytes) const {
  const int file = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  if (file < 0) fail_to_write(path_, errno);
  const ssize_t written = pwrite(file, bytes.data(), bytes.size(), static_cast<off_t>(offset));
  const int error = written < 0 ? errno : ENOSPC;
  close(file);
  if (written != std::ssize(bytes)) fail_to_write(path_, error);
}

bool Journal::record(Entry& entry, const std::function<void(Entry&)>& complete, bool is_bounded) {
  std::string key = key_of(entry);
  if (const auto known = lines_.find(key); known != lines_.end()) {
    Line& line = known->second;
    const std::uint64_t before = line.count;
    line.count = entry.kind == Entry::Kind::shadow_bytes ? std::max(before, entry.count)
                                                         : saturating_add(before, entry.count);
    if (line.count != before) write_at(line.offset, count_text(line.count));
    return true;
  }
  std::size_t& others = counts_[{entry.kind, entry.finding.severity}];
  const std::size_t most = entry.kind == Entry::Kind::finding ? max_findings : max_notes;
  if (is_bounded && (others >= most || size_ >= max_file_bytes)) return false;
  if (complete) complete(entry);
  // Names come from the program, and need not be UTF-8.
  const std::string line = count_text(entry.count) +
                           Json(entry).dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
  write_at(size_, line);
  lines_[std::move(key)] = {size_, entry.count};
  size_ += line.size();
  ++others;
  return true;
}

void Journal::add(Entry entry, const std::function<void(Entry&)>& complete) {
  const std::scoped_lock lock(mutex_);
  if (process_ != getpid()) start_file();
  const bool is_finding = entry.kind == Entry::Kind::finding;
  if (record(entry, complete, is_finding || entry.kind == Entry::Kind::note)) return;
  Entry full{.text = is_finding
                         ? text("some findings were dropped: a device keeps {} errors and as "
                                "many warnings; check a smaller part of the program",
                                max_findings)
                         : text("some notes were dropped: a device keeps {}", max_notes)};
  record(full, {}, false);
}

std::vector<Entry> read_journals(const fs::path& folder) {
  std::set<fs::path> files;
  std::error_code error;
  for (const fs::directory_entry& file : fs::directory_iterator(folder, error)) {
    if (file.path().filename().string().starts_with(journal_prefix)) files.insert(file.path());
  }
  if (error) {
    fail_device("cannot read the checker's journals in {}: {}", folder.string(), error.message());
  }
  std::vector<Entry> entries;
  for (const fs::path& file : files) read_journal(file, entries);
  return entries;
}

}  // namespace watch
}  // namespace wavegrid
