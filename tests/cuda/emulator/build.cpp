#include "cuda/emulator/build.hpp"

#include <dlfcn.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <vector>

namespace wavegrid::test {

std::string build_for_emulator(const std::string& code) {
  std::string library =
      (std::filesystem::temp_directory_path() / "wavegrid-kernel-XXXXXX").string();
  close(mkstemp(library.data()));
  const std::string source = library + ".cpp";
  const std::size_t entry = code.find(") ", code.find("__launch_bounds__(")) + 2;
  std::ofstream(source) << code
                        << "extern \"C\" bool emulate(uint3* blocks, uint3* size, void** given) {\n"
                        << "  return emulator::launch("
                        << code.substr(entry, code.find('(', entry) - entry)
                        << ", *blocks, *size, given);\n}\n";
  std::vector<std::string> words{WAVEGRID_TEST_CXX,
                                 "-std=c++17",
                                 "-w",
                                 "-shared",
                                 "-fPIC",
                                 "-Wl,-Bsymbolic",
                                 "-ffp-contract=off",
                                 "-include",
                                 WAVEGRID_EMULATOR_HEADER,
                                 source,
                                 "-o",
                                 library};
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  pid_t compiler = 0;
  int status = posix_spawn(&compiler, arguments[0], nullptr, nullptr, arguments.data(), environ);
  if (status == 0) waitpid(compiler, &status, 0);
  std::filesystem::remove(source);
  return status == 0 ? library : "";
}

EmulatedKernel take_emulated_kernel(const char* path) {
  void* const library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  std::filesystem::remove(path);
  return library != nullptr ? reinterpret_cast<EmulatedKernel>(dlsym(library, "emulate")) : nullptr;
}

}  // namespace wavegrid::test
