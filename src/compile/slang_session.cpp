#include "compile/slang_session.hpp"

#include <cstring>
#include <utility>
#include <vector>

#include "compile/shader_module.hpp"
#include "spirv/module.hpp"
#include "support/disk_cache.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::compile {
namespace {

constexpr std::string_view module_folder = "/built-in/";

std::string library_path() {
  const auto bundled = bundled_file(WAVEGRID_SLANG_LIBRARY);
  return bundled ? bundled->string() : WAVEGRID_SLANG_LIBRARY;
}

/// Serves the built-in modules, and records every other file that Slang looks for.
class FileSystem final : public ISlangFileSystem {
 public:
  FileSystem(IncludedFiles& files, std::map<std::string, std::string>& paths, AdaptSource adapt)
      : files_(files), paths_(paths), adapt_(std::move(adapt)) {}

  SlangResult queryInterface(const SlangUUID& uuid, void** object) noexcept override {
    *object = castAs(uuid);
    if (*object == nullptr) return SLANG_E_NO_INTERFACE;
    addRef();
    return SLANG_OK;
  }

  void* castAs(const SlangUUID& uuid) noexcept override {
    for (const SlangUUID& known : {ISlangUnknown::getTypeGuid(), ISlangCastable::getTypeGuid(),
                                   ISlangFileSystem::getTypeGuid()}) {
      if (std::memcmp(&uuid, &known, sizeof uuid) == 0) return this;
    }
    return nullptr;
  }

  std::uint32_t addRef() noexcept override { return ++references_; }
  std::uint32_t release() noexcept override {
    const std::uint32_t left = --references_;
    if (left == 0) delete this;
    return left;
  }

  SlangResult loadFile(const char* path, ISlangBlob** blob) noexcept override try {
    std::optional<std::string_view> contents = find(path);
    if (!contents) return SLANG_E_NOT_FOUND;
    const std::string adapted = adapt_ ? adapt_(*contents) : "";
    if (adapt_) contents = adapted;
    const std::string_view bytes = contents->empty() ? "\n" : *contents;  // a blob cannot be empty
    *blob = WAVEGRID_SLANG(slang_createBlob)(bytes.data(), bytes.size());
    note(path, bytes);
    return SLANG_OK;
  } catch (const std::exception&) {
    return SLANG_E_CANNOT_OPEN;
  }

 private:
  void note(std::string_view path, std::string_view bytes) {
    std::uint64_t hash = 0;
    for (const char byte : bytes) hash = hash * 65599 + static_cast<std::uint64_t>(byte);
    if (path.starts_with(module_folder)) path.remove_prefix(module_folder.size());
    const std::filesystem::path file = std::filesystem::path(path).lexically_normal();
    paths_[lower_case(text("{}:{:x}", file.filename().string(), hash))] = file.string();
  }

  std::optional<std::string_view> find(std::string_view path) {
    if (!path.starts_with(module_folder)) return files_.read(std::string(path));
    for (const EmbeddedFile& file : shader_module_files()) {
      if (file.name == path.substr(module_folder.size())) return file.contents;
    }
    return std::nullopt;
  }

  IncludedFiles& files_;
  std::map<std::string, std::string>& paths_;
  AdaptSource adapt_;
  std::uint32_t references_ = 1;
};

slang::IGlobalSession& global_session() {
  // It takes a tenth of a second to make, and is kept until the process ends.
  static slang::IGlobalSession* const session = [] {
    slang::IGlobalSession* made = nullptr;
    const SlangGlobalSessionDesc description;
    if (SLANG_FAILED(WAVEGRID_SLANG(slang_createGlobalSession2)(&description, &made))) {
      fail_device("the Slang compiler at {} does not start", library_path());
    }
    // Slang finds its optimiser by its own run path, which a sanitizer's dlopen does not follow.
    if (const auto bundled = bundled_file(WAVEGRID_SLANG_LIBRARY)) {
      for (const auto tool : {SLANG_PASS_THROUGH_GLSLANG, SLANG_PASS_THROUGH_SPIRV_OPT}) {
        made->setDownstreamCompilerPath(tool, bundled->parent_path().string().c_str());
      }
    }
    return made;
  }();
  return *session;
}

std::mutex& slang_mutex() {
  static std::mutex mutex;
  return mutex;
}

}  // namespace

const SharedLibrary& slang_library() {
  static const SharedLibrary library(library_path());
  if (!library) {
    fail_device(
        "the Slang compiler cannot be loaded ({}). It belongs in the folder `wavegrid` beside the "
        "wavegrid library; install wavegrid again",
        library.error());
  }
  return library;
}

std::string slang_identity() {
  std::error_code ignored;
  std::string identity =
      text("{} {}", WAVEGRID_SLANG_LIBRARY, std::filesystem::file_size(library_path(), ignored));
  for (const EmbeddedFile& file : shader_module_files()) identity += digest(file.contents);
  return identity;
}

SlangSession::SlangSession(const Request& request, IncludedFiles& files,
                           const SessionOptions& settings)
    : turn_(slang_mutex()), file_system_(new FileSystem(files, paths_, settings.for_metal)) {
  using Name = slang::CompilerOptionName;
  const auto flag = [](Name name, int value) {
    return slang::CompilerOptionEntry{name, {.intValue0 = value}};
  };
  std::vector<slang::CompilerOptionEntry> options{
      flag(Name::VulkanUseEntryPointName, 1),
      // These warn that the profile names only a SPIR-V version, that a register has no binding,
      // and that two variables share one.
      {Name::DisableWarnings,
       {.kind = slang::CompilerOptionValueKind::String, .stringValue0 = "41012,39029,39001"}},
  };
  if (settings.for_metal) {
    // That a global is never set: the export sets the built-in module's, in the text.
    options.push_back({Name::DisableWarnings,
                       {.kind = slang::CompilerOptionValueKind::String, .stringValue0 = "41017"}});
  }
  if (request.wants_lines) {
    options.push_back(flag(Name::DebugInformation, SLANG_DEBUG_INFO_LEVEL_MINIMAL));
  }
  if (request.keeps_calls)
    options.push_back(flag(Name::Optimization, SLANG_OPTIMIZATION_LEVEL_NONE));
  for (int kind = 0; settings.shift_registers && kind < 4; ++kind) {  // u, s, t and b
    options.push_back({Name::VulkanBindShiftAll, {.intValue0 = kind, .intValue1 = 1000 * kind}});
  }

  slang::TargetDesc target;
  target.format = SLANG_SPIRV;
  // Never 1.3: for that, Slang makes atomic loads and stores plain ones, and writes invalid
  // selects.
  target.profile =
      global_session().findProfile(request.spirv_minor >= 5 ? "spirv_1_5" : "spirv_1_4");
  if (settings.for_metal) {
    target.format = SLANG_METAL;
    target.profile = SLANG_PROFILE_UNKNOWN;
    target.lineDirectiveMode = SLANG_LINE_DIRECTIVE_MODE_NONE;
  }

  std::vector<std::string> folders;
  for (const auto& folder : request.options.include_paths) folders.push_back(folder.string());
  folders.emplace_back(module_folder);
  std::vector<const char*> search_paths;
  search_paths.reserve(folders.size());
  for (const std::string& folder : folders) search_paths.push_back(folder.c_str());
  std::vector<slang::PreprocessorMacroDesc> macros;
  for (const Define& define : request.options.defines) {
    macros.push_back({define.name.c_str(), define.value.c_str()});
  }

  slang::SessionDesc description;
  description.targets = &target;
  description.targetCount = 1;
  description.defaultMatrixLayoutMode = SLANG_MATRIX_LAYOUT_COLUMN_MAJOR;  // as slangc has it
  description.searchPaths = search_paths.data();
  description.searchPathCount = static_cast<SlangInt>(search_paths.size());
  description.preprocessorMacros = macros.data();
  description.preprocessorMacroCount = static_cast<SlangInt>(macros.size());
  description.fileSystem = file_system_.get();
  description.compilerOptionEntries = options.data();
  description.compilerOptionEntryCount = static_cast<std::uint32_t>(options.size());
  slang::ISession* session = nullptr;
  check(SLANG_SUCCEEDED(global_session().createSession(description, &session)));
  session_.reset(session);
}

void SlangSession::restore_paths(std::vector<std::uint32_t>& words) const {
  if (paths_.empty()) return;
  spirv::Module module = spirv::parse(words);
  for (spirv::Instruction& note : module.debug) {
    if (note.op != spv::Op::OpString) continue;
    const auto path = paths_.find(lower_case(note.string(0)));
    if (path != paths_.end()) note.operands = spirv::string_operands(path->second);
  }
  words = spirv::serialize(module);
}

void SlangSession::check(bool succeeded) {
  std::string message;
  if (const SlangPointer<slang::IBlob> blob{std::exchange(diagnostics_, nullptr)}) {
    message = trim({static_cast<const char*>(blob->getBufferPointer()), blob->getBufferSize()});
  }
  if (!succeeded) fail("it does not compile\n{}", message);
  if (warnings_.find(message) != std::string::npos) return;
  warnings_ += (warnings_.empty() ? "" : "\n") + message;
}

}  // namespace wavegrid::compile
