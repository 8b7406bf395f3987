#include "cli/page_file.hpp"

#include <filesystem>

#include <wavegrid/profile.hpp>

#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::cli {

PageFile::PageFile(const std::string& path, const std::string& kernel) {
  if (path.empty()) return;
  std::error_code missing;
  if (std::filesystem::equivalent(path, kernel, missing))
    fail("--html {} would overwrite the kernel itself; name another file", path);
  // An input or an included file could be named by a slip.
  const bool holds_something =
      std::filesystem::is_regular_file(path, missing) && !std::filesystem::is_empty(path, missing);
  if (holds_something &&
      !lower_case(std::filesystem::path(path).extension().string()).starts_with(".htm"))
    fail("--html {} would overwrite a file that is no page; name one that ends in .html", path);
  file_.emplace(path);
}

void PageFile::save(std::string_view page) {
  if (!file_) return;
  file_->write(page);
  file_->commit();
}

std::vector<std::string> gpus_from(const std::string& first) {
  std::vector<std::string> names{first};
  for (const DeviceInfo& gpu : profiles()) names.push_back(gpu.id);
  return names;
}

}  // namespace wavegrid::cli
