#include "engine/translate/translator.hpp"
#include "spirv/print_format.hpp"
#include "support/fail.hpp"

namespace wavegrid::engine {

void Translator::print(const Instruction& instruction) {
  if (!strings_[instruction.id(2)]) fail("invalid SPIR-V: a printf's format is no string");
  const std::string& format = *strings_[instruction.id(2)];
  charge(format.size());
  Print made;
  Values operands;
  std::size_t next = 3;
  for (const spirv::PrintPiece& piece :
       spirv::print_pieces(format, instruction.operands.size() - next)) {
    made.pieces.emplace_back().text = piece.text;
    if (piece.conversion.empty()) continue;
    const Object& argument = object(instruction, next++);
    const Type& type = *argument.type;
    for (const Value scalar : argument.scalars) {
      Value value = build_.as_number(scalar);
      if (type.is_float && !piece.shows_integer()) {
        value = Real::load(build_, value, type.bits).value();
        if (type.bits < 64) value = build_(Op::float_to_double, value);
      } else {
        const bool is_signed = piece.is_signed(type.bits, type.is_signed);
        value = resized(build_, value, type.bits, 64, is_signed);
        if (!piece.shows_integer())
          value = build_(is_signed ? Op::signed_to_float : Op::unsigned_to_float, value);
      }
      operands.push_back(value);
    }
    made.pieces.back().conversion = piece.conversion;
    made.pieces.back().count = static_cast<std::uint32_t>(argument.scalars.size());
  }
  auto& prints = build_.graph.declarations.prints;
  const auto [known, is_new] = prints_.emplace(instruction.result, prints.size());
  if (is_new) prints.push_back(std::move(made));
  build_.emit(Op::print, operands, Immediate(known->second));
}

}  // namespace wavegrid::engine
