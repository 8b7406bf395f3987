// NVRTC, which compiles CUDA C++ at run time. It needs no driver and no GPU.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace wavegrid::cuda {

/// One installed copy. It takes 100 MB, so it is loaded only when it first compiles.
struct Nvrtc {
  std::filesystem::path file;
  int major = 0;         ///< Of the CUDA release that it came with.
  std::string identity;  ///< Changes whenever the library does.

  /// What cuModuleLoadData takes for a GPU of compute capability `sm`, such as 90: a cubin, or PTX
  /// if the GPU is newer than NVRTC. Warnings go to `log`. Throws with the compiler's errors.
  std::string compile(std::string_view code, int sm, std::string* log = nullptr) const;
};

/// Newest first. If WAVEGRID_NVRTC names a file or a folder, only that is looked at.
std::span<const Nvrtc> installed_nvrtcs();

/// Empty if there is one.
std::string why_no_nvrtc();

/// Nvrtc::compile, with the newest. Throws if there is none.
std::string compile_to_cubin(std::string_view code, int sm, std::string* log = nullptr);

}  // namespace wavegrid::cuda
