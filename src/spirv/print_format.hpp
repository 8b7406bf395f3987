// The format of a kernel's printf. It is the kernel's, so it is taken apart here, and a real printf
// gets only conversions that were put together again from known pieces.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace wavegrid::spirv {

struct PrintPiece {
  std::string text;
  /// For a `double` or a `long long`, such as "%8.3f" or "%llu". The last piece has none.
  std::string conversion;

  bool shows_integer() const { return conversion.find("ll") != std::string::npos; }
  /// Whether an argument of so many bits, declared so, is widened with its sign.
  bool is_signed(std::uint32_t bits, bool is_declared_signed) const;
};

/// A piece for each argument, and a last one that ends the line. Throws if arguments are missing.
std::vector<PrintPiece> print_pieces(const std::string& format, std::size_t arguments);

}  // namespace wavegrid::spirv
