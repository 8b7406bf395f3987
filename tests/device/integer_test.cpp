// Integer instructions: arithmetic at each size, bit fields, carries and dot products.
#include "device/instructions.hpp"
#include "driver_faults.hpp"
#include "support/fail.hpp"

namespace wavegrid::test {
namespace {

/// S and U are the signed and unsigned types, and `top` is the sign bit.
Examples arithmetic(int bits) {
  return {
      {"put(ivec4(S(-7 + i) / S(2), S(7 + i) / S(-2), S(-7 + i) / S(-2), S(100 + i) % S(7)))",
       {-3, -3, 3, 2}},
      {"put(int(remainder(S(100 + i), S(7)))); put(uint(U(200u + u) % U(7)))", {2, 4}},
      {"put(uvec2(top / (top >> 3), U(-1 + i) / top))", {8, 1}},
      {"put(bvec4(top + top == U(0), top - U(1) < top, S(top) < S(0), -S(top) == S(top)))",
       {1, 1, 1, 1}},
      {"put(ivec2(S((top + U(3)) * U(2)), S(-1 + i) * S(-100)))", {6, 100}},
      {text("put(ivec3(top >> {0}, S(top) >> {0}, S(U(3u + u) << {0}) >> {0}))", bits - 2),
       {2, -2, -1}},
      {"put(ivec2(S(-128 + i) >> U(2u + u), S(3) << (5 + i)))", {-32, 96}},
      {"put(ivec4(abs(S(-5 + i)), sign(S(-5 + i)), sign(S(i)), sign(S(top >> 1))))", {5, -1, 0, 1}},
      {"put(ivec2(min(S(-1 + i), S(2)), max(S(-1 + i), S(2))))", {-1, 2}},
      {"put(ivec2(S(min(U(-1 + i), U(2))), S(max(U(-1 + i), U(2)))))", {2, -1}},
      {"put(ivec3(clamp(S(top), S(-3), S(9)), clamp(top, U(3), U(9)), clamp(S(i), S(-3), S(9))))",
       {-3, 9, 0}},
      {"put(ivec4(~S(5 + i), S(12 + i) & S(-6), S(12 + i) | S(-6), S(12 + i) ^ S(-6)))",
       {-6, 8, -2, -10}},
  };
}

Kernel load_arithmetic(int bits) {
  return load_examples(explicit_types() + extensions("EXT_spirv_intrinsics") +
                           text(R"(
    #define S int{0}_t
    #define U uint{0}_t
    #define top (U(1u + u) << {1})
    spirv_instruction(id = 138) S remainder(S x, S y);)",
                                bits, bits - 1),
                       arithmetic(bits));
}

void expect_optional_arithmetic(int bits) {
  SCOPED_TRACE(bits);
  LOAD_OR_EXPECT_MISSING(kernel, text("shaderInt{}", bits), load_arithmetic(bits));
  expect_examples(kernel, arithmetic(bits));
}

TEST(Integers, ArithmeticAtEachSize) {
  expect_examples(load_arithmetic(32), arithmetic(32));
  for (const int bits : {8, 16, 64}) expect_optional_arithmetic(bits);
}

TEST(Integers, BitFields) {
  const Examples examples = {
      {"put(bitCount(uvec4(0, 1, 0xf0f0f0f0u, ~0u) + u))", {0, 1, 16, 32}},
      {"put(bitfieldReverse(uvec3(1, 0x12345678, 0) + u))", {0x80000000, 0x1e6a2c48, 0}},
      {"put(findLSB(uvec4(0, 1, 0x80000000u, 0x50) + u))", {-1, 0, 31, 4}},
      {"put(findMSB(uvec4(0, 1, 0x80000000u, 0x50) + u))", {-1, 0, 31, 6}},
      {"put(findMSB(ivec4(0, -1, -2, 0x7fffffff) + i)); put(findMSB(i + int(0x80000000)))",
       {-1, -1, 0, 30, 30}},
      {"put(bitfieldExtract(uvec2(0x12345678, 0xfedcba98u) + u, 8 + i, 12 + i))", {0x456, 0xcba}},
      {"put(bitfieldExtract(ivec2(0x12345678, 0xfedcba98) + i, 8 + i, 12 + i))", {0x456, -0x346}},
      {"put(bitfieldExtract(~u, 5 + i, i)); put(bitfieldExtract(~i, 32 + i, i))", {0, 0}},
      {"put(bitfieldExtract(~u - 1u, i, 32 + i)); put(bitfieldExtract(-2 + i, i, 32 + i))",
       {-2, -2}},
      {"put(bitfieldExtract(~u, 31 + i, 1 + i)); put(bitfieldExtract(~i, 31 + i, 1 + i))", {1, -1}},
      {"put(bitfieldInsert(uvec2(0, ~0u) + u, uvec2(0xfa5), 4 + i, 8 + i))", {0xa50, 0xfffffa5f}},
      {"put(bitfieldInsert(7u + u, 9u, i, 32 + i)); put(bitfieldInsert(7u + u, 9u, 1 + i, i))",
       {9, 7}},
      {"put(bitfieldInsert(7 + i, -1, 28 + i, 4 + i))", {0xf0000007}},
  };
  expect_examples(load_examples("", examples), examples);
}

TEST(Integers, CarriesAndExtendedProducts) {
  const Examples examples = {
      {"uvec3 carry; put(uaddCarry(uvec3(1, ~0u, ~0u) + u, uvec3(2, 1, ~0u), carry)); put(carry)",
       {3, 0, -2, 0, 1, 1}},
      {"uvec3 borrow; put(usubBorrow(uvec3(5, 0, 7) + u, uvec3(2, 1, 7), borrow)); put(borrow)",
       {3, -1, 0, 0, 1, 0}},
      {"uvec2 high, low; umulExtended(uvec2(~0u, 0x10001) + u, uvec2(~0u, 0x30000), high, low);"
       "put(high); put(low)",
       {-2, 3, 1, 0x30000}},
      {"ivec3 high, low; imulExtended(ivec3(-1, -2, 0x80000000) + i, ivec3(-1, 3, 0x80000000),"
       "high, low); put(high); put(low)",
       {0, -1, 0x40000000, 1, -6, 0}},
  };
  expect_examples(load_examples("", examples), examples);
}

TEST(Integers, CarriesAndExtendedProductsOfOtherSizes) {
  std::string declarations = explicit_types() + extensions("EXT_spirv_intrinsics");
  Examples examples;
  for (const int bits : {8, 16, 64}) {
    declarations += text(R"(
      struct Pair{0} {{ uint{0}_t low, high; }};
      spirv_instruction(id = 149) Pair{0} add{0}(uint{0}_t x, uint{0}_t y);
      spirv_instruction(id = 150) Pair{0} subtract{0}(uint{0}_t x, uint{0}_t y);
      spirv_instruction(id = 151) Pair{0} unsigned_product{0}(uint{0}_t x, uint{0}_t y);
      spirv_instruction(id = 152) Pair{0} signed_product{0}(uint{0}_t x, uint{0}_t y);)",
                         bits);
    const auto add = [&](const char* name, int x, int y, int low, int high) {
      examples.push_back({text("Pair{0} p = {1}{0}(uint{0}_t({2} + i), uint{0}_t({3} + i));"
                               "put(ivec2(int{0}_t(p.low), int{0}_t(p.high)))",
                               bits, name, x, y),
                          {low, high}});
    };
    add("add", -1, 3, 2, 1);
    add("add", 5, 3, 8, 0);
    add("subtract", 2, 3, -1, 1);
    add("unsigned_product", -2, -3, 6, -5);
    add("signed_product", -2, -3, 6, 0);
    add("signed_product", -2, 3, -6, -1);
  }
  LOAD_OR_EXPECT_MISSING(kernel, "shaderInt8", load_examples(declarations, examples));
  expect_examples(kernel, examples);
}

TEST(Integers, DotProducts) {
  Examples examples = {
      {"put(dotPacked4x8EXT(0xff800102u + u, 0xff020304u + u))", {65025 + 256 + 3 + 8}},
      {"put(dotPacked4x8EXT(0xff800102 + i, 0xff020304 + i))", {1 - 256 + 3 + 8}},
      {"put(dotPacked4x8EXT(0xff800102 + i, 0xff020304u + u))", {-255 - 256 + 3 + 8}},
      {"put(dotPacked4x8AccSatEXT(0x0102u + u, 0x0304u, 5u));"
       "put(dotPacked4x8AccSatEXT(0x0102u + u, 0x0304u, ~5u))",
       {16, 0xffffffff}},
      {"put(dotPacked4x8AccSatEXT(0x01fe + i, 0x0304, 2));"
       "put(dotPacked4x8AccSatEXT(0x01fe + i, 0x0304, -0x7ffffffe));"
       "put(dotPacked4x8AccSatEXT(0x0102 + i, 0x0304, 0x7ffffffe))",
       {-3, 0x80000000, 0x7fffffff}},
      {"put(dotPacked4x8AccSatEXT(0xff + i, 0xffu, 5));"
       "put(dotPacked4x8AccSatEXT(0xff + i, 0xffu, -0x7ffffff0))",
       {-250, 0x80000000}},
      {"put(dotEXT(u8vec4(255, 128, 1, 2 + u), u8vec4(255, 2, 3, 4)))", {65025 + 256 + 3 + 8}},
      {"put(dotEXT(i8vec4(-1, -128, 1, 2 + i), i8vec4(-1, 2, 3, 4)))", {1 - 256 + 3 + 8}},
      {"put(dotEXT(i8vec3(-1, -128, 1 + i), u8vec3(255, 2, 3)))", {-255 - 256 + 3}},
      {"put(dotEXT(u16vec2(65535, 2 + u), u16vec2(65535, 3)))", {0xfffe0001 + 6}},
      {"put(dotEXT(i16vec2(-300, 2 + i), i16vec2(400, 3)))", {-119994}},
      {"put(dotEXT(uvec3(0x80000001u, 2, 3) + u, uvec3(2, 5, 7)))", {33}},
      {"put(dotAccSatEXT(i16vec2(-300, 2 + i), u16vec2(40000, 3), -0x7fffff00))", {0x80000000}},
      {"put(dotAccSatEXT(ivec2(30000, -2) + i, ivec2(30000, 3), 0x7fff0000))", {0x7fffffff}},
      {"put(dotAccSatEXT(uvec2(60000, 2) + u, uvec2(60000, 3), 0x80000000u))", {0xffffffff}},
      {"int64_t x = dotEXT(i64vec2(1l << 40, -2 + i), i64vec2(-3, 5)); put64(x)",
       {-3 * (1LL << 40) - 10}},
      {"int64_t x = dotAccSatEXT(i64vec2(1l << 40, i), i64vec2(1 << 22), 1l << 62); put64(x)",
       {0x7fffffffffffffffLL}},
  };
  if (is_nvidia(device().info())) examples.pop_back();  // its driver does not saturate 64 bits
  LOAD_OR_EXPECT_MISSING(
      kernel, "shaderIntegerDotProduct",
      load_examples(explicit_types() + extensions("EXT_integer_dot_product"), examples));
  expect_examples(kernel, examples);
}

}  // namespace
}  // namespace wavegrid::test
