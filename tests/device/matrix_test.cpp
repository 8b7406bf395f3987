// Arithmetic on matrices, and where each layout keeps them and their neighbours.
#include "device/instructions.hpp"
#include "support/fail.hpp"

namespace wavegrid::test {
namespace {

Examples arithmetic() {
  return {
      {"SHOW2(M2(1, 2, 3, 4 + f) * T(3))", {3, 6, 9, 12}},
      {"put(ivec3(M2x3(1, 2, 3, 4, 5, 6 + f) * V2(10, 1)))", {14, 25, 36}},
      {"put(ivec2(V3(100, 10, 1) * M2x3(1, 2, 3, 4, 5, 6 + f)))", {123, 456}},
      {"SHOW2(M3x2(1, 2, 3, 4, 5, 6 + f) * M2x3(1, 0, 2, -1, 3, 0))", {11, 14, 8, 10}},
      {"SHOW3(M2x3(1, 0, 2, -1, 3, 0) * M3x2(1, 2, 3, 4, 5, 6 + f))",
       {-1, 6, 2, -1, 12, 6, -1, 18, 10}},
      {"M3x2 m = transpose(M2x3(1, 2, 3, 4, 5, 6 + f)); put(ivec4(m[0], m[2]))", {1, 4, 3, 6}},
      {"M2x3 m = outerProduct(V3(1, 2, 3 + f), V2(5, 7)); put(ivec4(m[0].z, m[1]))",
       {15, 7, 14, 21}},
      {"M3 m = M3(T(f)); m[1 + i][2 + i] = T(5); m[2 + i] = V3(1, 2, 3); SHOW3(m)",
       {0, 0, 0, 0, 0, 5, 1, 2, 3}},
      {"put(int(determinant(M2(1, 2, 3, 4 + f))))", {-2}},
      {"put(int(determinant(M3(2, -1, 3, 1, 4, 0, 5, 2, -2 + f))))", {-72}},
      {"put(int(determinant(M4(1, 0, 2, -1, 3, 0, 0, 5, 2, 1, 4, -3, 1, 0, 5, f))))", {30}},
      {"SHOW2(inverse(M2(1, 2, 3, 4 + f)) * T(2))", {-4, 2, 3, -1}},
      {"SHOW3(inverse(M3(1, 2, 3, 0, 1, 4, 5, 6, f)))", {-24, 18, 5, 20, -15, -4, -5, 4, 1}},
      {"M4 m = inverse(M4(1, 0, 2, -1, 3, 0, 0, 5, 2, 1, 4, -3, 1, 0, 5, f)) * T(30);"
       "for (int c = 0; c < 4; ++c) put(ivec4(round(m[c])))",
       {25, 5, 0, -10, -75, 3, 30, 6, -5, -1, 0, 8, -15, 3, 0, 6}},
  };
}

Kernel load_arithmetic(int bits) {
  std::string shapes;
  for (const char* shape : {"2", "3", "4", "2x3", "3x2"})
    shapes += text("#define M{0} f{1}mat{0}\n", shape, bits);
  return load_examples(explicit_types() +
                           text(R"(
    #define T float{0}_t
    #define V2 f{0}vec2
    #define V3 f{0}vec3
    #define SHOW2(x) {{ M2 s = x; put(ivec4(round(s[0]), round(s[1]))); }}
    #define SHOW3(x) {{ M3 s = x; for (int c = 0; c < 3; ++c) put(ivec3(round(s[c]))); }}
    )",
                                bits) +
                           shapes,
                       arithmetic());
}

void expect_optional_arithmetic(int bits) {
  SCOPED_TRACE(bits);
  LOAD_OR_EXPECT_MISSING(kernel, text("shaderFloat{}", bits), load_arithmetic(bits));
  expect_examples(kernel, arithmetic());
}

TEST(Matrices, ArithmeticAtEachSize) {
  expect_examples(load_arithmetic(32), arithmetic());
  for (const int bits : {16, 64}) expect_optional_arithmetic(bits);
}

/// Where the members of `Everything` lie, in words.
struct Layout {
  const char* qualifiers;
  int vector, matrix, column_step, row_step, array, array_step, squares, square_step,
      square_column_step, square_row_step, last;
};

constexpr const char* everything =
    "struct Everything { float first; vec3 v; mat2x3 m; float a[2]; mat2 s[2]; float last; };";

constexpr std::array layouts{
    Layout{"std430, column_major", 4, 8, 4, 1, 16, 1, 18, 4, 2, 1, 26},
    Layout{"std430, row_major", 4, 8, 1, 2, 14, 1, 16, 4, 1, 2, 24},
    Layout{"std140, column_major", 4, 8, 4, 1, 16, 4, 24, 8, 4, 1, 40},
    Layout{"std140, row_major", 4, 8, 1, 4, 20, 4, 28, 8, 1, 4, 44},
};
constexpr std::array scalar_layouts{
    Layout{"scalar, column_major", 1, 4, 3, 1, 10, 1, 12, 4, 2, 1, 20},
    Layout{"scalar, row_major", 1, 4, 1, 2, 10, 1, 12, 4, 1, 2, 20},
};
constexpr std::size_t block_words = 48;

/// The word of each float, in the order of the source.
std::vector<int> places(const Layout& at) {
  std::vector<int> words{0, at.vector, at.vector + 1, at.vector + 2};
  for (int k = 0; k < 6; ++k)
    words.push_back(at.matrix + k / 3 * at.column_step + k % 3 * at.row_step);
  words.insert(words.end(), {at.array, at.array + at.array_step});
  for (int k = 0; k < 8; ++k) {
    words.push_back(at.squares + k / 4 * at.square_step + k / 2 % 2 * at.square_column_step +
                    k % 2 * at.square_row_step);
  }
  words.push_back(at.last);
  return words;
}

std::vector<float> counting_floats() {
  std::vector<float> floats(block_words);
  std::iota(floats.begin(), floats.end(), 0.F);
  return floats;
}

/// Each float holds the number of its word. `blocks` gets a block for each layout.
Examples loads(std::span<const Layout> tried, std::string& blocks) {
  blocks = extensions("EXT_scalar_block_layout") + everything + R"(
    #define SHOW(e) put(ivec4(e.first, e.v)); put(ivec3(e.m[i])); put(ivec3(e.m[1 + i])); \
      put(ivec2(e.a[i], e.a[1 + i])); \
      for (int k = i; k < 8; ++k) put(int(e.s[k / 4][k / 2 % 2][k % 2])); \
      put(int(e.last))
    )";
  Examples examples;
  for (std::size_t n = 0; n < tried.size(); ++n) {
    blocks += text("layout({0}, binding = {1}) readonly buffer B{2} {{ Everything e{2}; }};\n",
                   tried[n].qualifiers, 2 + n, n);
    const std::vector<int> words = places(tried[n]);
    const std::vector<Bits> expected(words.begin(), words.end());
    examples.push_back({text("/* {} */ SHOW(e{})", tried[n].qualifiers, n), expected});
    examples.push_back(
        {text("/* {} */ Everything e = e{}; SHOW(e)", tried[n].qualifiers, n), expected});
  }
  return examples;
}

Arguments counting_blocks(std::size_t count) {
  Arguments arguments;
  for (std::size_t n = 0; n < count; ++n)
    arguments.emplace_back(text("B{}", n), device().upload(counting_floats()).as<std::byte>());
  return arguments;
}

TEST(Layouts, LoadsOfPartsAndOfWholes) {
  std::string blocks;
  const Examples examples = loads(layouts, blocks);
  expect_examples(load_examples(blocks, examples), examples, counting_blocks(layouts.size()));
}

TEST(Layouts, ScalarLoads) {
  std::string blocks;
  const Examples examples = loads(scalar_layouts, blocks);
  LOAD_OR_EXPECT_MISSING(kernel, "scalarBlockLayout", load_examples(blocks, examples));
  expect_examples(kernel, examples, counting_blocks(scalar_layouts.size()));
}

Kernel load_copy(const Layout& from, const Layout& to) {
  return glsl(extensions("EXT_scalar_block_layout") + everything +
              text(R"(
    layout(local_size_x = 1) in;
    layout({0}, binding = 0) readonly buffer Src {{ Everything src; }};
    layout({1}, binding = 1) buffer Whole {{ Everything whole; }};
    layout({1}, binding = 2) buffer Parts {{ Everything parts; }};
    void main() {{
      whole = src;
      parts.first = src.first; parts.v = src.v; parts.a = src.a; parts.last = src.last;
      uint zero = gl_WorkGroupID.x;
      for (uint c = zero; c < 2; ++c) parts.m[c] = src.m[c];
      parts.s[zero] = src.s[zero];
      for (uint k = zero; k < 4; ++k) parts.s[1][k / 2][k % 2] = src.s[1][k / 2][k % 2];
    }})",
                   from.qualifiers, to.qualifiers));
}

void expect_copy(const Kernel& kernel, const Layout& from, const Layout& to) {
  std::vector<float> expected(block_words, -1);
  const auto whole = device().upload(expected);
  const auto parts = device().upload(expected);
  const std::vector<int> sources = places(from);
  const std::vector<int> targets = places(to);
  for (std::size_t k = 0; k < sources.size(); ++k)
    expected[static_cast<std::size_t>(targets[k])] = static_cast<float>(sources[k]);
  kernel(Groups{1}, {{"Src", device().upload(counting_floats()).as<std::byte>()},
                     {"Whole", whole.as<std::byte>()},
                     {"Parts", parts.as<std::byte>()}});
  EXPECT_EQ(whole.download(), expected) << to.qualifiers;
  EXPECT_EQ(parts.download(), expected) << to.qualifiers;
}

TEST(Layouts, StoresRearrangeAndLeaveThePadding) {
  for (std::size_t n = 0; n < layouts.size(); ++n) {
    const Layout& from = layouts[layouts.size() - 1 - n];
    expect_copy(load_copy(from, layouts[n]), from, layouts[n]);
  }
  const Layout& from = scalar_layouts[1];
  const Layout& to = scalar_layouts[0];
  LOAD_OR_EXPECT_MISSING(kernel, "scalarBlockLayout", load_copy(from, to));
  expect_copy(kernel, from, to);
}

TEST(Layouts, UniformBlocksAndPushConstants) {
  const Examples examples = {
      {"put(ivec2(rows[1 + i])); put(int(list[2 + i])); put(ivec2(rows * vec3(1, 10, 100)))",
       {3, 4, 9, 531, 642}},
      {"put(ivec3(columns[1 + i])); put(int(columns[i][2 + i]))", {4, 5, 6, 3}},
  };
  const Kernel kernel = load_examples(R"(
    layout(binding = 2, row_major) uniform Uniforms { mat3x2 rows; float list[3]; };
    layout(push_constant) uniform Pushed { mat2x3 columns; };)",
                                      examples);
  expect_examples(
      kernel, examples,
      {{"rows", {1, 2, 3, 4, 5, 6}}, {"list", {7, 8, 9}}, {"columns", {1, 2, 3, 4, 5, 6}}});
}

TEST(Layouts, SmallTypesTouchOnlyTheirOwnBytes) {
  LOAD_OR_EXPECT_MISSING(kernel, "storageBuffer8BitAccess", glsl(explicit_types() + R"(
    struct Item { uint8_t kept, b; u16vec2 pair; u8vec3 triple; };
    layout(local_size_x = 21) in;
    layout(binding = 0) buffer Items { uint8_t count; Item items[]; };
    void main() {
      uint t = gl_LocalInvocationIndex;
      if (t == 0u) count = uint8_t(items.length());
      if (t % 3u == 0u) return;
      items[t].b += items[t].kept;
      items[t].pair = items[t].pair.yx;
      items[t].triple = items[t].triple.zxy;
    })"));
  std::vector<std::uint8_t> bytes(4 + 12 * 21);
  std::iota(bytes.begin(), bytes.end(), std::uint8_t{0});
  const auto buffer = device().upload(bytes);
  kernel(Groups{1}, {{"Items", buffer.as<std::byte>()}});
  bytes[0] = 21;
  for (std::size_t t = 0; t < 21; ++t) {
    if (t % 3 == 0) continue;
    std::uint8_t* item = &bytes[4 + 12 * t];
    item[1] += item[0];
    std::rotate(item + 4, item + 6, item + 8);
    std::rotate(item + 8, item + 10, item + 11);
  }
  EXPECT_EQ(buffer.download(), bytes);
}

}  // namespace
}  // namespace wavegrid::test
