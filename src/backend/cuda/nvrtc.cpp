#include "backend/cuda/nvrtc.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "support/environment.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::cuda {
namespace {

namespace fs = std::filesystem;

/// The part of nvrtc.h that is used. A result of 0 is success.
struct Compiler {
  explicit Compiler(const fs::path& file) : library(file.string()) {
    if (!library) fail_device("NVRTC cannot be loaded: {}; reinstall it", library.error());
    int major = 0;
    int minor = 0;
    library.function<int (*)(int*, int*)>("nvrtcVersion")(&major, &minor);
    // NVRTC opens this by name alone, which finds a library that is already loaded.
    const SharedLibrary builtins(
        (file.parent_path() / text("libnvrtc-builtins.so.{}.{}", major, minor)).string());
    int count = 0;
    library.function<int (*)(int*)>("nvrtcGetNumSupportedArchs")(&count);
    architectures.resize(static_cast<std::size_t>(count));
    library.function<int (*)(int*)>("nvrtcGetSupportedArchs")(architectures.data());
    std::ranges::sort(architectures);
  }

  void check(int result) const {
    if (result == 0) return;
    fail_device("NVRTC failed with {}",
                library.function<const char* (*)(int)>("nvrtcGetErrorString")(result));
  }

  /// `what` is "CUBIN", "PTX" or "ProgramLog".
  std::string output(void* program, const char* what) const {
    std::size_t size = 0;
    check(library.function<int (*)(void*, std::size_t*)>(text("nvrtcGet{}Size", what).c_str())(
        program, &size));
    std::string bytes(size, '\0');
    check(library.function<int (*)(void*, char*)>(text("nvrtcGet{}", what).c_str())(program,
                                                                                    bytes.data()));
    return bytes;
  }

  SharedLibrary library;
  std::vector<int> architectures;
};

const Compiler& loaded(const fs::path& file) {
  static std::mutex mutex;
  static std::map<fs::path, Compiler> compilers;
  const std::scoped_lock lock(mutex);
  return compilers.try_emplace(file, file).first->second;
}

}  // namespace

std::string Nvrtc::compile(std::string_view code, int sm, std::string* log) const {
  const Compiler& compiler = loaded(file);
  const auto newer = std::ranges::upper_bound(compiler.architectures, sm);
  if (newer == compiler.architectures.begin()) {
    fail_device(
        "NVRTC {} does not compile for compute capability {}.{}; install an older one, and name it "
        "in WAVEGRID_NVRTC",
        major, sm / 10, sm % 10);
  }
  const int known = *(newer - 1);
  const std::string target =
      text("--gpu-architecture={}_{}", known == sm ? "sm" : "compute", known);
  const std::array options{"--std=c++17", target.c_str()};

  using Strings = const char* const*;
  const SharedLibrary& library = compiler.library;
  void* program = nullptr;
  compiler.check(library.function<int (*)(void**, const char*, const char*, int, Strings, Strings)>(
      "nvrtcCreateProgram")(&program, std::string(code).c_str(), "kernel.cu", 0, nullptr, nullptr));
  const std::unique_ptr<void*, int (*)(void**)> owner(
      &program, library.function<int (*)(void**)>("nvrtcDestroyProgram"));
  const int result = library.function<int (*)(void*, int, Strings)>("nvrtcCompileProgram")(
      program, static_cast<int>(options.size()), options.data());
  std::string messages = compiler.output(program, "ProgramLog");
  std::erase(messages, '\0');
  if (log != nullptr) *log = messages;
  if (result != 0 && !trim(messages).empty())
    fail_device("NVRTC could not compile the kernel's CUDA C++:\n{}", trim(messages));
  compiler.check(result);
  return compiler.output(program, known == sm ? "CUBIN" : "PTX");
}

std::string compile_to_cubin(std::string_view code, int sm, std::string* log) {
  if (installed_nvrtcs().empty()) fail_device("{}", why_no_nvrtc());
  return installed_nvrtcs().front().compile(code, sm, log);
}

}  // namespace wavegrid::cuda
