#include "support/files.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>

#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid {
namespace {

namespace fs = std::filesystem;

struct Close {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, Close>;

[[noreturn]] void fail_with_errno(const char* verb, const fs::path& path) {
  fail("cannot {} {}: {}", verb, path.string(), std::generic_category().message(errno));
}

File open(const fs::path& path, const char* mode) {
  return File(std::fopen(path.string().c_str(), mode));
}

}  // namespace

std::string read_file(const fs::path& path, std::uint64_t limit) {
  const File file = open(path, "rb");
  if (!file) fail_with_errno("read", path);
  const auto check_size = [&](std::uint64_t size) {
    if (size > limit) fail("{} is over the limit of {}", path.string(), bytes_text(limit));
  };
  std::string contents;
  std::error_code no_size;
  if (const std::uintmax_t size = fs::file_size(path, no_size); !no_size) {
    check_size(size);
    contents.reserve(size);
  }
  std::array<char, 65536> chunk{};
  while (std::feof(file.get()) == 0) {
    contents.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
    if (std::ferror(file.get()) != 0) fail_with_errno("read", path);
    check_size(contents.size());
  }
  return contents;
}

std::optional<std::string> try_read_file(const fs::path& path, std::uint64_t limit) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return std::nullopt;
  try {
    return read_file(path, limit);
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::string decode_text(std::string bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return bytes.substr(3);
  const bool big_endian = bytes.starts_with("\xFE\xFF");
  if (!big_endian && !bytes.starts_with("\xFF\xFE")) return bytes;
  std::u16string wide;
  for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
    const auto high = static_cast<unsigned char>(bytes[big_endian ? i : i + 1]);
    const auto low = static_cast<unsigned char>(bytes[big_endian ? i + 1 : i]);
    wide.push_back(static_cast<char16_t>(high << 8 | low));
  }
  try {
    // A path is the standard library's one converter between the two that is not deprecated.
    const std::u8string narrow = fs::path(wide).u8string();
    return {narrow.begin(), narrow.end()};
  } catch (const std::system_error&) {
    fail("the text starts as UTF-16 but is not valid UTF-16; save it as UTF-8");
  }
}

PendingFile::PendingFile(fs::path path) : path_(std::move(path)), target_(path_) {
  std::error_code error;
  const fs::file_status status = fs::status(path_, error);
  if (fs::is_directory(status)) fail("cannot write {}: it is a folder", path_.string());
  if (fs::exists(status)) {
    if (!fs::is_regular_file(status)) return;
    if (!open(path_, "r+b")) fail_with_errno("write", path_);
    target_ = fs::canonical(path_, error);
  }
  std::random_device random;
  temporary_ = target_.parent_path() / text(".wavegrid-{:08x}{:08x}.tmp", random(), random());
  // The temporary file is made only to prove that it can be, so an interrupted run leaves none.
  if (!open(temporary_, "wbx")) fail_with_errno("write", path_);
  fs::remove(temporary_, error);
}

PendingFile::~PendingFile() {
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void PendingFile::write(std::string_view contents) {
  File file = temporary_.empty() ? open(target_, "wb") : open(temporary_, "wbx");
  if (!file || std::fwrite(contents.data(), 1, contents.size(), file.get()) != contents.size() ||
      std::fclose(file.release()) != 0) {
    fail_with_errno("write", path_);
  }
}

void PendingFile::commit() {
  if (temporary_.empty()) return;
  std::error_code error;
  if (const fs::file_status old = fs::status(target_, error); fs::exists(old)) {
    fs::permissions(temporary_, old.permissions(), error);
  }
  fs::rename(temporary_, target_, error);
  if (error) fail("cannot write {}: {}", path_.string(), error.message());
  temporary_.clear();
}

}  // namespace wavegrid
