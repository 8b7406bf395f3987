#include "differential/expressions.hpp"

#include "differential/generator.hpp"
#include "driver_faults.hpp"
#include "support/fail.hpp"

namespace wavegrid::differential {
namespace {

using enum Type::Kind;

std::vector<Type> scalars_of(const DeviceInfo& device) {
  std::vector<Type> scalars{word, {signed_int, 32}, {floating, 32}};
  for (const std::uint32_t bits : {8U, 16U, 64U}) {
    // Its own optimiser joins words, out of such things as a mask on a 64-bit integer.
    if (bits == 64 && test::crashes_on_joined_words(device)) continue;
    if (device.has(text("shaderInt{}", bits)))
      scalars.insert(scalars.end(), {{unsigned_int, bits}, {signed_int, bits}});
    // Floats become unsigned by way of the signed integer of their own size.
    if (device.has(text("shaderInt{}", bits)) && device.has(text("shaderFloat{}", bits)))
      scalars.push_back({floating, bits});
  }
  return scalars;
}

}  // namespace

std::string helper_functions(const DeviceInfo& device) {
  std::string code = R"(
uint scramble(uint x) { x *= 0x9e3779b1u; return x ^ x >> 15; }
uint fold(uint x) { return x; }
uint fold(uvec2 x) { return x.x + 31u * x.y; }
uint fold(uvec3 x) { return x.x + 31u * fold(x.yz); }
uint fold(uvec4 x) { return x.x + 31u * fold(x.yzw); }
)";
  for (const Type scalar : scalars_of(device)) {
    for (std::uint32_t count = 1; count <= 4; ++count) {
      const std::string type = scalar.with(count).name();
      if (scalar.is_float()) {
        code += text("{0} wrap({0} x) {{ return x - {0}(32) * trunc(x * {0}(0.03125)); }}\n", type);
      } else if (scalar == Type{unsigned_int, 64}) {
        code += text("{0} halves({1} x) {{ return {0}(x) + 7u * {0}(x >> 32); }}\n",
                     word.with(count).name(), type);
      }
    }
  }
  return code;
}

Expressions::Expressions(Dice& dice, const DeviceInfo& device)
    : dice_(dice), device_(device), scalars_(scalars_of(device)) {}

Type Expressions::any_type() {
  const Type scalar = dice_.one_in(3) ? word : dice_.pick(scalars_);
  return scalar.with(dice_.one_in(4) ? 2 + dice_.below(3) : 1);
}

std::string Expressions::fill(std::string_view pattern, Type type, int depth) {
  std::string code;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] != '$') {
      code += pattern[i];
      continue;
    }
    switch (pattern[++i]) {
      case 'T': code += type.name(); break;
      case 'v': code += value(type, depth); break;
      case 'k': code += literal(type); break;
      case 'u': code += value(word, depth); break;
      case 'c': code += condition(depth); break;
      case 'n': code += std::to_string(dice_.below(4)); break;
      default: fail_internal("no placeholder ${}", pattern[i]);
    }
  }
  return code;
}

std::string Expressions::literal(Type type) {
  std::string parts;
  for (std::uint32_t i = 0; i < type.components; ++i) {
    if (i != 0) parts += ", ";
    if (type.is_float()) {
      parts += std::to_string(static_cast<int>(dice_.below(65)) - 32);
      continue;
    }
    const std::uint64_t sign = std::uint64_t{1} << (type.bits - 1);
    const std::uint64_t high = dice_.bits();
    const std::uint64_t any = high << 32 | dice_.bits();
    const auto bits = dice_.pick({any, any, any, 1 + any % 9, sign, sign - 1, ~(any % 3)});
    parts += text("{:#x}u{}", bits & (2 * sign - 1), type.bits == 64 ? "l" : "");
  }
  return type(parts);
}

std::string Expressions::uniform() {
  return fill(dice_.pick({"(salt >> $n)", "(group + $nu)", "scramble(group + salt)",
                          "src[group + $nu]", "(gl_WorkGroupID.x + gl_NumWorkGroups.y)"}),
              word, 0);
}

std::string Expressions::index(std::uint32_t limit) {
  switch (dice_.below(8)) {
    case 0: return text("{}u", dice_.below(limit));
    case 1: return text("({} % {}u)", uniform(), limit);
    case 2:
    case 3: return text("({} % {}u)", leaf(word), limit);
    case 4: return text("(trail % {}u)", limit);
    default: return text("((noise >> {}) % {}u)", dice_.below(24), limit);
  }
}

std::string Expressions::place(const Variable& variable) {
  std::string path = variable.path;
  // An index may itself read an array, but not for ever.
  const std::vector<Variable> all = scope.variables;
  std::erase_if(scope.variables, [&](const Variable& other) { return other.path == path; });
  for (auto at = path.rfind('#'); at != std::string::npos; at = path.rfind('#'))
    path.replace(at, 2, index(static_cast<std::uint32_t>(path[at + 1] - '0')));
  scope.variables = all;
  return path;
}

std::string Expressions::reshape(const std::string& value, Type from, Type to) {
  if (from.components == 1) {
    std::string scalar = convert(value, from, to.with(1));
    if (to.components == 1) return scalar;
    return to(dice_.one_in(3) ? scalar : scalar + ", " + leaf(to.with(to.components - 1)));
  }
  if (to.components == 1 && dice_.one_in(3))
    return convert(text("{}[{}]", value, index(from.components)), from.with(1), to);
  std::string swizzled = value + ".";
  for (std::uint32_t i = 0; i < to.components; ++i)
    swizzled += "xyzw"[dice_.below(from.components)];
  return convert(swizzled, from.with(to.components), to);
}

std::string Expressions::leaf(Type type) {
  const std::uint32_t choice = dice_.below(16);
  if (choice == 0) return literal(type);
  if (choice == 1) return reshape(uniform(), word, type);
  if (choice == 2 && scope.tile) {
    const char* read = dice_.pick({"tile[t]", "tile[threads - 1u - t]", "tile[$u % threads]",
                                   "tile[(t + $nu) % threads]", "tile[salt % threads]"});
    return reshape(fill(read, word, 0), word, type);
  }
  if (choice <= 6 || scope.variables.empty()) {
    const std::string gather = text("src[$u % {}u]", source_words);
    const auto* read = dice_.pick({"t", "id", "noise", "noise", "scramble(src[id + $nu])",
                                   "fold(gl_LocalInvocationID)", gather.c_str()});
    return reshape(fill(read, word, 0), word, type);
  }
  // A second draw makes it likelier that no conversion is needed.
  Variable variable = dice_.pick(scope.variables);
  if (variable.type != type) variable = dice_.pick(scope.variables);
  return reshape(place(variable), variable.type, type);
}

std::string Expressions::value(Type type, int depth) {
  if (depth <= 0 || dice_.one_in(6)) return leaf(type);
  --depth;
  switch (dice_.below(12)) {
    case 0: return fill("($c ? $v : $v)", type, depth);
    case 1:
      return fill(type.components == 1 ? "mix($v, $v, $c)" : "mix($v, $v, lessThan($v, $v))", type,
                  depth);
    case 2: {
      const Type other = any_type();
      return reshape(value(other, depth + 1), other, type);
    }
    case 3:
    case 4:
    case 5:
      if (scope.waves) return wave_value(type, depth);
      [[fallthrough]];
    default: return type.is_float() ? real(type, depth) : integer(type, depth);
  }
}

std::string Expressions::integer(Type type, int depth) {
  if (type == word && dice_.one_in(5)) return bit_function(depth);
  const std::string shift = text("($v {} ($v & $T({})))", dice_.pick({"<<", ">>"}), type.bits - 1);
  // Vulkan leaves the remainder of negative numbers undefined.
  const char* remainder =
      type.is_signed() ? "(($v & $T(127)) % (($v & $T(31)) + $T(1)))" : "($v % ($v | $T(1)))";
  const char* quotient =
      type.is_signed() ? "($v / ($T(-2) - ($v & $T(15))))" : "($v / max($v >> 4, $T(1)))";
  return fill(dice_.pick({"($v + $v)", "($v + $v)", "($v - $v)", "($v * $v)", "($v * $k + $v)",
                          "($v ^ $v)", "($v & $v)", "($v | $v)", "(~$v)", "(-$v)", "min($v, $v)",
                          "max($v, $v)", "clamp($v, $T($n), $T(100))", "($v / $T(1$n))",
                          type.is_signed() ? "abs($v | $T(1))" : "($v >> $n)", shift.c_str(),
                          shift.c_str(), remainder, quotient}),
              type, depth);
}

std::string Expressions::bit_function(int depth) {
  return fill(dice_.pick({"uint(bitCount($v))", "uint(findLSB($v))", "uint(findMSB($v))",
                          "uint(findMSB(int($v)))", "bitfieldReverse($v)",
                          "bitfieldExtract($v, int($v & 15u), int($v % 17u))",
                          "uint(bitfieldExtract(int($v), int($v & 15u), 1$n))",
                          "bitfieldInsert($v, $v, int($v & 15u), 1$n)", "uint($c)"}),
              word, depth);
}

std::string Expressions::real(Type type, int depth) {
  if (dice_.one_in(2)) {
    const char* dot = type.components == 1 ? "$v * $v" : "dot($v, $T($n))";
    return wrap(fill(dice_.pick({"$v + $v", "$v - $v", "$v * $v + $v", "fma($v, $v, $v)", dot}),
                     type, depth),
                type);
  }
  const char* round = test::misrounds_ties(device_, type.bits)
                          ? "roundEven($v * $T(0.5) + $T(0.25))"
                          : "roundEven($v * $T(0.5))";
  return fill(
      dice_.pick({"(-$v)", "abs($v)", "sign($v)", "min($v, $v)", "max($v, $v)",
                  "clamp($v, $T(-1$n), $T(2$n))", "floor($v * $T(0.25))", "ceil($v * $T(0.75))",
                  round, "(fract($v * $T(0.125)) * $T(8))", "step($v, $v)"}),
      type, depth);
}

std::string Expressions::condition(int depth) {
  const std::uint32_t choice = dice_.below(12);
  if (choice == 0) return text("(({} & 1u) == 0u)", uniform());
  if (choice == 1) return fill(dice_.pick({"(t % 3u != 0u)", "(t < 1$nu)", "(t > $nu)"}), word, 0);
  if (choice <= 3 && depth > 0)
    return fill(dice_.pick({"($c && $c)", "($c || $c)", "($c ^^ $c)", "(!$c)"}), word, depth - 1);
  if ((choice == 4 || choice == 5) && scope.waves && depth > 0) return wave_condition(depth - 1);
  // Comparisons of unrelated values tend to go the same way in all lanes, and these do not.
  if (choice <= 8)
    return fill(dice_.pick({"((($v ^ noise >> 1$n) & 1u) == 0u)", "(($v + noise) % 3u != 0u)"}),
                word, depth - 1);
  const Type type = any_type();
  return fill(type.components == 1
                  ? dice_.pick({"($v < $v)", "($v <= $v)", "($v > $v)", "($v >= $v)", "($v != $v)"})
                  : dice_.pick({"any(lessThan($v, $v))", "all(greaterThanEqual($v, $v))",
                                "any(equal($v, $v))", "($v != $v)"}),
              type, depth - 1);
}

}  // namespace wavegrid::differential
