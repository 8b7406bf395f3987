#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <wavegrid/signature.hpp>
#include <wavegrid/source.hpp>

#include "compile/cached.hpp"
#include "geometry/group_size.hpp"
#include "spirv/module.hpp"

namespace wavegrid::compile {

/// One entry point with every constant settled.
struct Compiled {
  spirv::Module module;
  Signature signature;
  geometry::GroupShape shape;  ///< Its size is the one that the module has, along open axes too.
  std::string entry;
  std::string warnings;
  std::uint32_t pinned_width = 0;  ///< What the source asks for, or 0. The module does not say it.
  std::uint32_t max_group_threads = 0;  ///< The promise, which the group keeps.
  bool is_own = false;
};

struct Target {
  std::uint32_t spirv_minor = 3;
  std::uint32_t default_threads = 256;
  /// The engine wants lines in the SPIR-V for its messages, and is safe with an empty array.
  bool is_engine = false;
  // As in Request.
  bool is_own = false;
  bool keeps_calls = false;
};

/// Makes the variants of one kernel, running a front end only where a variant needs it.
class Compiler {
 public:
  Compiler(Source source, KernelOptions options, Target target, CachedFrontEnd& front_end);

  /// With no `group_size`, open axes get the default for a grid that spans them all. `width` is the
  /// value of constants that were given as the wave width, unless the source pins another.
  Compiled build(std::optional<Extent> group_size, std::uint32_t width);

  /// Throws if `given` pins one width and the source another.
  static void check_pin(const Compiled& compiled, std::uint32_t given);

  const Source& source() const { return source_; }
  const KernelOptions& options() const { return options_; }
  bool depends_on_width() const;

 private:
  const Output& front_end_output(std::optional<Extent> group_size, std::uint32_t width);

  Source source_;
  KernelOptions options_;
  Target target_;
  CachedFrontEnd& front_end_;
  IncludedFiles files_;
  std::optional<Output> output_;  // the latest
  std::uint32_t output_width_ = 0;
};

}  // namespace wavegrid::compile
