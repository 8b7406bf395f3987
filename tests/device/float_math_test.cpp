// Arithmetic and GLSL.std.450 on floats of each size, within the precision that Vulkan asks for.
#include <cmath>
#include <numbers>

#include "device/instructions.hpp"
#include "driver_faults.hpp"
#include "support/fail.hpp"

namespace wavegrid::test {
namespace {

using Vector = std::array<double, 3>;

/// The kernel's a, b and c are vectors. The host gets them as u, v and w, and works out component
/// i, for which it gets a, b and c as scalars.
struct Operands {
  double a, b, c;
  Vector u, v, w;
  std::size_t i;
};

#define HOST(expression)                                           \
  [](const Operands& operands) -> double {                         \
    [[maybe_unused]] const auto& [a, b, c, u, v, w, i] = operands; \
    return expression;                                             \
  }

/// In units in the last place of the answer, or of `at_least` where the answer is smaller. That
/// expresses absolute bounds, and the cancellation in formulas whose precision is inherited.
struct Tolerance {
  double single = 0;
  double half = 0;
  double at_least = 0;
};

struct Function {
  const char* code;
  double (*host)(const Operands&);
  double low, high;
  Tolerance tolerance = {};
};

double dot(const Vector& u, const Vector& v) {
  return u[0] * v[0] + u[1] * v[1] + u[2] * v[2];
}

double exponent_of(double x) {
  return x == 0 ? 0 : std::ilogb(x) + 1;
}

double smooth(double t) {
  t = std::clamp(t, 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

double refracted(const Vector& ray, const Vector& normal, double eta, std::size_t i) {
  const double cosine = dot(normal, ray);
  const double k = 1 - eta * eta * (1 - cosine * cosine);
  return k < 0 ? 0 : eta * ray[i] - (eta * cosine + std::sqrt(k)) * normal[i];
}

constexpr double pi = std::numbers::pi;
constexpr Tolerance rounded{1, 1};

std::vector<Function> of_every_size() {
  return {
      {"a + b", HOST(a + b), -9, 9, rounded},
      {"a - b", HOST(a - b), -9, 9, rounded},
      {"a * b", HOST(a * b), -9, 9, rounded},
      {"a * b.x", HOST(a * v[0]), -9, 9, rounded},
      {"-a / b", HOST(-a / b), 0.25, 9, {2.5, 2.5}},
      {"fma(a, b, c)", HOST(std::fma(a, b, c)), 0.25, 9, {2, 2}},
      // Quotients stay clear of whole numbers, where the remainder may jump.
      {"mod(-a - T(8), b)", HOST(-a - 8 + 3 * b), 4.5, 5, {8, 8, 16}},
      {"mod(a + T(7), -b)", HOST(a + 7 - 3 * b), 4.5, 5, {8, 8, 16}},
      {"remainder(-a - T(7), b)", HOST(-a - 7 + 2 * b), 4.5, 5, {8, 8, 16}},
      {"roundEven(a)", HOST(std::nearbyint(a)), -9, 9},
      {"abs(round(a) - a)", HOST(std::abs(std::round(a) - a)), -9, 9},
      {"trunc(a)", HOST(std::trunc(a)), -9, 9},
      {"floor(a)", HOST(std::floor(a)), -9, 9},
      {"ceil(a)", HOST(std::ceil(a)), -9, 9},
      {"fract(a)", HOST(a - std::floor(a)), -9, 9, rounded},
      {"abs(a)", HOST(std::abs(a)), -9, 9},
      {"sign(a)", HOST((a > 0) - (a < 0)), -1, 1},
      {"min(a, b)", HOST(std::min(a, b)), -9, 9},
      {"max(a, b)", HOST(std::max(a, b)), -9, 9},
      {"clamp(a, -abs(b), abs(c))", HOST(std::clamp(a, -std::abs(b), std::abs(c))), -9, 9},
      {"nmin(a, b)", HOST(std::min(a, b)), -9, 9},
      {"nmax(a, b)", HOST(std::max(a, b)), -9, 9},
      {"nclamp(a, -abs(b), abs(c))", HOST(std::clamp(a, -std::abs(b), std::abs(c))), -9, 9},
      {"step(a, b)", HOST(b < a ? 0 : 1), -1, 1},
      {"mix(a, b, c)", HOST(a * (1 - c) + b * c), -1, 1, {4, 4, 2}},
      {"smoothstep(V(-1), V(1), a)", HOST(smooth((a + 1) / 2)), -2, 2, {16, 16, 1}},
      {"sqrt(a)", HOST(std::sqrt(a)), 0.25, 99, {6.5, 6.5}},
      {"inversesqrt(a)", HOST(1 / std::sqrt(a)), 0.25, 99, {2, 2}},
      {"modf(a, whole)", HOST(a - std::trunc(a)), -9, 9},
      {"modf(a, whole), whole", HOST(std::trunc(a)), -9, 9},
      {"modf_by_pointer(a, whole)", HOST(a - std::trunc(a)), -9, 9},
      {"modf_by_pointer(a, whole), whole", HOST(std::trunc(a)), -9, 9},
      {"frexp(a, power)", HOST(a / std::exp2(exponent_of(a))), -9, 9},
      {"frexp(a, power), V(power)", HOST(exponent_of(a)), -9, 9},
      {"frexp_by_pointer(a, power)", HOST(a / std::exp2(exponent_of(a))), -9, 9},
      {"frexp_by_pointer(a, power), V(power)", HOST(exponent_of(a)), -9, 9},
      {"ldexp(a, ivec3(b) - 4)", HOST(std::ldexp(a, static_cast<int>(b) - 4)), 1, 9},
      {"V(dot(a, b))", HOST(dot(u, v)), -2, 2, {4, 4, 8}},
      {"V(length(a))", HOST(std::sqrt(dot(u, u))), 0.25, 9, {10, 10}},
      {"V(length(-a.x))", HOST(u[0]), 0.25, 9, {10, 10}},
      {"V(distance(a, -b))",
       HOST(std::sqrt(dot(u, u) + 2 * dot(u, v) + dot(v, v))),
       1,
       9,
       {12, 12}},
      {"normalize(a)", HOST(a / std::sqrt(dot(u, u))), 0.25, 9, {14, 14}},
      {"cross(a, b)",
       HOST(u[(i + 1) % 3] * v[(i + 2) % 3] - v[(i + 1) % 3] * u[(i + 2) % 3]),
       -2,
       2,
       {3, 3, 4}},
      {"faceforward(a, b, V(0, 1, 0))", HOST(v[1] < 0 ? a : -a), -2, 2},
      {"reflect(a, b)", HOST(a - 2 * dot(v, u) * b), -1, 1, {8, 8, 4}},
      {"refract(a, b, T(0.5))", HOST(refracted(u, v, 0.5, i)), -1, 1, {16, 16, 2}},
      {"refract(a, b, T(3))", HOST(refracted(u, v, 3, i)), -0.5, 0.5},
  };
}

std::vector<Function> up_to_32_bits() {
  return {
      {"radians(a)", HOST(a * pi / 180), 1, 360, {3, 3}},
      {"degrees(a)", HOST(a * 180 / pi), -7, 7, {3, 3}},
      {"sin(a)", HOST(std::sin(a)), -3, 3, {4096, 8, 1}},
      {"cos(a)", HOST(std::cos(a)), -3, 3, {4096, 8, 1}},
      {"tan(a)", HOST(std::tan(a)), -1, 1, {20000, 42, 1}},
      {"asin(a)", HOST(std::asin(a)), -0.75, 0.75, {4120, 16, 0.25}},
      {"acos(a)", HOST(std::acos(a)), -0.75, 0.75, {4120, 16}},
      {"atan(a)", HOST(std::atan(a)), -9, 9, {4096, 5}},
      {"atan(a, b + T(0.125))", HOST(std::atan2(a, b + 0.125)), -9, 9, {4100, 7}},
      {"sinh(a)", HOST(std::sinh(a)), -3, 3, {12, 10, 1}},
      {"cosh(a)", HOST(std::cosh(a)), -3, 3, {12, 10}},
      {"tanh(a)", HOST(std::tanh(a)), -3, 3, {28, 24, 1}},
      {"asinh(a)", HOST(std::asinh(a)), -1, 9, {32, 36, 1}},
      {"acosh(a)", HOST(std::acosh(a)), 1.25, 9, {16, 20, 1}},
      {"atanh(a)", HOST(std::atanh(a)), -0.75, 0.75, {8, 12, 1}},
      {"exp(a)", HOST(std::exp(a)), -4, 4, {11, 9}},
      {"exp2(a)", HOST(std::exp2(a)), -4, 4, {11, 9}},
      {"log(a)", HOST(std::log(a)), 0.25, 99, {4, 8, 1}},
      {"log2(a)", HOST(std::log2(a)), 0.25, 99, {4, 8, 1}},
      {"pow(a, b)", HOST(std::pow(a, b)), 0.25, 3, {40, 48}},
  };
}

constexpr std::size_t threads = 50;
constexpr std::size_t samples = 3 * threads;

Kernel load(std::size_t bits, const std::vector<Function>& functions) {
  std::string body;
  for (const Function& function : functions) {
    body += text("a = take(); b = take(); c = take(); give(({}));\n", function.code);
  }
  return glsl(extensions("EXT_shader_explicit_arithmetic_types EXT_spirv_intrinsics") +
              text(R"(
    #define T float{0}_t
    #define V f{0}vec3
    #define STANDARD(number) spirv_instruction(set = "GLSL.std.450", id = number)
    STANDARD(35) V modf_by_pointer(V x, spirv_by_reference V whole);
    STANDARD(51) V frexp_by_pointer(V x, spirv_by_reference ivec3 power);
    STANDARD(79) V nmin(V x, V y);
    STANDARD(80) V nmax(V x, V y);
    STANDARD(81) V nclamp(V x, V low, V high);
    spirv_instruction(id = 140) V remainder(V x, V y);
    layout(local_size_x = {1}) in;
    layout(binding = 0) readonly buffer Src {{ T src[]; }};
    layout(binding = 1) buffer Dst {{ T dst[]; }};
    uint from = 3u * gl_LocalInvocationIndex, to = from;
    V take() {{ V x = V(src[from], src[from + 1u], src[from + 2u]); from += {2}u; return x; }}
    void give(V x) {{ dst[to] = x.x; dst[to + 1u] = x.y; dst[to + 2u] = x.z; to += {2}u; }}
    void main() {{ V a, b, c, whole; ivec3 power; {3} }})",
                   bits, threads, samples, body));
}

double allowed_error(const Tolerance& tolerance, std::size_t bits, double answer) {
  const double size = std::max(std::abs(answer), tolerance.at_least);
  // Vulkan lets a device flush results this small to zero.
  if (bits == 16 && size < 0x1p-14) return tolerance.half == 0 ? 0 : 0x1p-14;
  if (size == 0) return 0;
  // Of doubles it asks only a single's precision, except where they are correctly rounded.
  const int fraction_bits = bits == 16 ? 10 : bits == 64 && tolerance.single <= 1 ? 52 : 23;
  return std::ldexp(bits == 16 ? tolerance.half : tolerance.single,
                    std::ilogb(size) - fraction_bits);
}

void expect_functions(const Kernel& kernel, std::size_t bits,
                      const std::vector<Function>& functions) {
  const std::size_t bytes = bits / 8;
  const ScalarType type = float_type(bytes);
  std::vector<std::byte> src(functions.size() * 3 * samples * bytes);
  std::mt19937_64 random(bits);
  for (std::size_t at = 0; at * bytes < src.size(); ++at) {
    const Function& function = functions[at / (3 * samples)];
    double x = std::lerp(function.low, function.high, std::ldexp(random() >> 11, -53));
    // Quarters give zeros, ties and equal operands.
    if (at / 3 % 2 == 0 || std::abs(x) < 0x1p-6) x = std::round(4 * x) / 4;
    ASSERT_TRUE(Number(x).store(type, &src[at * bytes]));
  }
  const auto out = device().allocate<std::byte>(src.size() / 3);
  kernel(Groups{1}, {{"src", device().upload(src)}, {"dst", out}});
  const std::vector<std::byte> dst = out.download();
  const auto read = [&](const std::vector<std::byte>& from, std::size_t array, std::size_t at) {
    return Number::load(type, &from[(array * samples + at) * bytes]).to_double();
  };

  for (std::size_t row = 0; row < functions.size(); ++row) {
    for (std::size_t at = 0; at < samples; ++at) {
      const std::size_t i = at % 3;
      const auto operand = [&](std::size_t which) {
        const std::size_t array = 3 * row + which;
        return Vector{read(src, array, at - i), read(src, array, at - i + 1),
                      read(src, array, at - i + 2)};
      };
      const Vector u = operand(0);
      const Vector v = operand(1);
      const Vector w = operand(2);
      const double answer = functions[row].host({u[i], v[i], w[i], u, v, w, i});
      const double got = read(dst, row, at);
      const double allowed = allowed_error(functions[row].tolerance, bits, answer);
      if (std::abs(got - answer) <= allowed) continue;
      ADD_FAILURE() << text("{} in {} bits gives {}, not {} ± {}, for a = {}, b = {}, c = {}",
                            functions[row].code, bits, got, answer, allowed, u[i], v[i], w[i]);
      break;
    }
  }
}

std::vector<Function> all_functions() {
  std::vector<Function> functions = of_every_size();
  for (const Function& function : up_to_32_bits()) functions.push_back(function);
  return functions;
}

TEST(FloatMath, Half) {
  // lavapipe's time to compile halves grows much faster than the kernel.
  constexpr std::ptrdiff_t share = 10;
  const std::vector<Function> all = all_functions();
  for (std::ptrdiff_t first = 0; first < std::ssize(all); first += share) {
    const std::vector<Function> functions(all.begin() + first,
                                          all.begin() + std::min(first + share, std::ssize(all)));
    LOAD_OR_EXPECT_MISSING(kernel, "shaderFloat16", load(16, functions));
    expect_functions(kernel, 16, functions);
  }
}

std::vector<Function> without_faulty(std::vector<Function> functions, std::uint32_t bits) {
  if (misrounds_ties(device().info(), bits)) {
    std::erase_if(functions, [](const Function& function) {
      return std::string_view(function.code).starts_with("roundEven");
    });
  }
  return functions;
}

TEST(FloatMath, Single) {
  const std::vector<Function> functions = without_faulty(all_functions(), 32);
  expect_functions(load(32, functions), 32, functions);
}

TEST(FloatMath, Double) {
  std::vector<Function> functions = without_faulty(of_every_size(), 64);
  if (crashes_on_joined_words(device().info())) {
    std::erase_if(functions, [](const Function& function) {
      const std::string_view code = function.code;
      return code.starts_with("frexp") || code.starts_with("ldexp") || code.starts_with("modf");
    });
  }
  LOAD_OR_EXPECT_MISSING(kernel, "shaderFloat64", load(64, functions));
  expect_functions(kernel, 64, functions);
}

/// Without the execution mode, a device may assume that there are no such values.
void expect_special_values(int bits) {
  const std::string declarations =
      extensions("EXT_shader_explicit_arithmetic_types EXT_spirv_intrinsics") + text(R"(
    spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4466], 4461, {0});
    #define T float{0}_t
    #define nan T(uintBitsToFloat(0x7fc00000u + u))
    #define inf T(uintBitsToFloat(0x7f800000u + u))
    #define minus_inf T(uintBitsToFloat(0xff800000u + u))
    #define one T(1 + f)
    #define STANDARD(number) spirv_instruction(set = "GLSL.std.450", id = number)
    STANDARD(79) T nmin(T x, T y);
    STANDARD(80) T nmax(T x, T y);
    STANDARD(81) T nclamp(T x, T low, T high);
    #define COMPARISON(name, op) spirv_instruction(id = op) bool name(T x, T y);
    COMPARISON(unordered_equal, 181) COMPARISON(ordered_not_equal, 182)
    COMPARISON(unordered_less, 185) COMPARISON(unordered_greater, 187)
    COMPARISON(unordered_at_most, 189) COMPARISON(unordered_at_least, 191)
    #define COMPARE(x, y) put(bvec4(x == y, x != y, x < y, x > y)); put(bvec2(x <= y, x >= y)); \
      put(bvec4(unordered_equal(x, y), ordered_not_equal(x, y), unordered_less(x, y), \
                unordered_greater(x, y))); \
      put(bvec2(unordered_at_most(x, y), unordered_at_least(x, y)))
    )",
                                                                                     bits);
  const Examples examples = {
      {"put(bvec3(isnan(nan), isnan(inf), isnan(one)))", {1, 0, 0}},
      {"put(bvec4(isinf(nan), isinf(inf), isinf(-inf), isinf(one)))", {0, 1, 1, 0}},
      // lavapipe folds inf - inf to 0, even in this mode, when both are one value.
      {"put(bvec3(isnan(inf + minus_inf), isnan(inf * T(f)), isinf(inf + one)))", {1, 1, 1}},
      {"put(float(-T(f))); put(float(-one * T(f)))", {-0.0F, -0.0F}},
      {"put(vec4(nmin(nan, one), nmin(one, nan), nmax(nan, one), nmax(one, nan)))",
       {1.F, 1.F, 1.F, 1.F}},
      {"put(float(nclamp(nan, one, T(2)))); put(isnan(nmin(nan, nan)))", {1.F, 1}},
      {"COMPARE(nan, one)", {0, 1, 0, 0, 0, 0, 1, 0, 1, 1, 1, 1}},
      {"COMPARE(one, inf)", {0, 1, 1, 0, 1, 0, 0, 1, 1, 0, 1, 0}},
      {"COMPARE(one, -inf)", {0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1}},
      {"COMPARE(T(f), -T(f))", {1, 0, 0, 0, 1, 1, 1, 0, 0, 0, 1, 1}},
  };
  LOAD_OR_EXPECT_MISSING(kernel, text("shaderSignedZeroInfNanPreserveFloat{}", bits),
                         load_examples(declarations, examples));
  expect_examples(kernel, examples);
}

TEST(FloatMath, InfinitiesNansAndSignedZeros) {
  for (const int bits : {16, 32, 64}) {
    SCOPED_TRACE(bits);
    expect_special_values(bits);
  }
}

}  // namespace
}  // namespace wavegrid::test
