#include "spirv/print_format.hpp"

#include <algorithm>

#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::spirv {
namespace {

constexpr std::string_view digits = "0123456789";

/// Takes up to `most` characters of a set from the front.
std::string take(std::string_view& rest, std::string_view set, std::size_t most) {
  const std::string taken(rest.substr(0, std::min(rest.find_first_not_of(set), most)));
  rest.remove_prefix(taken.size());
  return taken;
}

/// From after the % on, such as "8.3v4f". Gives "%8.3f", or nothing for what is no conversion.
std::string take_conversion(std::string_view& rest) {
  std::string conversion = "%" + take(rest, "-+ #0", 5);
  conversion += take(rest, digits, 2);
  if (!take(rest, ".", 1).empty()) conversion += "." + take(rest, digits, 2);
  // The argument itself says how long and how wide it is.
  if (!take(rest, "v", 1).empty()) take(rest, "234", 1);
  take(rest, "hl", 2);
  if (const std::string letter = take(rest, "diuoxX", 1); !letter.empty()) {
    if (letter == "u") take(rest, "l", 1);  // Vulkan's own spelling of %lu
    return conversion + "ll" + letter;
  }
  const std::string letter = take(rest, "aAeEfFgG", 1);
  return letter.empty() ? "" : conversion + letter;
}

}  // namespace

bool PrintPiece::is_signed(std::uint32_t bits, bool is_declared_signed) const {
  if (!shows_integer()) return is_declared_signed;
  return (conversion.ends_with('d') || conversion.ends_with('i')) &&
         (is_declared_signed || bits >= 32);
}

std::vector<PrintPiece> print_pieces(const std::string& format, std::size_t arguments) {
  std::vector<PrintPiece> pieces(1);
  for (std::string_view rest = format; !rest.empty();) {
    const char c = rest.front();
    rest.remove_prefix(1);
    if (c != '%' || !take(rest, "%", 1).empty()) {
      pieces.back().text += c;
      continue;
    }
    pieces.back().conversion = take_conversion(rest);
    if (pieces.back().conversion.empty() || pieces.size() > arguments) {
      fail(
          "the printf format {} does not suit its arguments; give each of them a conversion such "
          "as %d, %u, %x, %8.3f or %v3f, and write a percent sign as %%",
          quote(format));
    }
    pieces.emplace_back();
  }
  if (!format.ends_with('\n')) pieces.back().text += '\n';
  return pieces;
}

}  // namespace wavegrid::spirv
