#include "report/listing.hpp"

#include <algorithm>

#include "support/strings.hpp"

namespace wavegrid::report {

std::string cut_short(std::string_view text, std::size_t most) {
  if (text.size() <= most) return std::string(text);
  while (most > 0 && (static_cast<unsigned char>(text[most]) & 0xc0) == 0x80) --most;
  return std::string(text.substr(0, most)) + "\xe2\x80\xa6";
}

Listing::File& Listing::file_named(const std::string& name) {
  const auto found = std::ranges::find(files_, name, &File::name);
  return found != files_.end() ? *found : files_.emplace_back(File{name});
}

void Listing::set_text(const std::string& file, std::vector<std::string_view> lines) {
  while (!lines.empty() && trim(lines.back()).empty()) lines.pop_back();
  file_named(file).text = std::move(lines);
}

void Listing::add(File& file, std::uint64_t line, std::string_view text) {
  if (is_full() || file.shown.contains(line)) return;
  text = text.substr(0, text.find_last_not_of(" \t\r") + 1);
  bytes_ += (file.shown[line] = cut_short(text, max_line_bytes)).size();
  ++lines_;
}

void Listing::show(const std::string& file, std::uint64_t line, std::string_view quoted,
                   std::uint64_t context) {
  if (line == 0 || is_full()) return;
  File& known = file_named(file);
  if (line > known.text.size()) {
    if (!quoted.empty()) add(known, line, quoted);
    return;
  }
  const std::uint64_t last = std::min<std::uint64_t>(line + context, known.text.size());
  for (std::uint64_t at = line - std::min(context, line - 1); at <= last; ++at)
    add(known, at, known.text[at - 1]);
}

void Listing::show_rest() {
  if (files_.empty()) return;
  File& first = files_.front();
  for (std::size_t at = 0; at < first.text.size() && !is_full(); ++at)
    add(first, at + 1, first.text[at]);
}

bool Listing::shows(const std::string& file, std::uint64_t line) const {
  const auto found = std::ranges::find(files_, file, &File::name);
  return found != files_.end() && found->shown.contains(line);
}

}  // namespace wavegrid::report
