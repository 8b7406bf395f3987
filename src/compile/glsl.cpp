#include <mutex>

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include "compile/front_end.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::compile {
namespace {

namespace fs = std::filesystem;

class Includer : public glslang::TShader::Includer {
 public:
  Includer(const Request& request, IncludedFiles& files) : request_(request), files_(files) {}

  // glslang falls back from this to includeSystem by itself.
  IncludeResult* includeLocal(const char* name, const char* includer, std::size_t depth) override {
    return open(fs::path(includer).parent_path() / name, depth);
  }

  IncludeResult* includeSystem(const char* name, const char* /*includer*/,
                               std::size_t depth) override {
    for (const fs::path& folder : request_.options.include_paths) {
      if (IncludeResult* result = open(folder / name, depth)) return result;
    }
    // A result with no name is a failure, and its text is the reason.
    const std::string_view reason = depth > max_depth
                                        ? "includes nest too deep; does a file include itself?"
                                        : "no such file; add its folder with -I";
    return new IncludeResult("", reason.data(), reason.size(), nullptr);
  }

  void releaseInclude(IncludeResult* result) override { delete result; }

 private:
  static constexpr std::size_t max_depth = 64;

  IncludeResult* open(const fs::path& path, std::size_t depth) {
    // A file that includes itself twice would otherwise take 2^max_depth steps to refuse.
    too_deep_ |= depth > max_depth;
    const auto& contents = files_.read(path.string());
    if (!contents || too_deep_) return nullptr;
    return new IncludeResult(path.string(), contents->data(), contents->size(), nullptr);
  }

  const Request& request_;
  IncludedFiles& files_;
  bool too_deep_ = false;
};

std::string preamble_for(const KernelOptions& options) {
  std::string preamble = "#extension GL_GOOGLE_include_directive : enable\n";
  for (const Define& define : options.defines) {
    preamble += text("#define {} {}\n", define.name, define.value);
  }
  return preamble;
}

/// Turns "ERROR: file:3: ..." into "file:3: error: ...", and drops glslang's closing lines.
std::string tidy(std::string_view log) {
  std::vector<std::string> lines;
  for (std::string_view line : split(log, '\n')) {
    line = trim(line);
    if (line.empty() || line.ends_with("No code generated.") ||
        line.ends_with("compilation terminated")) {
      continue;
    }
    const std::size_t label_end = line.find(": ");
    const std::size_t place_end = line.find(": ", label_end + 2);
    const bool labelled = line.starts_with("ERROR: ") || line.starts_with("WARNING: ");
    lines.push_back(labelled && place_end != std::string_view::npos
                        ? text("{}: {}{}", line.substr(label_end + 2, place_end - label_end - 2),
                               lower_case(line.substr(0, label_end)), line.substr(place_end))
                        : std::string(line));
  }
  return join(lines, "\n");
}

}  // namespace

std::string glslang_identity() {
  const glslang::Version version = glslang::GetVersion();
  return text("glslang {}.{}.{}{}", version.major, version.minor, version.patch, version.flavor);
}

Output compile_glsl(const Request& request, IncludedFiles& files) {
  static std::once_flag started;
  std::call_once(started, glslang::InitializeProcess);

  const std::string name = request.source.path.string();
  const std::string preamble = preamble_for(request.options);
  const char* code = request.source.code.data();
  const char* name_text = name.c_str();
  const auto length = static_cast<int>(request.source.code.size());
  const bool newer = request.spirv_minor >= 5;

  glslang::TShader shader(EShLangCompute);
  shader.setStringsWithLengthsAndNames(&code, &length, &name_text, 1);
  shader.setPreamble(preamble.c_str());
  shader.setEnvInput(glslang::EShSourceGlsl, EShLangCompute, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan,
                      newer ? glslang::EShTargetVulkan_1_2 : glslang::EShTargetVulkan_1_1);
  shader.setEnvTarget(glslang::EShTargetSpv,
                      newer ? glslang::EShTargetSpv_1_5 : glslang::EShTargetSpv_1_3);

  // The device's limits are checked later, with a better message.
  TBuiltInResource resources = *GetDefaultResources();
  resources.maxComputeWorkGroupSizeX = 1 << 20;
  resources.maxComputeWorkGroupSizeY = 1 << 20;
  resources.maxComputeWorkGroupSizeZ = 1 << 20;

  const auto messages = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);  // NOLINT
  Includer includer(request, files);
  if (!shader.parse(&resources, 450, false, messages, includer)) {
    fail("it does not compile\n{}", tidy(shader.getInfoLog()));
  }
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(messages)) fail("it does not compile\n{}", tidy(program.getInfoLog()));

  Output output;
  output.warnings = tidy(shader.getInfoLog());
  spv::SpvBuildLogger logger;
  glslang::SpvOptions options;
  options.generateDebugInfo = request.wants_lines;
  glslang::GlslangToSpv(*program.getIntermediate(EShLangCompute), output.words, &logger, &options);
  return output;
}

}  // namespace wavegrid::compile
