// Stands in for libFuzzer with any compiler: runs a target once on each input.
//
//   wavegrid-fuzz-NAME FILE_OR_FOLDER...
#include <sys/resource.h>
#include <unistd.h>

#include <cstdio>
#include <span>
#include <vector>

#include "support/files.hpp"
#include "target.hpp"

namespace wavegrid::fuzz {
namespace {

constexpr unsigned max_seconds = 30;
constexpr long max_resident_kib = 1 << 20;

void replay(const std::filesystem::path& file) {
  static_cast<void>(std::fprintf(stderr, "%s\n", file.c_str()));
  const std::string input = read_file(file, 1 << 24);
  alarm(max_seconds);
  LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(input.data()), input.size());
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  require(usage.ru_maxrss < max_resident_kib, "it takes under 1 GiB");
}

}  // namespace
}  // namespace wavegrid::fuzz

int main(int argc, char** argv) {
  namespace fs = std::filesystem;
  std::vector<fs::path> files;
  for (const char* path : std::span(argv + 1, argv + argc)) {
    if (fs::is_directory(path)) {
      files.insert(files.end(), fs::directory_iterator(path), {});
    } else {
      files.emplace_back(path);
    }
  }
  wavegrid::fuzz::require(!files.empty(), "there are inputs");
  for (const fs::path& file : files) wavegrid::fuzz::replay(file);
  return 0;
}
