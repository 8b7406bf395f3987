#include "device/instructions.hpp"

#include <spirv-tools/libspirv.hpp>

#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::test {
namespace {

constexpr std::size_t example_threads = 37;
constexpr std::size_t slot_words = 32;
constexpr std::uint32_t unwritten = 0xabababab;

constexpr const char* example_helpers = R"(
layout(binding = 0) readonly buffer Zeros { uint zeros[]; };
layout(binding = 1) buffer Answers { uint answers[]; };
uint next_answer;
void put(uint x) { answers[next_answer++] = x; }
void put(int x) { put(uint(x)); }
void put(bool x) { put(uint(x)); }
void put(float x) { put(floatBitsToUint(x)); }
#define PUT_VECTORS(V2, V3, V4) \
  void put(V2 v) { put(v.x); put(v.y); } \
  void put(V3 v) { put(v.xy); put(v.z); } \
  void put(V4 v) { put(v.xyz); put(v.w); }
PUT_VECTORS(uvec2, uvec3, uvec4)
PUT_VECTORS(ivec2, ivec3, ivec4)
PUT_VECTORS(bvec2, bvec3, bvec4)
PUT_VECTORS(vec2, vec3, vec4)
#define put64(x) put(uvec2(x, (x) >> 32))
)";

}  // namespace

std::string extensions(std::string_view names) {
  std::string lines;
  for (const std::string_view name : split(names, ' '))
    lines += text("#extension GL_{} : require\n", name);
  return lines;
}

Kernel load_examples(const std::string& declarations, const Examples& examples) {
  std::string body;
  for (std::size_t row = 0; row < examples.size(); ++row)
    body += text("next_answer = first + {}u; {{ {}; }}\n", row * slot_words, examples[row].code);
  return glsl(text(R"({0}{1}
    layout(local_size_x = {2}) in;
    void run(uint u, uint first) {{ int i = int(u); float f = float(u); {3} }}
    void main() {{
      uint t = gl_LocalInvocationIndex;
      run(zeros[0], 2u * t * {4}u);
      run(zeros[t], (2u * t + 1u) * {4}u);
    }})",
                   declarations, example_helpers, example_threads, body,
                   examples.size() * slot_words));
}

void expect_examples(const Kernel& kernel, const Examples& examples, Arguments arguments) {
  const auto answers = zeros(2 * example_threads * examples.size() * slot_words);
  answers.fill(unwritten);
  arguments.emplace_back("zeros", zeros(example_threads));
  arguments.emplace_back("answers", answers);
  kernel(Groups{1}, arguments);
  const Words words = answers.download();

  for (std::size_t row = 0; row < examples.size(); ++row) {
    Words expected;
    for (const Bits& bits : examples[row].expected)
      expected.insert(expected.end(), bits.words.begin(), bits.words.end());
    ASSERT_LE(expected.size(), slot_words);
    for (std::size_t run = 0; run < 2 * example_threads; ++run) {
      const std::uint32_t* slot = &words[(run * examples.size() + row) * slot_words];
      Words got(slot, slot + slot_words);
      while (!got.empty() && got.back() == unwritten) got.pop_back();
      EXPECT_EQ(got, expected) << examples[row].code << "\nin thread " << run / 2
                               << (run % 2 == 0 ? ", with shared zeros" : ", with its own zeros");
      if (got != expected) break;
    }
  }
}

Source assemble(const std::string& assembly, std::uint32_t spirv_minor) {
  constexpr std::array versions{SPV_ENV_UNIVERSAL_1_0, SPV_ENV_UNIVERSAL_1_1, SPV_ENV_UNIVERSAL_1_2,
                                SPV_ENV_UNIVERSAL_1_3, SPV_ENV_UNIVERSAL_1_4, SPV_ENV_UNIVERSAL_1_5,
                                SPV_ENV_UNIVERSAL_1_6};
  spvtools::SpirvTools tools(versions.at(spirv_minor));
  std::string fault;
  tools.SetMessageConsumer(
      [&](spv_message_level_t, const char*, const spv_position_t& where, const char* message) {
        fault = text("{}: {}", where.line, message);
      });
  Words words;
  if (!tools.Assemble(assembly, &words)) fail_internal("bad assembly in line {}", fault);
  return Source::spirv(words);
}

Source assemble(const Assembly& parts) {
  std::string constants;
  for (int value = 0; value < 10; ++value)
    constants += text("%{0}u = OpConstant %uint {0}\n", value);
  return assemble(
      text(R"(
    OpCapability Shader
    {}
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %global_id {}
    OpExecutionMode %main LocalSize {} 1 1
    OpName %src "src"
    OpName %dst "dst"
    OpDecorate %global_id BuiltIn GlobalInvocationId
    OpDecorate %words ArrayStride 4
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpDecorate %src DescriptorSet 0
    OpDecorate %src Binding 0
    OpDecorate %dst DescriptorSet 0
    OpDecorate %dst Binding 1
    {}
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %int = OpTypeInt 32 1
    %float = OpTypeFloat 32
    %uint3 = OpTypeVector %uint 3
    %words = OpTypeRuntimeArray %uint
    %block = OpTypeStruct %words
    %block_pointer = OpTypePointer StorageBuffer %block
    %word_pointer = OpTypePointer StorageBuffer %uint
    %id_pointer = OpTypePointer Input %uint3
    %global_id = OpVariable %id_pointer Input
    %src = OpVariable %block_pointer StorageBuffer
    %dst = OpVariable %block_pointer StorageBuffer
    {}
    {}
    %main = OpFunction %void None %action
    %entry = OpLabel
    {}
    %ids = OpLoad %uint3 %global_id
    %id = OpCompositeExtract %uint %ids 0
    {}
    OpReturn
    OpFunctionEnd)",
           parts.capabilities, parts.spirv_minor >= 4 ? "%src %dst " + parts.interface : "",
           assembly_threads, parts.decorations, constants, parts.globals, parts.locals, parts.body),
      parts.spirv_minor);
}

bool takes_version_or_refuses(std::uint32_t spirv_minor, const Source& source) {
  if (device().info().spirv_minor >= spirv_minor) return true;
  EXPECT_REFUSED(device().load(source), text("SPIR-V 1.{}", spirv_minor));
  return false;
}

}  // namespace wavegrid::test
