// For tests of single instructions: tables of GLSL with literal answers, and SPIR-V assembly.
#pragma once

#include <bit>

#include "device/fixture.hpp"

namespace wavegrid::test {

/// GLSL's `#extension` lines for names without their `GL_`, parted by blanks.
std::string extensions(std::string_view names);

inline std::string explicit_types() {
  return extensions("EXT_shader_explicit_arithmetic_types");
}

/// The words of one number. Its C++ type must have the size of the kernel's.
struct Bits {
  Words words;

  Bits(std::uint32_t value) : words{value} {}
  Bits(std::int32_t value) : Bits(static_cast<std::uint32_t>(value)) {}
  Bits(float value) : Bits(std::bit_cast<std::uint32_t>(value)) {}
  Bits(unsigned long long value)
      : words{static_cast<std::uint32_t>(value), static_cast<std::uint32_t>(value >> 32)} {}
  Bits(long long value) : Bits(static_cast<unsigned long long>(value)) {}
  Bits(double value) : Bits(std::bit_cast<unsigned long long>(value)) {}
};

/// Statements that `put` 32-bit scalars and vectors, or `put64` a 64-bit integer. They have zeros
/// `u`, `i` and `f` that no compiler can know, to keep their operands from being folded.
struct Example {
  std::string code;
  std::vector<Bits> expected;
};
using Examples = std::vector<Example>;

/// Bindings 0 and 1 are taken.
Kernel load_examples(const std::string& declarations, const Examples& examples);

/// Each example runs with zeros that all threads share, and with zeros that each loads for itself,
/// since a device may treat the two quite differently.
void expect_examples(const Kernel& kernel, const Examples& examples, Arguments arguments = {});

Source assemble(const std::string& assembly, std::uint32_t spirv_minor);

struct Assembly {
  std::uint32_t spirv_minor = 3;
  std::string capabilities = {};  ///< And extensions, as instructions.
  std::string interface = {};     ///< Further global variables, which SPIR-V 1.4 wants listed.
  std::string decorations = {};
  std::string globals = {};  ///< And functions.
  std::string locals = {};
  std::string body;
};

/// A kernel with groups of `assembly_threads`. It has the types %bool, %uint, %int and %float, the
/// constants %0u to %9u, the buffers of words %src and %dst, and pointers to their words of type
/// %word_pointer. The body starts in block %entry, with the thread's global id in %id.
Source assemble(const Assembly& parts);
inline constexpr std::uint32_t assembly_threads = 20;

/// Where the device's SPIR-V is too old, checks that `source` is refused for that.
bool takes_version_or_refuses(std::uint32_t spirv_minor, const Source& source);

}  // namespace wavegrid::test
