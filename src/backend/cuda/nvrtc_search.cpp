// The half of nvrtc.hpp that finds the library, if it can without loading it.
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <functional>
#include <vector>

#include "backend/cuda/nvrtc.hpp"
#include "support/environment.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::cuda {
namespace {

namespace fs = std::filesystem;

constexpr std::array names{"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so"};

/// From a name such as libnvrtc.so.12.4.127, else from the library. 0 if it is no NVRTC.
int major_of(const fs::path& file) {
  const std::string name = file.filename().string();
  const std::vector<std::string_view> parts = split(name, '.');
  if (name.starts_with("libnvrtc.so.")) {
    if (const auto major = parse_unsigned(parts[2])) return static_cast<int>(*major);
  }
  void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* const version = library != nullptr ? dlsym(library, "nvrtcVersion") : nullptr;
  int major = 0;
  int minor = 0;
  if (version != nullptr) reinterpret_cast<int (*)(int*, int*)>(version)(&major, &minor);
  return major;
}

/// Keeps the first of each major version.
void add_file(const fs::path& path, std::vector<Nvrtc>& found) {
  std::error_code error;
  const fs::path file = fs::canonical(path, error);
  if (error || !fs::is_regular_file(file, error)) return;
  const int major = major_of(file);
  if (major == 0 || std::ranges::count(found, major, &Nvrtc::major) != 0) return;
  found.push_back({file, major,
                   text("{} {} {}", file.filename().string(), fs::file_size(file, error),
                        fs::last_write_time(file, error).time_since_epoch().count())});
}

void add_folder(const fs::path& folder, std::vector<Nvrtc>& found) {
  for (const char* name : names) add_file(folder / name, found);
}

/// The loader knows more folders, but tells of a library only by loading it.
void ask_the_loader(std::vector<Nvrtc>& found) {
  for (const char* name : names) {
    void* const library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    Dl_info info{};
    if (library != nullptr && dladdr(dlsym(library, "nvrtcVersion"), &info) != 0)
      add_file(info.dli_fname, found);
  }
}

std::vector<Nvrtc> search() {
  std::vector<Nvrtc> found;
  if (const auto chosen = environment("WAVEGRID_NVRTC")) {
    add_file(*chosen, found);
    add_folder(*chosen, found);
  } else {
    const std::string loader_path = environment("LD_LIBRARY_PATH").value_or("");
    for (const std::string_view folder : split(loader_path, ':')) {
      if (!folder.empty()) add_folder(folder, found);
    }
    for (const auto& toolkit : {environment("CUDA_HOME"), environment("CUDA_PATH"),
                                std::optional<std::string>("/usr/local/cuda")}) {
      if (!toolkit) continue;
      for (const char* folder : {"lib64", "lib"}) add_folder(fs::path(*toolkit) / folder, found);
    }
    for (const char* folder :
         {"/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu", "/usr/lib64"})
      add_folder(folder, found);
    if (found.empty()) ask_the_loader(found);
  }
  std::ranges::sort(found, std::greater(), &Nvrtc::major);
  return found;
}

}  // namespace

std::span<const Nvrtc> installed_nvrtcs() {
  static const std::vector<Nvrtc> found = search();
  return found;
}

std::string why_no_nvrtc() {
  if (!installed_nvrtcs().empty()) return {};
  if (const auto chosen = environment("WAVEGRID_NVRTC")) {
    return text(
        "there is no NVRTC at {}, which WAVEGRID_NVRTC names; give libnvrtc.so or its folder",
        *chosen);
  }
  return "NVRTC (libnvrtc.so.13 or .12) is not on the loader's path, under CUDA_HOME or in "
         "/usr/local/cuda; install it from the CUDA toolkit, or name its folder in WAVEGRID_NVRTC";
}

}  // namespace wavegrid::cuda
