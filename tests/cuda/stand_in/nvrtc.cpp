// A stand-in for libnvrtc.so.13, whose output is its options. With WAVEGRID_TEST_NVRTC_TELLS set,
// it says on standard error when it is loaded and what it compiles for. With WAVEGRID_TEST_EMULATE
// set, its output is the path of a library that runs the kernel on the host.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#include "cuda/emulator/build.hpp"

namespace {

void tell(const char* what) {
  if (std::getenv("WAVEGRID_TEST_NVRTC_TELLS") != nullptr)
    static_cast<void>(std::fprintf(stderr, "NVRTC: %s\n", what));
}

__attribute__((constructor)) void on_load() {
  tell("loaded");
}

int size_of(const std::string* program, std::size_t* size) {
  *size = program->size() + 1;
  return 0;
}

int contents_of(const std::string* program, char* target) {
  std::memcpy(target, program->c_str(), program->size() + 1);
  return 0;
}

}  // namespace

#pragma GCC visibility push(default)
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int nvrtcVersion(int* major, int* minor) {
  *major = 13;
  *minor = 0;
  return 0;
}
int nvrtcGetNumSupportedArchs(int* count) {
  *count = 2;
  return 0;
}
int nvrtcGetSupportedArchs(int* architectures) {
  architectures[0] = 75;
  architectures[1] = 90;
  return 0;
}
int nvrtcCreateProgram(std::string** program, const char* code, const char* /*name*/,
                       int /*headers*/, const char* const* /*texts*/,
                       const char* const* /*names*/) {
  *program = new std::string(code);
  return 0;
}
int nvrtcDestroyProgram(std::string** program) {
  delete *program;
  return 0;
}
int nvrtcCompileProgram(std::string* program, int count, const char* const* options) {
  if (std::getenv("WAVEGRID_TEST_EMULATE") != nullptr) {
    *program = wavegrid::test::build_for_emulator(*program);
    return program->empty() ? 1 : 0;
  }
  program->clear();
  for (int i = 0; i < count; ++i) program->append(options[i]).append(" ");
  tell(program->c_str());
  return 0;
}
const char* nvrtcGetErrorString(int /*result*/) {
  return "the errors above";
}
int nvrtcGetProgramLogSize(const std::string* /*program*/, std::size_t* size) {
  *size = 1;
  return 0;
}
int nvrtcGetProgramLog(const std::string* /*program*/, char* log) {
  *log = '\0';
  return 0;
}
int nvrtcGetCUBINSize(const std::string* program, std::size_t* size) {
  return size_of(program, size);
}
int nvrtcGetCUBIN(const std::string* program, char* target) {
  return contents_of(program, target);
}
int nvrtcGetPTXSize(const std::string* program, std::size_t* size) {
  return size_of(program, size);
}
int nvrtcGetPTX(const std::string* program, char* target) {
  return contents_of(program, target);
}
}
// NOLINTEND(readability-identifier-naming)
#pragma GCC visibility pop
