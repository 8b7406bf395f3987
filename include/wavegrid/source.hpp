#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <wavegrid/export.hpp>
#include <wavegrid/grid.hpp>
#include <wavegrid/number.hpp>

namespace wavegrid {

enum class Language { slang, hlsl, glsl, spirv };

/// A kernel's code.
struct WAVEGRID_API Source {
  Language language = Language::slang;
  std::string code;
  /// Names the kernel in messages. Includes and imports are looked for beside it.
  std::filesystem::path path;

  /// Reads a .slang, .hlsl, .comp, .glsl or .spv file of up to 64 MiB.
  static Source file(const std::filesystem::path& path);

  static Source slang(std::string code) {
    return {Language::slang, std::move(code), "kernel.slang"};
  }
  static Source hlsl(std::string code) { return {Language::hlsl, std::move(code), "kernel.hlsl"}; }
  static Source glsl(std::string code) { return {Language::glsl, std::move(code), "kernel.comp"}; }
  static Source spirv(std::span<const std::uint32_t> words);
};

struct Define {
  std::string name;
  std::string value = "1";
};

/// Stands for the pipeline's wave width as the value of a constant.
struct WaveWidth {};

/// A value for a specialization constant, by name or id, or for a link-time constant of Slang.
struct ConstantValue {
  std::string name;
  std::optional<Number> value;  ///< Nothing means the wave width.

  ConstantValue(std::string constant, Number number) : name(std::move(constant)), value(number) {}
  ConstantValue(std::string constant, WaveWidth /*tag*/) : name(std::move(constant)) {}
};

struct KernelOptions {
  std::string entry = {};  ///< By default the sole compute entry point.
  std::vector<Define> defines = {};
  std::vector<std::filesystem::path> include_paths = {};
  std::vector<ConstantValue> constants = {};
  GroupSize group_size = {};  ///< Where the kernel leaves it open. A launch may override it.
  std::uint32_t width = 0;    ///< Pins the wave width. 0 takes the device's own.
  /// A promise that no group has more threads, so the compiler may give each more registers. With
  /// 0, each group size that the kernel is built for promises itself.
  std::uint32_t max_group_threads = 0;
  /// A launch that sets no size or width takes what `tune` found best for this device, kernel and
  /// size of grid, if it has been run.
  bool tuned = false;
};

struct CompiledSpirv {
  std::vector<std::uint32_t> words;
  std::string warnings;
};

/// Compiles one entry point to SPIR-V for Vulkan 1.1, or later where the kernel needs it. It needs
/// no device, and the module needs no wavegrid.
WAVEGRID_API CompiledSpirv compile_to_spirv(const Source& source,
                                            const KernelOptions& options = {});

}  // namespace wavegrid
