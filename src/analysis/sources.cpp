#include "analysis/sources.hpp"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include <algorithm>
#include <set>

#include <wavegrid/error.hpp>

#include "compile/front_end.hpp"
#include "compile/shader_module.hpp"
#include "support/files.hpp"
#include "support/strings.hpp"

namespace wavegrid::analysis {
namespace {

/// By the numbers that the compiler gives them, which `#line` changes.
std::vector<std::string_view> numbered_lines(std::string_view code, const std::string& file) {
  const std::vector<std::string_view> physical = split(code, '\n');
  std::vector<std::string_view> lines;
  std::uint64_t number = 1;
  bool is_in_file = true;
  for (const std::string_view line : physical) {
    if (const std::string_view words = trim(line); words.starts_with("#line ")) {
      const std::string_view rest = trim(words.substr(6));
      number = parse_unsigned(rest.substr(0, rest.find(' '))).value_or(0);
      if (rest.find('"') != std::string_view::npos) is_in_file = rest.ends_with('"' + file + '"');
      continue;
    }
    if (is_in_file && number != 0 && number < physical.size() + (1 << 16)) {
      lines.resize(std::max<std::size_t>(lines.size(), number));
      lines[number - 1] = line;
    }
    number += number != 0 ? 1 : 0;
  }
  return lines;
}

/// That `#line` names, and that are not on disk: generated code may hold the only copy of their
/// text.
std::set<std::string> files_only_in(std::string_view code) {
  constexpr std::size_t most = 8;
  std::set<std::string> files;
  for (const std::string_view line : split(code, '\n')) {
    if (!trim(line).starts_with("#line ") || files.size() == most) continue;
    const std::vector<std::string_view> parts = split(line, '"');
    std::error_code error;
    if (parts.size() == 3 && !std::filesystem::exists(parts[1], error)) files.emplace(parts[1]);
  }
  return files;
}

const EmbeddedFile* built_in(const std::string& file) {
  const auto files = compile::shader_module_files();
  const auto found = std::ranges::find(files, file, &EmbeddedFile::name);
  return found != files.end() ? &*found : nullptr;
}

}  // namespace

bool Sources::is_built_in(const std::string& file) {
  return built_in(file) != nullptr;
}

void Sources::add(const Source& source) {
  if (source.language == Language::spirv) return;
  if (texts_.try_emplace(source.path.string(), source.code).second) {
    for (const std::string& file : files_only_in(source.code))
      texts_.try_emplace(file, "#line 0 \"\"\n" + source.code);
  }
  if (source.path.is_absolute()) return;
  const std::filesystem::path folder = source.path.parent_path();
  std::error_code error;
  const std::filesystem::path whole = std::filesystem::canonical(folder / ".", error);
  if (!error) folders_.try_emplace((whole / "").string(), (folder / "").string());
}

void Sources::add(const spirv::Module& module) {
  using enum spv::Op;
  std::map<spirv::Id, std::string> strings;
  std::map<std::string, std::string> found;
  std::string* latest = nullptr;
  for (const spirv::Instruction& note : module.debug) {
    if (note.op == OpString) strings[note.result] = note.string(0);
    if (note.op == OpSource && note.operands.size() > 3) {
      latest = &(found[strings[note.id(2)]] = note.string(3));
    }
    if (note.op == OpSourceContinued && latest != nullptr) *latest += note.string(0);
  }
  for (const spirv::Instruction& note : module.globals) {
    if (note.op == OpExtInst && note.word(1) == NonSemanticShaderDebugInfo100DebugSource &&
        note.operands.size() == 4 && strings.contains(note.id(2))) {
      found.try_emplace(strings[note.id(2)], strings[note.id(3)]);
    }
  }
  for (auto& [file, code] : found) {
    if (!code.empty()) texts_.try_emplace(file, std::move(code));
  }
}

const std::vector<std::string_view>& Sources::lines_of(const std::string& file) {
  if (const auto known = lines_.find(file); known != lines_.end()) return known->second;
  const auto [entry, is_new] = texts_.try_emplace(file);
  if (is_new) {
    const EmbeddedFile* const own = built_in(file);
    try {
      entry->second =
          own != nullptr ? std::string(own->contents)
                         : decode_text(try_read_file(file, compile::max_source_bytes).value_or(""));
    } catch (const Error&) {  // NOLINT: a finding does without the text of its line
    }
  }
  return lines_[file] = numbered_lines(entry->second, file);
}

void Sources::fill(Location& location) {
  for (const auto& [whole, given] : folders_) {
    if (location.file.starts_with(whole)) location.file.replace(0, whole.size(), given);
  }
  if (location.line == 0) return;
  const std::vector<std::string_view>& lines = lines_of(location.file);
  if (location.line > lines.size()) return;
  const std::string_view line = lines[location.line - 1];
  location.source = line.substr(0, line.find_last_not_of(" \t\r") + 1);
}

std::vector<std::string> Sources::text_of(const std::string& file) {
  std::vector<std::string> lines;
  for (const std::string_view line : lines_of(file))
    lines.emplace_back(line.substr(0, line.find_last_not_of(" \t\r") + 1));
  if (!lines.empty() && lines.back().empty()) lines.pop_back();
  return lines;
}

Location Sources::search(const std::string& file, const std::vector<std::string_view>& words) {
  if (!texts_.contains(file)) return {file};
  const std::vector<std::string_view>& lines = lines_of(file);
  const auto found = std::ranges::find_if(lines, [&](std::string_view line) {
    line = line.substr(0, line.find("//"));
    return std::ranges::any_of(words, [&](auto word) { return line.find(word) != line.npos; });
  });
  return {file, found == lines.end() ? 0 : static_cast<std::uint32_t>(found - lines.begin() + 1)};
}

}  // namespace wavegrid::analysis
