// The key covers all that is known before compiling. The files that a compiler reads are known only
// afterwards, so an entry lists them, with those that were looked for and missing, and counts only
// while all of them are as they were.
#include "compile/cached.hpp"

#include <nlohmann/json.hpp>

#include "spirv/module.hpp"
#include "spirv/validate.hpp"
#include "support/fail.hpp"

namespace wavegrid::compile {
namespace {

using Json = nlohmann::json;

std::string pack(const Json& json) {
  std::string bytes;
  Json::to_msgpack(json, bytes);
  return bytes;
}

/// The number after "kernel" must go up whenever an entry's format or a front end's output changes.
std::string key_for(const Request& request) {
  const Source& source = request.source;
  Json key{"kernel 5",
           WAVEGRID_VERSION,
           source.language == Language::glsl ? glslang_identity() : slang_identity(),
           source.language,
           source.path.string(),
           source.code,
           request.options.entry,
           request.spirv_minor,
           request.wants_lines};
  for (const Define& define : request.options.defines)
    key.push_back({"-D", define.name, define.value});
  for (const auto& folder : request.options.include_paths) key.push_back({"-I", folder.string()});
  if (source.language != Language::glsl) {
    // Slang's lines name a file by its whole path.
    std::error_code no_file;
    if (request.wants_lines)
      key.push_back(std::filesystem::canonical(source.path, no_file).string());
    if (request.keeps_calls) key.push_back("-O0");
    key.push_back(
        {request.group_size ? to_string(*request.group_size) : "", request.default_threads});
    for (const ConstantValue& constant : request.options.constants) {
      key.push_back({"=", constant.name, constant.value.value_or(request.width).to_string()});
    }
  }
  return pack(key);
}

std::string state_of(const std::optional<std::string>& contents) {
  return contents ? digest(*contents) : "missing";
}

std::string encode(const Output& output, const IncludedFiles& files) {
  Json entry{{"words", spirv::bytes_of(output.words)},
             {"warnings", output.warnings},
             {"axes", output.axis_constants},
             {"declared", output.declared},
             {"declared_constants", output.declared_constants},
             {"raw", output.raw_buffers},
             {"channels", output.image_channels},
             {"width", output.pinned_width},
             {"constants", Json::array()},
             {"files", Json::object()}};
  for (const Constant& constant : output.link_constants) {
    entry["constants"].push_back({constant.name, constant.scalar, constant.is_bool,
                                  constant.value ? constant.value->to_string() : ""});
  }
  for (const auto& [path, contents] : files.all()) entry["files"][path] = state_of(contents);
  return pack(entry);
}

std::optional<Output> decode(const std::string& bytes, IncludedFiles& files) try {
  const Json entry = Json::from_msgpack(bytes);
  for (const auto& [path, state] : entry.at("files").items()) {
    if (state != state_of(files.read(path))) return std::nullopt;
  }
  Output output;
  output.words = spirv::words_of(entry.at("words").get<std::string>());
  entry.at("warnings").get_to(output.warnings);
  entry.at("axes").get_to(output.axis_constants);
  entry.at("declared").get_to(output.declared);
  entry.at("declared_constants").get_to(output.declared_constants);
  entry.at("raw").get_to(output.raw_buffers);
  entry.at("channels").get_to(output.image_channels);
  entry.at("width").get_to(output.pinned_width);
  for (const Json& constant : entry.at("constants")) {
    output.link_constants.push_back({.name = constant.at(0).get<std::string>(),
                                     .id = std::nullopt,
                                     .scalar = constant.at(1).get<ScalarType>(),
                                     .is_bool = constant.at(2).get<bool>(),
                                     .value = Number::parse(constant.at(3).get<std::string>())});
  }
  return output;
} catch (const Json::exception&) {
  return std::nullopt;
}

}  // namespace

Output CachedFrontEnd::compile(const Request& request, IncludedFiles& files) {
  if (request.source.language == Language::spirv) {
    Output output;
    output.words = spirv::words_of(request.source.code);
    if (request.is_own) return output;
    with_context("the file may be damaged or cut off; compile it again",
                 [&] { spirv::validate(output.words); });
    return output;
  }
  const std::string key = key_for(request);
  if (const auto entry = cache_.load(key)) {
    if (auto output = decode(*entry, files)) {
      ++cached_;
      return std::move(*output);
    }
  }
  Output output = request.source.language == Language::glsl ? compile_glsl(request, files)
                                                            : compile_slang(request, files);
  with_context("the compiler took this kernel, but what it wrote cannot run",
               [&] { spirv::validate(output.words); });
  ++compiled_;
  cache_.store(key, encode(output, files));
  return output;
}

}  // namespace wavegrid::compile
