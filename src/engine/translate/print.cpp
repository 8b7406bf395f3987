// printf. The format is the kernel's, so it is taken apart here, and the host's printf gets only
// conversions that were put together again from known pieces.
#include <algorithm>

#include "engine/translate/translator.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::engine {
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

void Translator::print(const Instruction& instruction) {
  if (!strings_[instruction.id(2)]) fail("invalid SPIR-V: a printf's format is no string");
  const std::string& format = *strings_[instruction.id(2)];
  charge(format.size());
  Print made{.pieces = std::vector<Print::Piece>(1)};
  Values operands;
  std::size_t next = 3;
  for (std::string_view rest = format; !rest.empty();) {
    const char c = rest.front();
    rest.remove_prefix(1);
    if (c != '%' || !take(rest, "%", 1).empty()) {
      made.pieces.back().text += c;
      continue;
    }
    const std::string conversion = take_conversion(rest);
    if (conversion.empty() || next == instruction.operands.size()) {
      fail(
          "the printf format {} does not suit its arguments; give each of them a conversion such "
          "as %d, %u, %x, %8.3f or %v3f, and write a percent sign as %%",
          quote(format));
    }
    const Object& argument = object(instruction, next++);
    const Type& type = *argument.type;
    const bool shows_integer = conversion.find("ll") != std::string::npos;
    for (const Value scalar : argument.scalars) {
      Value value = build_.as_number(scalar);
      if (type.is_float && !shows_integer) {
        value = Real::load(build_, value, type.bits).value();
        if (type.bits < 64) value = build_(Op::float_to_double, value);
      } else {
        const bool is_signed =
            shows_integer ? conversion.ends_with('d') || conversion.ends_with('i') : type.is_signed;
        const bool is_narrow_unsigned = type.bits < 32 && !type.is_signed;
        value = resized(build_, value, type.bits, 64, is_signed && !is_narrow_unsigned);
        if (!shows_integer)
          value = build_(is_signed ? Op::signed_to_float : Op::unsigned_to_float, value);
      }
      operands.push_back(value);
    }
    made.pieces.back().conversion = conversion;
    made.pieces.back().count = static_cast<std::uint32_t>(argument.scalars.size());
    made.pieces.emplace_back();
  }
  if (!format.ends_with('\n')) made.pieces.back().text += '\n';
  auto& prints = build_.graph.declarations.prints;
  const auto [known, is_new] = prints_.emplace(instruction.result, prints.size());
  if (is_new) prints.push_back(std::move(made));
  build_.emit(Op::print, operands, Immediate(known->second));
}

}  // namespace wavegrid::engine
