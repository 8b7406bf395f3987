// Conversions, packing, and casts that keep the bits.
#include <cmath>

#include "device/instructions.hpp"
#include "driver_faults.hpp"
#include "support/fail.hpp"

namespace wavegrid::test {
namespace {

struct Scalar {
  const char* name;
  int bits;
  bool is_signed;
  int digits = 0;  ///< Of a float's significand.

  std::uint64_t mask() const { return ~std::uint64_t{0} >> (64 - bits); }
  ScalarType as_float() const { return float_type(static_cast<std::size_t>(bits / 8)); }

  long double decode(std::uint64_t word) const {
    if (digits != 0)
      return Number::load(as_float(), reinterpret_cast<const std::byte*>(&word)).to_double();
    const bool negative = is_signed && (word >> (bits - 1) & 1) != 0;
    return negative ? -static_cast<long double>(-word & mask()) : word & mask();
  }
};

constexpr auto scalars = std::to_array<Scalar>({{"uint8_t", 8, false},
                                                {"int8_t", 8, true},
                                                {"uint16_t", 16, false},
                                                {"int16_t", 16, true},
                                                {"uint", 32, false},
                                                {"int", 32, true},
                                                {"uint64_t", 64, false},
                                                {"int64_t", 64, true},
                                                {"float16_t", 16, true, 11},
                                                {"float", 32, true, 24},
                                                {"double", 64, true, 53}});
constexpr std::size_t threads = 128;

/// Numbers of every magnitude and both signs.
std::uint64_t sample(const Scalar& type, std::size_t thread, std::mt19937_64& random) {
  const std::uint64_t magnitude = (random() | std::uint64_t{1} << 63) >> thread / 2;
  if (type.digits == 0) return (thread % 2 == 0 ? magnitude : -magnitude) & type.mask();
  const int power = static_cast<int>(thread / 2 % (type.bits == 16 ? 18 : 64)) - 1;
  const double size = std::ldexp(1 + std::ldexp(random() >> 12, -52) * 0.99, power - 1);
  std::uint64_t word = 0;
  const double value = thread % 2 == 0 ? size * (type.bits == 16 ? 1 : 4) : -size;
  EXPECT_TRUE(Number(value).store(type.as_float(), reinterpret_cast<std::byte*>(&word)));
  return word;
}

/// True too where the result is undefined.
bool is_conversion(const Scalar& from, std::uint64_t input, const Scalar& to, std::uint64_t got) {
  const long double value = from.decode(input);
  if (to.digits != 0) {
    if (to.bits == 16 && std::abs(value) > 65504) return true;
    // The device chooses between the two nearest floats.
    const long double gap = value == 0 ? 1 : std::ldexp(1.0L, std::ilogb(value) + 1 - to.digits);
    return to.decode(got) == std::floor(value / gap) * gap ||
           to.decode(got) == std::ceil(value / gap) * gap;
  }
  if (from.digits == 0) return got == ((value < 0 ? input | ~from.mask() : input) & to.mask());
  const long double limit = std::ldexp(1.0L, to.is_signed ? to.bits - 1 : to.bits);
  if (value >= limit || value < (to.is_signed ? -limit : 0)) return true;
  return to.decode(got) == std::trunc(value);
}

TEST(Conversions, BetweenAllScalarTypes) {
  std::string body;
  for (const Scalar& from : scalars) {
    body += text("{{ {0} x; decode(src[from], x); from += {1};\n", from.name, threads);
    for (const Scalar& to : scalars)
      body += text("dst[to] = encode({}(x)); to += {};\n", to.name, threads);
    body += "}";
  }
  LOAD_OR_EXPECT_MISSING(kernel, "shaderFloat16",
                         glsl(explicit_types() + text(R"(
    #define CODEC(T, U, to_bits, from_bits) \
      uint64_t encode(T x) {{ return uint64_t(U(to_bits(x))); }} \
      void decode(uint64_t word, out T x) {{ x = from_bits(U(word)); }}
    #define INTEGERS(S, U) CODEC(S, U, U, S) CODEC(U, U, U, U)
    INTEGERS(int8_t, uint8_t) INTEGERS(int16_t, uint16_t)
    INTEGERS(int, uint) INTEGERS(int64_t, uint64_t)
    CODEC(float16_t, uint16_t, float16BitsToUint16, uint16BitsToFloat16)
    CODEC(float, uint, floatBitsToUint, uintBitsToFloat)
    CODEC(double, uint64_t, doubleBitsToUint64, uint64BitsToDouble)
    layout(local_size_x = {}) in;
    layout(binding = 0) readonly buffer Src {{ uint64_t src[]; }};
    layout(binding = 1) buffer Dst {{ uint64_t dst[]; }};
    void main() {{ uint from = gl_LocalInvocationIndex, to = from; {} }})",
                                                      threads, body)));
  std::mt19937_64 random(threads);  // NOLINT(bugprone-random-generator-seed): failures must repeat
  std::vector<std::uint64_t> src;
  for (const Scalar& from : scalars) {
    for (std::size_t t = 0; t < threads; ++t) src.push_back(sample(from, t, random));
  }
  const auto out = device().allocate<std::uint64_t>(src.size() * scalars.size());
  kernel(Groups{1}, {{"src", device().upload(src)}, {"dst", out}});
  const std::vector<std::uint64_t> dst = out.download();

  for (std::size_t pair = 0; pair < scalars.size() * scalars.size(); ++pair) {
    const Scalar& from = scalars[pair / scalars.size()];
    const Scalar& to = scalars[pair % scalars.size()];
    for (std::size_t t = 0; t < threads; ++t) {
      const std::uint64_t input = src[pair / scalars.size() * threads + t];
      const std::uint64_t got = dst[pair * threads + t];
      if (is_conversion(from, input, to, got)) continue;
      ADD_FAILURE() << from.name << " " << from.decode(input) << " became " << to.name << " "
                    << to.decode(got) << text(", or in bits {:#x} and {:#x}", input, got);
      break;
    }
  }
}

TEST(Conversions, PackingAndQuantizing) {
  const Examples examples = {
      {"put(packUnorm4x8(vec4(-1, 0.2, 0.999, 7) + f))", {0xffff3300}},
      {"put(packSnorm4x8(vec4(-3, -0.2, 0.1, 1) + f))", {0x7f0de781}},
      {"put(packUnorm2x16(vec2(0.25, 2) + f)); put(packSnorm2x16(vec2(-0.25, -2) + f))",
       {0xffff4000, 0x8001e000}},
      {"put(packHalf2x16(vec2(1.5, -65504) + f))", {0xfbff3e00}},
      {"put(unpackHalf2x16(0xfbff3e00u + u)); put(unpackHalf2x16(0x0400u + u))",
       {1.5F, -65504.F, 0x1p-14F, 0.F}},
      // These divide, which need not be exact.
      {"put(ivec4(round(unpackUnorm4x8(0xff803300u + u) * 255e3)))", {0, 51000, 128000, 255000}},
      {"put(ivec4(round(unpackSnorm4x8(0x7f0de780u + u) * 127e3)))",
       {-127000, -25000, 13000, 127000}},
      {"put(ivec2(round(unpackUnorm2x16(0xffff4000u + u) * 655350)))", {163840, 655350}},
      {"put(ivec2(round(unpackSnorm2x16(0x8000e000u + u) * 327670)))", {-81920, -327670}},
      {"put(quantize(vec4(1.5, -65504, 1.0009765625, 0) + f))", {1.5F, -65504.F, 0x1.004p0F, 0.F}},
      {"put(quantize(vec4(1e6, -1e6, 1e-9, -1e-9) + f).xy)", {0x7f800000, 0xff800000}},
      // What is too small for a normal half becomes a zero of either sign.
      {"put(abs(quantize(vec4(1e-9, -1e-9, 3e-5, -3e-5) + f)))", {0.F, 0.F, 0.F, 0.F}},
      {"float x = quantize(vec4(1.0003 + f)).x; put(x == 1 || x == 1.0009765625)", {1}},
      {"put(vec2(bvec2(u, 5u + u))); put(bvec2(vec2(0, 0.5) + f))", {0.F, 1.F, 0, 1}},
  };
  const std::string declarations =
      extensions("EXT_spirv_intrinsics") + "spirv_instruction(id = 116) vec4 quantize(vec4 x);";
  expect_examples(load_examples(declarations, examples), examples);
}

TEST(Conversions, DoublesPackFromWords) {
  if (crashes_on_joined_words(device().info())) GTEST_SKIP() << "lavapipe would crash";
  const Examples examples = {
      {"put(float(packDouble2x32(uvec2(0, 0xc0040000u) + u)))", {-2.5F}},
      {"put(unpackDouble2x32(0.1lf + f))", {0.1}},
  };
  LOAD_OR_EXPECT_MISSING(kernel, "shaderFloat64", load_examples("", examples));
  expect_examples(kernel, examples);
}

TEST(Conversions, BitcastsBetweenShapesPutLowComponentsInLowBits) {
  if (crashes_on_joined_words(device().info())) GTEST_SKIP() << "lavapipe would crash";
  const Examples examples = {
      {"put(uvec4(unpack8(0x04030201u + u))); put(pack32(u8vec4(1, 2, 3, 255u + u)))",
       {1, 2, 3, 4, 0xff030201}},
      {"put(ivec2(unpack16(0xfffe0001 + i))); put(pack32(i16vec2(-2 + i, 1)))", {1, -2, 0x1fffe}},
      {"put(uint(pack16(u8vec2(1, 2u + u)))); put(ivec2(unpack8(int16_t(-2 + i))))",
       {0x201, -2, -1}},
      {"put(unpack32(0x100000002ul + u)); put64(pack64(uvec2(3, 4) + u))", {2, 1, 0x400000003ULL}},
      {"put(uvec4(unpack16(0x4000300020001ul + u))); put64(pack64(u16vec4(5, 6, 7, 8u + u)))",
       {1, 2, 3, 4, 0x8000700060005ULL}},
      {"put(vec2(unpackFloat2x16(0xc0003c00u + u))); put(packFloat2x16(f16vec2(0.5 + f, 2)))",
       {1.F, -2.F, 0x40003800}},
      {"put(uvec4(to_shorts(uvec2(0x20001, 0x40003) + u)))", {1, 2, 3, 4}},
      {"put(to_floats(u16vec4(0, 0x3f80, 0, 0xc000u + u)))", {1.F, -2.F}},
      {"put(to_words(dvec2(0.1lf, -3) + f))", {0.1, -3.0}},
      {"u64vec2 x = to_longs(uvec4(1, 2, 3, 4) + u); put64(x.y); put64(x.x)", {3, 4, 1, 2}},
      {"put(vec2(to_halves(u8vec4(0, 0x3c, 0, 0xc0u + u))))", {1.F, -2.F}},
  };
  const std::string declarations = explicit_types() + extensions("EXT_spirv_intrinsics") + R"(
    #define BITCAST spirv_instruction(id = 124)
    BITCAST u16vec4 to_shorts(uvec2 x);
    BITCAST vec2 to_floats(u16vec4 x);
    BITCAST uvec4 to_words(dvec2 x);
    BITCAST u64vec2 to_longs(uvec4 x);
    BITCAST f16vec2 to_halves(u8vec4 x);)";
  LOAD_OR_EXPECT_MISSING(kernel, "shaderInt8", load_examples(declarations, examples));
  expect_examples(kernel, examples);
}

}  // namespace
}  // namespace wavegrid::test
