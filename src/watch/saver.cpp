#include "watch/saver.hpp"

#include <algorithm>

#include "support/disk_cache.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"
#include "support/strings.hpp"

namespace wavegrid::watch {
namespace {

constexpr std::uint64_t max_files = 64;
constexpr std::uint64_t max_bytes = std::uint64_t{1} << 30;
constexpr std::string_view refusal = "this dispatch was not saved: ";

/// The kernel's name comes from the program, and may hold anything.
std::string stem_of(std::string title) {
  title.resize(std::min<std::size_t>(title.size(), 48));
  const auto is_unsafe = [](char c) {
    return (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '0' || c > '9');
  };
  std::ranges::replace_if(title, is_unsafe, '_');
  return title;
}

}  // namespace

void Saver::remember(const Kernel& kernel, const engine::Launch& launch) {
  memory_.clear();
  note_.clear();
  file_.clear();
  const std::vector<checker::Stretch> stretches = Reach(kernel.code, launch).stretches;
  std::uint64_t size = 0;
  for (const checker::Stretch& stretch : stretches) size += stretch.size;
  if (size > max_memory_bytes) {
    note_ = text("{}it can reach {} of memory, and a file takes {}", refusal, bytes_text(size),
                 bytes_text(max_memory_bytes));
  } else if (files_ >= max_files || bytes_ + size > max_bytes) {
    note_ =
        text("{}a device saves at most {} files and {}", refusal, max_files, bytes_text(max_bytes));
  } else {
    memory_.reserve(size);
    for (const checker::Stretch& stretch : stretches)
      memory_.append(reinterpret_cast<const char*>(stretch.data), stretch.size);
  }
}

void Saver::save(Finding& finding, const Kernel& kernel, const Occasion& occasion,
                 const engine::Launch& launch) {
  if (note_.empty()) write(kernel, finding.dispatch.kernel, occasion, launch);
  finding.notes.push_back(note_);
  finding.dispatch.saved_in = file_;
}

void Saver::write(const Kernel& kernel, const std::string& title, const Occasion& occasion,
                  const engine::Launch& launch) {
  try {
    const std::string contents = write_dispatch(kernel, occasion, launch, memory_);
    // With the digest, no other process or run can take the name for other contents.
    const std::string name = text("{}-w{}-{}.dispatch", stem_of(title), kernel.code.width,
                                  digest(contents).substr(0, 8));
    PendingFile file(folder_ / name);
    file.write(contents);
    file.commit();
    ++files_;
    bytes_ += contents.size();
    file_ = (shown_ / name).string();
    note_ = "to replay it alone, give `wavegrid check` the file " + file_;
  } catch (const Error& error) {
    note_ = text("{}{}", refusal, error.what());
  }
}

}  // namespace wavegrid::watch
