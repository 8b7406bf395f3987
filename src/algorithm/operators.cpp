#include "algorithm/operators.hpp"

#include <algorithm>
#include <array>

#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid {
namespace algorithm {
namespace {

constexpr std::size_t max_custom_bytes = 32;

void check_custom_type(const ElementType& type, const std::string& header) {
  if (type.size % 4 != 0 || type.size > max_custom_bytes) {
    fail(
        "for Slang of your own, an element must be a multiple of 4 bytes and at most {}, and these "
        "have {}",
        max_custom_bytes, type.size);
  }
  if (!type.scalar && header.empty()) {
    fail("these elements are no numbers, so the header must define their type `T`");
  }
}

/// Compile errors point into each piece by its name.
std::string piece(const char* name, const std::string& code) {
  return text("\n#line 1 \"{}\"\n{}\n#line 1 \"wavegrid\"\n", name, code);
}

/// The rest of a function. With the semicolon on its line, an unfinished expression is blamed
/// there.
std::string returning(const char* name, const std::string& expression) {
  const bool may_end_in_comment = expression.find("//") != std::string::npos;
  return "return" + piece(name, expression + (may_end_in_comment ? "\n;" : ";")) + "}\n";
}

std::string preamble(const ElementType& type, const std::string& header) {
  std::string code;
  if (type.scalar) {
    const std::string_view name = name_of(*type.scalar);
    code = text("typealias T = {};", type.scalar == ScalarType::float32   ? "float"
                                     : type.scalar == ScalarType::float64 ? "double"
                                                                          : text("{}_t", name));
  }
  return code + piece("header", header) +
         text(
             "void check_size() {{ static_assert(sizeof(T) == {0}, \"T must have the {0} bytes of "
             "an element\"); }}\n",
             type.size);
}

Define words_of(const ElementType& type) {
  return {"WORDS", std::to_string(type.size / 4)};
}

bool adds_doubles(const Operator& op, const ElementType& type) {
  return !op.custom && op.op == Op::sum && type.scalar == ScalarType::float64;
}

}  // namespace

bool gives_position(const Operator& op) {
  return !op.custom && (op.op == Op::argmin || op.op == Op::argmax);
}

void check_operator(const Operator& op, const Role& values, bool may_give_position) {
  const ElementType& type = values.buffer.element_type();
  if (op.custom) return check_custom_type(type, op.custom->header);
  checked_number(values);
  if (gives_position(op) && !may_give_position) {
    fail(
        "argmin and argmax give a position, which only `reduce_into`, `argmin` and `argmax` "
        "return");
  }
  if (adds_doubles(op, type) && !values.buffer.device().info().has("shaderFloat64")) {
    fail("{} cannot add float64, since it lacks shaderFloat64", values.buffer.device().info().name);
  }
}

Launch launch_with(const Operator& op, const AnyBuffer& values, const char* source,
                   const Tuning& tuning) {
  const ElementType& type = values.element_type();
  Program program{source, {words_of(type)}};
  if (op.custom) {
    program.user_code = preamble(type, op.custom->header) + "T identity() { check_size(); " +
                        returning("identity", op.custom->identity) + "T combine(T a, T b) { " +
                        returning("combine", op.custom->combine);
  }
  if (gives_position(op)) program.defines.push_back({"POSITIONS", ""});
  if (adds_doubles(op, type)) program.defines.push_back({"DOUBLES", ""});
  Launch launch(values.device(), std::move(program), tuning);
  if (op.custom) return launch;
  launch.set("adds", op.op == Op::sum);
  launch.set("seeks_greatest", op.op == Op::max || op.op == Op::argmax);
  launch.set("signed_values", type.scalar && is_signed_integer(*type.scalar));
  launch.set("float_values", type.scalar && is_float(*type.scalar));
  return launch;
}

bool may_round(const Operator& op, const ElementType& type) {
  return op.custom || (op.op == Op::sum && type.scalar && is_float(*type.scalar));
}

Program program_for(const Predicate& predicate, const ElementType& type) {
  check_custom_type(type, predicate.header);
  return {"compact",
          {words_of(type)},
          preamble(type, predicate.header) + "bool keep(T x, uint i) { check_size(); " +
              returning("predicate", predicate.expression)};
}

}  // namespace algorithm

Op op_named(std::string_view name) {
  constexpr auto names = std::to_array<std::string_view>({"sum", "min", "max", "argmin", "argmax"});
  const auto* const found = std::ranges::find(names, name);
  if (found == names.end()) {
    fail("there is no operator {}; there are sum, min, max, argmin and argmax", quote(name));
  }
  return static_cast<Op>(found - names.begin());
}

}  // namespace wavegrid
