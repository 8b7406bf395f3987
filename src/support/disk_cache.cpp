#include "support/disk_cache.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "support/environment.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"

namespace wavegrid {
namespace {

namespace fs = std::filesystem;

// An entry is this line, the key's digest, the blob's digest, and the blob.
constexpr std::string_view magic = "wavegrid cache 1\n";
constexpr std::string_view extension = ".entry";
constexpr std::size_t digest_size = 32;

// Entries spread over 16 folders, so that a store has to look through only one of them.
constexpr std::uint64_t max_folder_bytes = std::uint64_t{32} << 20;

/// Removes the entries that were used longest ago until the rest fit.
void prune(const fs::path& folder) {
  std::vector<std::pair<fs::file_time_type, fs::directory_entry>> entries;
  std::uint64_t total = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() != extension) continue;
    entries.emplace_back(entry.last_write_time(), entry);
    total += entry.file_size();
  }
  std::sort(entries.begin(), entries.end());
  for (const auto& [time, entry] : entries) {
    if (total <= max_folder_bytes) break;
    total -= entry.file_size();
    fs::remove(entry);
  }
}

}  // namespace

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return text("{:016x}{:016x}", hash.high64, hash.low64);
}

DiskCache DiskCache::from_environment() {
  if (const auto folder = environment("WAVEGRID_CACHE_DIR")) {
    return DiskCache(*folder == "off" ? "" : *folder);
  }
  if (const auto base = environment("XDG_CACHE_HOME")) return DiskCache(*base + "/wavegrid");
  if (const auto home = environment("HOME")) return DiskCache(*home + "/.cache/wavegrid");
  return DiskCache("");
}

fs::path DiskCache::path_of(std::string_view key_digest) const {
  return folder_ / key_digest.substr(0, 1) / text("{}{}", key_digest, extension);
}

std::optional<std::string> DiskCache::load(std::string_view key) const {
  if (folder_.empty()) return std::nullopt;
  const std::string key_digest = digest(key);
  const fs::path path = path_of(key_digest);
  const auto entry = try_read_file(path, max_folder_bytes);
  const std::size_t header_size = magic.size() + 2 * digest_size;
  if (!entry || entry->size() < header_size) return std::nullopt;
  std::string blob = entry->substr(header_size);
  if (!entry->starts_with(text("{}{}{}", magic, key_digest, digest(blob)))) return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
  return blob;
}

void DiskCache::store(std::string_view key, std::string_view blob) const {
  if (folder_.empty()) return;
  const std::string key_digest = digest(key);
  const fs::path path = path_of(key_digest);
  try {
    fs::create_directories(path.parent_path());
    PendingFile file(path);
    file.write(text("{}{}{}{}", magic, key_digest, digest(blob), blob));
    file.commit();
    prune(path.parent_path());
  } catch (const std::runtime_error&) {
    return;  // a full disk, a read-only folder, or another process pruning at the same time
  }
}

}  // namespace wavegrid
