// The steps from a kernel to MSL. Slang's Metal target writes the text. The kernel's SPIR-V says
// what it must mean, and these steps mend or refuse what would differ.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compile/compiler.hpp"
#include "port/metal/msl.hpp"

namespace wavegrid::port::metal {

/// Throws if the kernel uses something that Metal lacks, or that Slang would write wrongly.
void refuse_unsupported(const compile::Compiled& compiled);

/// Rewrites Slang source into what the Metal target can compile: constants get their values, and
/// some calls go to the module `wavegrid_msl`.
class SourceAdapter {
 public:
  /// What SV_GroupIndex becomes. Slang would work it out from the size of a full group.
  static constexpr std::string_view group_index = "WAVEGRID_GROUP_INDEX";

  explicit SourceAdapter(const compile::Compiled& compiled);

  std::string adapt_file(std::string_view code);
  std::string adapt_macro(std::string_view value) const;

  /// Throws if a constant's declaration was in none of the files.
  void check_constants() const;

 private:
  struct Declaration;

  void redirect(std::vector<std::string>& tokens, bool is_built_in) const;
  void settle(std::vector<std::string>& tokens, const Declaration& declaration);

  std::vector<Constant> constants_;
  std::set<std::uint32_t> settled_;
  bool dimensions_are_of_buffers_;
};

/// A parameter of the entry point that the host binds.
struct Binding {
  std::string table;  ///< "buffer", "texture" or "sampler".
  std::uint32_t index = 0;
  std::string variable;                   ///< In the MSL.
  std::optional<std::uint32_t> resource;  ///< In the Signature. Nothing if it is never used.
};

/// In the order of their tables and indices. Indices that collide or do not fit are made dense.
std::vector<Binding> find_bindings(Msl& msl, const compile::Compiled& compiled);

/// The first index of `table` that comes after all of the bindings.
std::uint32_t next_index(const std::vector<Binding>& bindings, std::string_view table);

/// Gives buffers and uniform blocks the layout that they have on Vulkan, or throws.
void match_layouts(Msl& msl, const std::vector<Binding>& bindings, const Signature& signature);

/// Gives the entry point the attributes that the kernel reads.
void pass_attributes(Msl& msl);

/// If the kernel asks for a buffer's size, adds a table of sizes and returns its buffer index.
std::optional<std::uint32_t> pass_sizes(Msl& msl, const std::vector<Binding>& bindings,
                                        const Signature& signature);

/// Writes out the calls that `wavegrid_msl` and `metal` leave open, and mends compare-and-swap.
void complete_calls(Msl& msl);

struct Manual {
  const std::string& path;
  const compile::Compiled& compiled;
  const std::string& entry;
  const std::vector<Binding>& bindings;
  std::optional<std::uint32_t> sizes_index;
  std::uint32_t width;  ///< That the kernel counts on, or 0.
};

/// The comment that tells the host how to launch the kernel.
std::string write_manual(const Manual& manual);

}  // namespace wavegrid::port::metal
