// The compilers that turn source text into SPIR-V.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <wavegrid/signature.hpp>
#include <wavegrid/source.hpp>

namespace wavegrid::compile {

inline constexpr std::uint64_t max_source_bytes = std::uint64_t{64} << 20;

/// Every file that a compiler asked for, found or not. Each is read once, so all variants of a
/// kernel see the same text.
class IncludedFiles {
 public:
  const std::optional<std::string>& read(const std::string& path);
  const std::map<std::string, std::optional<std::string>>& all() const { return files_; }

 private:
  std::map<std::string, std::optional<std::string>> files_;
};

struct Request {
  const Source& source;
  const KernelOptions& options;  ///< Its group size and width are not used.
  std::uint32_t spirv_minor;
  std::uint32_t width;               ///< For link-time constants that are the wave width.
  std::optional<Extent> group_size;  ///< For link-time constants that size the group.
  std::uint32_t default_threads;     ///< For the same, where there is no group size.
  bool wants_lines = false;
  bool is_own = false;       ///< SPIR-V that was validated when wavegrid compiled it.
  bool keeps_calls = false;  ///< Slang's optimiser would inline them, and lose their lines.
};

struct Output {
  std::vector<std::uint32_t> words;
  std::string warnings;
  // The rest is what Slang knows and its SPIR-V does not say.
  std::vector<Constant> link_constants;
  std::array<std::string, 3> axis_constants;    ///< The link-time constant that is each open axis.
  std::vector<std::string> declared;            ///< All parameters, used or not.
  std::vector<std::string> declared_constants;  ///< Likewise.
  std::vector<std::string> raw_buffers;
  std::map<std::string, std::uint32_t> image_channels;
  std::uint32_t pinned_width = 0;  ///< From [WaveSize].
};

Output compile_slang(const Request& request, IncludedFiles& files);
Output compile_glsl(const Request& request, IncludedFiles& files);

/// Text that changes when the compiler does. Neither loads the compiler.
std::string slang_identity();
std::string glslang_identity();

}  // namespace wavegrid::compile
