// A page is the files of page/ around the reports' JSON, which its scripts draw.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <wavegrid/source.hpp>

#include "support/embedded.hpp"

namespace wavegrid::report {

struct PageParts {
  std::string command;
  const Source* source = nullptr;
  /// These three are JSON as their commands write it, or empty.
  std::string check = {};
  std::string counts = {};
  std::string plan = {};
  std::vector<std::string> notes = {};
};

std::string write_page(const PageParts& parts);

std::span<const EmbeddedFile> page_files();

}  // namespace wavegrid::report
