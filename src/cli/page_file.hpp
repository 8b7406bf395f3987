#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace wavegrid::cli {

/// The file of --html, if one was named. It changes only when the whole page is there.
class PageFile {
 public:
  /// Throws now if the page could not be saved later.
  PageFile(const std::string& path, const std::string& kernel);

  bool is_wanted() const { return file_.has_value(); }
  void save(std::string_view page);

 private:
  std::optional<PendingFile> file_;
};

/// For a page's switch: `first`, and then the built-in profiles.
std::vector<std::string> gpus_from(const std::string& first);

}  // namespace wavegrid::cli
