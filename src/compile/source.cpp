#include <wavegrid/source.hpp>

#include "compile/front_end.hpp"
#include "spirv/module.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"
#include "support/strings.hpp"

namespace wavegrid {
namespace {

Language language_of(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".slang") return Language::slang;
  if (extension == ".hlsl") return Language::hlsl;
  if (extension == ".comp" || extension == ".glsl") return Language::glsl;
  if (extension == ".spv") return Language::spirv;
  fail(
      "cannot tell the language of {}: a kernel's file ends in .slang, .hlsl, .comp, .glsl or .spv",
      path.string());
}

}  // namespace

Source Source::file(const std::filesystem::path& path) {
  Source source{language_of(path), read_file(path, compile::max_source_bytes), path};
  if (source.language != Language::spirv) source.code = decode_text(std::move(source.code));
  return source;
}

Source Source::spirv(std::span<const std::uint32_t> words) {
  return {Language::spirv, std::string(spirv::bytes_of(words)), "kernel.spv"};
}

const std::optional<std::string>& compile::IncludedFiles::read(const std::string& path) {
  const auto [file, is_new] = files_.try_emplace(path);
  if (is_new) file->second = try_read_file(path, max_source_bytes);
  if (is_new && file->second) file->second = decode_text(std::move(*file->second));
  return file->second;
}

}  // namespace wavegrid
