// GLSL.std.450 and printf. Their operands start at the instruction's third.
#include <algorithm>
#include <array>
#include <utility>

#include <spirv/unified1/GLSL.std.450.h>

#include "port/cuda/writer.hpp"
#include "spirv/print_format.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::port::cuda {

using enum spv::Op;
using std::size_t;

namespace {

std::string pattern_for(std::uint32_t name) {
  constexpr std::array functions{"sin",  "cos",  "tan",   "asin",  "acos",  "atan",  "sinh",
                                 "cosh", "tanh", "asinh", "acosh", "atanh", "atan2", "pow",
                                 "exp",  "log",  "exp2",  "log2",  "sqrt",  "rsqrt"};
  if (const size_t at = name - GLSLstd450Sin; at < functions.size()) {
    const bool takes_two = name == GLSLstd450Atan2 || name == GLSLstd450Pow;
    return text("{}({})", functions.at(at), takes_two ? "{0}, {1}" : "{0}");
  }
  switch (name) {
    case GLSLstd450Round:
    case GLSLstd450RoundEven: return "rint({0})";
    case GLSLstd450Trunc: return "trunc({0})";
    case GLSLstd450Floor: return "floor({0})";
    case GLSLstd450Ceil: return "ceil({0})";
    case GLSLstd450Fract: return "{0} - floor({0})";
    case GLSLstd450FAbs: return "fabs({0})";
    case GLSLstd450FSign: return "float(({0} > 0) - ({0} < 0))";
    case GLSLstd450Radians: return "{0} * 0.017453292f";
    case GLSLstd450Degrees: return "{0} * 57.29578f";
    case GLSLstd450FMin:
    case GLSLstd450NMin: return "fmin({0}, {1})";
    case GLSLstd450FMax:
    case GLSLstd450NMax: return "fmax({0}, {1})";
    case GLSLstd450FClamp:
    case GLSLstd450NClamp: return "fmin(fmax({0}, {1}), {2})";
    case GLSLstd450FMix: return "{0} * (1 - {2}) + {1} * {2}";
    case GLSLstd450Step: return "{1} < {0} ? 0.0f : 1.0f";
    case GLSLstd450SmoothStep: return "wg::smooth_step({0}, {1}, {2})";
    case GLSLstd450Fma: return "fma({0}, {1}, {2})";
    case GLSLstd450Ldexp: return "ldexp({0}, int(wg::sign({1})))";
    case GLSLstd450SAbs: return "wg::sign({0}) < 0 ? 0 - {0} : {0}";
    case GLSLstd450SSign: return "(wg::sign({0}) > 0) - (wg::sign({0}) < 0)";
    case GLSLstd450UMin: return "wg::Min::of({0}, {1})";
    case GLSLstd450UMax: return "wg::Max::of({0}, {1})";
    case GLSLstd450UClamp: return "wg::Min::of(wg::Max::of({0}, {1}), {2})";
    case GLSLstd450SMin: return "wg::Min::of(wg::sign({0}), wg::sign({1}))";
    case GLSLstd450SMax: return "wg::Max::of(wg::sign({0}), wg::sign({1}))";
    case GLSLstd450SClamp:
      return "wg::Min::of(wg::Max::of(wg::sign({0}), wg::sign({1})), wg::sign({2}))";
    case GLSLstd450FindILsb: return "wg::lowest({0})";
    case GLSLstd450FindUMsb: return "wg::highest({0})";
    case GLSLstd450FindSMsb: return "wg::highest_signed({0})";
    default: return {};
  }
}

/// Of a square matrix without one column and one row.
std::vector<std::string> minor_of(const std::vector<std::string>& matrix, size_t size,
                                  size_t column, size_t row) {
  std::vector<std::string> rest;
  for (size_t i = 0; i < size * size; ++i) {
    if (i / size != column && i % size != row) rest.push_back(matrix.at(i));
  }
  return rest;
}

/// As it stands in a C++ string that printf reads.
std::string escaped(std::string_view plain) {
  std::string result;
  for (const char c : plain) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_safe = byte >= ' ' && byte < 127 && c != '"' && c != '\\' && c != '?';
    result += c == '%'    ? "%%"
              : c == '\n' ? "\\n"
              : is_safe   ? std::string(1, c)
                          : text("\\{:03o}", byte);
  }
  return result;
}

}  // namespace

std::string Writer::determinant(const Values& matrix, size_t size, Scalar type) {
  if (size <= 1) return matrix.at(0);
  Values cofactors;
  for (size_t row = 0; row < size; ++row) {
    cofactors.push_back((row % 2 == 0 ? "" : "-") +
                        determinant(minor_of(matrix, size, 0, row), size - 1, type));
  }
  return dot(cofactors, matrix, type, false);
}

Writer::Outcome Writer::glsl_geometry(const Instruction& instruction) {
  const auto in = [&](size_t at) { return numbers(instruction.id(2 + at)); };
  const Scalar type = scalar_of(instruction.id(2));
  const char* const real = type.bits == 64 ? "double" : "float";
  const auto inner = [&](const Values& a, const Values& b) { return dot(a, b, type, false); };
  const auto length_of = [&](const Values& vector) {
    return let(real, vector.size() == 1 ? text("fabs({})", vector[0])
                                        : text("sqrt({})", inner(vector, vector)));
  };
  const size_t size = types_.length(index_[instruction.id(2)].type);
  Values a = in(0);
  switch (instruction.word(1)) {
    case GLSLstd450Distance:
      for (size_t i = 0; i < a.size(); ++i) a[i] = let(real, a[i] + " - " + in(1).at(i));
      [[fallthrough]];
    case GLSLstd450Length: return each(instruction, [&](size_t) { return length_of(a); });
    case GLSLstd450Normalize: return by_pattern(instruction, 2, "{0} / " + length_of(a));
    case GLSLstd450Cross:
      return each(instruction, [&, b = in(1)](size_t i) {
        return text("{} * {} - {} * {}", a.at((i + 1) % 3), b.at((i + 2) % 3), b.at((i + 1) % 3),
                    a.at((i + 2) % 3));
      });
    case GLSLstd450FaceForward:
      return by_pattern(instruction, 2, inner(in(2), in(1)) + " < 0 ? {0} : -{0}");
    case GLSLstd450Reflect:
      return by_pattern(instruction, 2, "{0} - 2 * " + inner(in(1), a) + " * {1}");
    case GLSLstd450Refract: {
      const std::string cosine = inner(in(1), a);
      const std::string ratio = let(real, in(2).at(0));
      const std::string k = let(real, text("1 - {0} * {0} * (1 - {1} * {1})", ratio, cosine));
      return by_pattern(
          instruction, 2,
          text("{0} < 0 ? 0 : {1} * {{0}} - ({1} * {2} + sqrt({0})) * {{1}}", k, ratio, cosine));
    }
    case GLSLstd450Determinant:
      return each(instruction, [&](size_t) { return determinant(a, size, type); });
    case GLSLstd450MatrixInverse:
      return each(instruction, [&, whole = determinant(a, size, type)](size_t i) {
        return text("{}{} / {}", (i % size + i / size) % 2 == 0 ? "" : "-",
                    determinant(minor_of(a, size, i % size, i / size), size - 1, type), whole);
      });
    default: return std::nullopt;
  }
}

Writer::Outcome Writer::glsl(const Instruction& instruction) {
  const std::uint32_t name = instruction.word(1);
  if (const std::string pattern = pattern_for(name); !pattern.empty())
    return by_pattern(instruction, 2, pattern);
  const Values given = numbers(instruction.id(2));
  const auto pack = [&](std::string_view function, std::uint32_t bits) {
    Values parts;
    for (const std::string& part : given)
      parts.push_back(text("wg::u64({}({})) << {}", function, part, bits * parts.size()));
    return join(parts, " | ");
  };
  const auto packed = [&](std::string_view function, std::uint32_t bits) {
    return each(instruction, [&](size_t) { return pack(function, bits); });
  };
  const auto unpacked = [&](std::string_view function, std::uint32_t bits) {
    return each(instruction,
                [&](size_t i) { return text("{}({} >> {})", function, given.at(0), bits * i); });
  };
  /// The second half goes behind the first in a struct, or through the pointer that is given.
  const auto two_results = [&](const char* first, const char* second) {
    const auto half = [&](const char* function, size_t i) {
      return text("{}({})", function, given.at(i));
    };
    if (instruction.operands.size() > 3) {
      const Id type = index_.pointee(instruction.id(3)).result;
      Values seconds;
      for (size_t i = 0; i < given.size(); ++i)
        seconds.push_back(let(types_.scalar(type).name(), half(second, i)));
      store(with_access(pointer(instruction.id(3)), instruction, 4), type, seconds);
    }
    return each(instruction, [&](size_t i) {
      return half(i < given.size() ? first : second, i % given.size());
    });
  };
  switch (name) {
    case GLSLstd450Modf:
    case GLSLstd450ModfStruct: return two_results("wg::fraction", "trunc");
    case GLSLstd450Frexp:
    case GLSLstd450FrexpStruct: return two_results("wg::mantissa", "wg::exponent");
    case GLSLstd450PackSnorm4x8: return packed("wg::to_snorm<wg::u8>", 8);
    case GLSLstd450PackUnorm4x8: return packed("wg::to_unorm<wg::u8>", 8);
    case GLSLstd450PackSnorm2x16: return packed("wg::to_snorm<wg::u16>", 16);
    case GLSLstd450PackUnorm2x16: return packed("wg::to_unorm<wg::u16>", 16);
    case GLSLstd450PackHalf2x16: return packed("wg::to_half_bits", 16);
    case GLSLstd450PackDouble2x32:
      return each(instruction, [&](size_t) { return text("wg::as<double>({})", pack("", 32)); });
    case GLSLstd450UnpackSnorm4x8: return unpacked("wg::from_snorm<wg::u8>", 8);
    case GLSLstd450UnpackUnorm4x8: return unpacked("wg::from_unorm<wg::u8>", 8);
    case GLSLstd450UnpackSnorm2x16: return unpacked("wg::from_snorm<wg::u16>", 16);
    case GLSLstd450UnpackUnorm2x16: return unpacked("wg::from_unorm<wg::u16>", 16);
    case GLSLstd450UnpackHalf2x16: return unpacked("wg::from_half_bits", 16);
    case GLSLstd450UnpackDouble2x32:
      return each(instruction,
                  [&](size_t i) { return text("wg::bits({}) >> {}", given.at(0), 32 * i); });
    default: return glsl_geometry(instruction);
  }
}

void Writer::print(const Instruction& instruction) {
  constexpr size_t most_arguments = 32;  // that CUDA's printf takes
  std::string format;
  std::string arguments;
  size_t count = 0;
  const auto flush = [&] {
    line(text("printf(\"{}\"{});", std::exchange(format, {}), std::exchange(arguments, {})));
  };
  size_t next = 3;
  const auto given =
      std::ranges::find(index_.module().debug, instruction.id(2), &Instruction::result);
  if (given == index_.module().debug.end()) fail("invalid SPIR-V: a printf's format is no string");
  for (const spirv::PrintPiece& piece :
       spirv::print_pieces(given->string(0), instruction.operands.size() - 3)) {
    format += escaped(piece.text);
    if (piece.conversion.empty()) continue;
    const Id argument = instruction.id(next++);
    const Instruction* declared = &index_[index_[argument].type];
    while (declared->op == OpTypeVector || declared->op == OpTypeMatrix)
      declared = &index_[declared->id(0)];
    const bool has_sign = declared->op == OpTypeInt && declared->word(1) != 0;
    const Scalar type = scalar_of(argument);
    for (size_t i = 0; i < values(argument).size(); ++i) {
      if (++count % most_arguments == 0) flush();
      format += (i == 0 ? "" : ", ") + piece.conversion;
      const std::string bits = text("wg::bits({})", scalar(argument, i));
      const std::string whole =
          piece.is_signed(type.bits, has_sign) ? text("wg::sign({})", bits) : bits;
      arguments += piece.shows_integer()
                       ? text(", wg::u64({})", whole)
                       : text(", double({})", type.is_real() ? number(argument, i) : whole);
    }
  }
  flush();
}

Writer::Outcome Writer::extended(const Instruction& instruction) {
  if (instruction.op != OpExtInst) return std::nullopt;
  const std::string set = index_[instruction.id(0)].string(0);
  if (set == "NonSemantic.DebugPrintf") print(instruction);
  if (set.starts_with("NonSemantic.")) return Values{};
  if (Outcome result = set == "GLSL.std.450" ? glsl(instruction) : std::nullopt) return result;
  fail("it uses instruction {} of {}, which wavegrid cannot write as CUDA", instruction.word(1),
       quote(set));
}

}  // namespace wavegrid::port::cuda
