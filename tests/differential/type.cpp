#include "differential/type.hpp"

#include "support/fail.hpp"

namespace wavegrid::differential {

std::string Type::name() const {
  const char* scalar = is_float() ? "float" : is_signed() ? "int" : "uint";
  return components == 1 ? text("{}{}_t", scalar, bits)
                         : text("{}{}vec{}", scalar[0], bits, components);
}

std::string Type::operator()(const std::string& arguments) const {
  return text("{}({})", name(), arguments);
}

std::string convert(const std::string& value, Type from, Type to) {
  if (from == to) return value;
  const Type whole{Type::Kind::signed_int, from.bits, to.components};
  // A negative float has no unsigned value, and a large integer no exact float.
  if (from.is_float() && to.kind == Type::Kind::unsigned_int) return to(whole(value));
  if (from.is_float() || !to.is_float()) return to(value);
  if (from.is_signed()) return to(text("{} >> {}", value, from.bits - 6));
  return to(text("{} & {}", value, from("31")));
}

std::string wrap(const std::string& value, Type type) {
  return text("wrap({})", type(value));
}

std::string digest(const std::string& value, Type type) {
  const Type words = word.with(type.components);
  const Type wide{Type::Kind::unsigned_int, 64, type.components};
  if (type.bits == 64 && !type.is_float()) return text("fold(halves({}))", wide(value));
  return text("fold({})", convert(value, type, words));
}

}  // namespace wavegrid::differential
