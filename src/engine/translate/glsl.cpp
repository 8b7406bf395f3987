// GLSL.std.450. Its operands start at the instruction's third.
#include <algorithm>
#include <numbers>

#include <spirv/unified1/GLSL.std.450.h>

#include "engine/translate/translator.hpp"
#include "support/fail.hpp"

namespace wavegrid::engine {
namespace {

using std::size_t;
using std::uint32_t;

/// Of a square matrix without one column and one row.
Reals minor_of(const Reals& matrix, size_t size, size_t column, size_t row) {
  Reals rest;
  for (size_t i = 0; i < size * size; ++i) {
    if (i / size != column && i % size != row) rest.push_back(matrix.at(i));
  }
  return rest;
}

Real determinant(const Reals& matrix, size_t size);

Real cofactor(const Reals& matrix, size_t size, size_t column, size_t row) {
  const Real minor = determinant(minor_of(matrix, size, column, row), size - 1);
  return (column + row) % 2 == 0 ? minor : -minor;
}

Real determinant(const Reals& matrix, size_t size) {
  if (size <= 1) return matrix.at(0);
  Reals cofactors;
  for (size_t row = 0; row < size; ++row) cofactors.push_back(cofactor(matrix, size, 0, row));
  return dot(cofactors, matrix);
}

Real length_of(const Reals& vector) {
  return vector.size() == 1 ? vector[0].magnitude() : dot(vector, vector).apply(Op::sqrt);
}

}  // namespace

Translator::Outcome Translator::glsl_geometry(const Instruction& instruction) {
  const auto in = [&](size_t at) { return reals(instruction, 2 + at); };
  Reals a = in(0);
  const auto all = [&](const std::function<Real(size_t)>& component) {
    return each_real(instruction, component);
  };
  const size_t size = type_of(instruction, 2).length;
  switch (instruction.word(1)) {
    case GLSLstd450Distance: {
      const Reals b = in(1);
      for (size_t i = 0; i < a.size(); ++i) a[i] = a[i] - b.at(i);
      [[fallthrough]];
    }
    case GLSLstd450Length: return all([&](size_t) { return length_of(a); });
    case GLSLstd450Normalize: {
      const Real length = length_of(a);
      return all([&](size_t i) { return a.at(i) / length; });
    }
    case GLSLstd450Cross: {
      const Reals b = in(1);
      return all([&](size_t i) {
        return a.at((i + 1) % 3) * b.at((i + 2) % 3) - b.at((i + 1) % 3) * a.at((i + 2) % 3);
      });
    }
    case GLSLstd450FaceForward: {
      const Real facing = dot(in(2), in(1));
      return all([&](size_t i) { return a.at(i).where(facing < facing(0), -a.at(i)); });
    }
    case GLSLstd450Reflect: {
      const Reals normal = in(1);
      const Real cosine = dot(normal, a);
      return all([&](size_t i) { return a.at(i) - cosine(2) * cosine * normal.at(i); });
    }
    case GLSLstd450Refract: {
      const Reals normal = in(1);
      const Real cosine = dot(normal, a);
      Real ratio = in(2).at(0);
      if (build_.kind(ratio.value()) != build_.kind(cosine.value())) {
        ratio = ratio.apply(result_type(instruction).bits == 64 ? Op::float_to_double
                                                                : Op::double_to_float);
      }
      const Real k = ratio(1) - ratio * ratio * (ratio(1) - cosine * cosine);
      const Real bend = ratio * cosine + k.apply(Op::sqrt);
      return all(
          [&](size_t i) { return k(0).where(k < k(0), ratio * a.at(i) - bend * normal.at(i)); });
    }
    case GLSLstd450Determinant: return all([&](size_t) { return determinant(a, size); });
    case GLSLstd450MatrixInverse: {
      const Real whole = determinant(a, size);
      return all([&](size_t i) { return cofactor(a, size, i % size, i / size) / whole; });
    }
    default: return std::nullopt;
  }
}

Translator::Outcome Translator::glsl_packing(const Instruction& instruction) {
  Builder& build = build_;
  const Values& given = object(instruction, 2).scalars;
  const auto pack = [&](uint32_t bits, bool is_signed) {
    Values parts;
    for (const Real& x : reals(instruction, 2)) {
      const Real scaled =
          x.clamped(x(is_signed ? -1 : 0), x(1)) * x((1U << (is_signed ? bits - 1 : bits)) - 1);
      parts.push_back(
          wrapped(build, scaled.apply(Op::round_even).apply(Op::float_to_signed).value(), bits));
    }
    return regrouped(build, parts, bits, 32);
  };
  const auto unpack = [&](uint32_t bits, bool is_signed) {
    const Values parts = regrouped(build, given, 32, bits);
    return each_real(instruction, [&](size_t i) {
      const Value whole = is_signed ? sign_extended(build, parts.at(i), bits) : parts.at(i);
      const Real x(build, build(Op::signed_to_float, whole));
      const Real unit = x / x((1U << (is_signed ? bits - 1 : bits)) - 1);
      return is_signed ? unit.apply(Op::fmax, x(-1)) : unit;
    });
  };
  switch (instruction.word(1)) {
    case GLSLstd450PackSnorm4x8: return pack(8, true);
    case GLSLstd450PackUnorm4x8: return pack(8, false);
    case GLSLstd450PackSnorm2x16: return pack(16, true);
    case GLSLstd450PackUnorm2x16: return pack(16, false);
    case GLSLstd450UnpackSnorm4x8: return unpack(8, true);
    case GLSLstd450UnpackUnorm4x8: return unpack(8, false);
    case GLSLstd450UnpackSnorm2x16: return unpack(16, true);
    case GLSLstd450UnpackUnorm2x16: return unpack(16, false);
    case GLSLstd450PackHalf2x16:
      return regrouped(
          build, {build(Op::float_to_half, given.at(0)), build(Op::float_to_half, given.at(1))}, 16,
          32);
    case GLSLstd450UnpackHalf2x16: {
      const Values halves = regrouped(build, given, 32, 16);
      return each(instruction, [&](size_t i) { return build(Op::half_to_float, halves.at(i)); });
    }
    case GLSLstd450PackDouble2x32: return regrouped(build, given, 32, 64);
    case GLSLstd450UnpackDouble2x32: return regrouped(build, given, 64, 32);
    default: return std::nullopt;
  }
}

Values Translator::glsl(const Instruction& instruction) {
  Builder& build = build_;
  const uint32_t name = instruction.word(1);
  const uint32_t bits = type_of(instruction, 2).bits;
  const size_t length = type_of(instruction, 2).scalars;
  const auto in = [&](size_t at, size_t i) { return real(instruction, 2 + at, i); };
  const auto of_real = [&](const std::function<Real(Real, size_t)>& function) {
    return each_real(instruction, [&](size_t i) { return function(in(0, i), i); });
  };
  const auto unary = [&](Op op) { return of_real([&](Real x, size_t) { return x.apply(op); }); };
  const auto integer = [&](size_t at, size_t i, bool is_signed) {
    const Value value = scalar(instruction, 2 + at, i);
    return is_signed ? sign_extended(build, value, type_of(instruction, 2 + at).bits) : value;
  };
  const auto of_integer = [&](bool is_signed, const std::function<Value(Value, size_t)>& function) {
    return each(instruction, [&](size_t i) {
      return resized(build, function(integer(0, i, is_signed), i), std::max(bits, 32U),
                     result_type(instruction).bits, true);
    });
  };
  /// Applies `first` with the second operand, and then `second` with the third if there is one.
  const auto bound = [&](Op first, Op second, bool is_signed) {
    return of_integer(is_signed, [&](Value x, size_t i) {
      x = build(first, x, integer(1, i, is_signed));
      return first == second ? x : build(second, x, integer(2, i, is_signed));
    });
  };
  /// The second half goes behind the first in a struct, or through the pointer that is given.
  const auto two_results = [&](const std::function<Value(Real)>& first,
                               const std::function<Value(Real, uint32_t)>& second) {
    const bool has_pointer = instruction.operands.size() > 3;
    const Type& second_type = has_pointer ? type_of(instruction, 3).inner()
                                          : *result_type(instruction).members.at(1).type;
    Values firsts;
    Values seconds;
    for (size_t i = 0; i < length; ++i) {
      firsts.push_back(first(in(0, i)));
      seconds.push_back(second(in(0, i), second_type.bits));
    }
    if (has_pointer) store(object(instruction, 3), seconds);
    if (!has_pointer) firsts.insert(firsts.end(), seconds.begin(), seconds.end());
    return firsts;
  };

  if (name >= GLSLstd450Sin && name <= GLSLstd450Log2) {
    return of_real([&](Real x, size_t i) {
      return x.apply(static_cast<Math>(name - GLSLstd450Sin),
                     instruction.operands.size() > 3 ? in(1, i) : x);
    });
  }
  switch (name) {
    case GLSLstd450Round:
    case GLSLstd450RoundEven: return unary(Op::round_even);
    case GLSLstd450Trunc: return unary(Op::trunc);
    case GLSLstd450Floor: return unary(Op::floor);
    case GLSLstd450Ceil: return unary(Op::ceil);
    case GLSLstd450Sqrt: return unary(Op::sqrt);
    case GLSLstd450InverseSqrt:
      return of_real([](Real x, size_t) { return x(1) / x.apply(Op::sqrt); });
    case GLSLstd450FAbs: return of_real([](Real x, size_t) { return x.magnitude(); });
    case GLSLstd450FSign:
      return of_real(
          [](Real x, size_t) { return x(1).where(x(0) < x, x(-1).where(x < x(0), x(0))); });
    case GLSLstd450Fract: return of_real([](Real x, size_t) { return x - x.apply(Op::floor); });
    case GLSLstd450Radians:
      return of_real([](Real x, size_t) { return x * x(std::numbers::pi / 180); });
    case GLSLstd450Degrees:
      return of_real([](Real x, size_t) { return x * x(180 / std::numbers::pi); });
    case GLSLstd450FMin:
    case GLSLstd450NMin:
      return of_real([&](Real x, size_t i) { return x.apply(Op::fmin, in(1, i)); });
    case GLSLstd450FMax:
    case GLSLstd450NMax:
      return of_real([&](Real x, size_t i) { return x.apply(Op::fmax, in(1, i)); });
    case GLSLstd450FClamp:
    case GLSLstd450NClamp:
      return of_real([&](Real x, size_t i) { return x.clamped(in(1, i), in(2, i)); });
    case GLSLstd450FMix:
      return of_real([&](Real x, size_t i) { return x * (x(1) - in(2, i)) + in(1, i) * in(2, i); });
    case GLSLstd450Step:
      return of_real([&](Real edge, size_t i) { return edge(0).where(in(1, i) < edge, edge(1)); });
    case GLSLstd450SmoothStep:
      return of_real([&](Real edge, size_t i) {
        const Real t = ((in(2, i) - edge) / (in(1, i) - edge)).clamped(edge(0), edge(1));
        return t * t * (t(3) - t(2) * t);
      });
    case GLSLstd450Fma:
      return of_real([&](Real x, size_t i) {
        return Real(build, build(Op::fma, x.value(), in(1, i).value(), in(2, i).value()));
      });
    case GLSLstd450Ldexp:
      return of_real([&](Real x, size_t i) {
        const Value exponent =
            resized(build, scalar(instruction, 3, i), type_of(instruction, 3).bits, 32, true);
        return Real(build, build(Op::ldexp, x.value(), exponent));
      });
    case GLSLstd450Modf:
    case GLSLstd450ModfStruct:
      return two_results(
          [&](Real x) {
            // The fraction has the sign of x, also where it is zero, as it is for an infinity.
            const Real size = x.magnitude();
            const Real whole = size.apply(Op::trunc);
            const Real fraction = x(0).where(size.apply(Op::feq, whole).value(), size - whole);
            return fraction.apply(Op::bit_or, x.apply(Op::bit_xor, size)).store(bits);
          },
          [](Real x, uint32_t size) { return x.apply(Op::trunc).store(size); });
    case GLSLstd450Frexp:
    case GLSLstd450FrexpStruct:
      return two_results([&](Real x) { return x.apply(Op::mantissa).store(bits); },
                         [&](Real x, uint32_t size) {
                           return resized(build, x.apply(Op::exponent).value(), 32, size, true);
                         });
    case GLSLstd450SAbs:
      return of_integer(true, [&](Value x, size_t) {
        return build(Op::smax, x, build(Op::sub, build.like(x, 0), x));
      });
    case GLSLstd450SSign:
      return of_integer(true, [&](Value x, size_t) {
        return build(Op::smax, build(Op::smin, x, 1), ~std::uint64_t{0});
      });
    case GLSLstd450UMin: return bound(Op::umin, Op::umin, false);
    case GLSLstd450UMax: return bound(Op::umax, Op::umax, false);
    case GLSLstd450UClamp: return bound(Op::umax, Op::umin, false);
    case GLSLstd450SMin: return bound(Op::smin, Op::smin, true);
    case GLSLstd450SMax: return bound(Op::smax, Op::smax, true);
    case GLSLstd450SClamp: return bound(Op::smax, Op::smin, true);
    case GLSLstd450FindILsb:
      return of_integer(false, [&](Value x, size_t) { return lowest_bit(build, x); });
    case GLSLstd450FindUMsb:
      return of_integer(false, [&](Value x, size_t) { return highest_bit(build, x); });
    case GLSLstd450FindSMsb:
      return of_integer(true, [&](Value x, size_t) {
        return highest_bit(build,
                           build(Op::bit_xor, x, build(Op::sar, x, std::max(bits, 32U) - 1)));
      });
    default: break;
  }
  if (Outcome packed = glsl_packing(instruction)) return std::move(*packed);
  if (Outcome geometric = glsl_geometry(instruction)) return std::move(*geometric);
  refuse(text("instruction {} of GLSL.std.450", name));
}

}  // namespace wavegrid::engine
