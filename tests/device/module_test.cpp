// What a module can say only in SPIR-V: its version's forms, computed constants, and phis.
#include "device/instructions.hpp"
#include "support/fail.hpp"

namespace wavegrid::test {
namespace {

TEST(Modules, AnArrayThatStartsAsZerosIsEachThreadsOwn) {
  const Kernel kernel = device().load(assemble({.globals = R"(
      %pair = OpTypeArray %uint %2u
      %pair_pointer = OpTypePointer Private %pair
      %own_pointer = OpTypePointer Private %uint
      %zeros = OpConstantNull %pair
      %own = OpVariable %pair_pointer Private %zeros)",
                                                .body = R"(
      %chosen = OpIEqual %bool %id %1u
      OpSelectionMerge %after None
      OpBranchConditional %chosen %set %after
      %set = OpLabel
      %second = OpAccessChain %own_pointer %own %1u
      OpStore %second %7u
      OpBranch %after
      %after = OpLabel
      %low = OpBitwiseAnd %uint %id %1u
      %from = OpAccessChain %own_pointer %own %low
      %value = OpLoad %uint %from
      %to = OpAccessChain %word_pointer %dst %0u %id
      OpStore %to %value)"}));
  const auto dst = zeros(assembly_threads);
  kernel(Groups{1}, {{"dst", dst}});
  Words expected(assembly_threads);
  expected[1] = 7;
  EXPECT_EQ(dst.download(), expected);
}

TEST(Modules, DecorationGroupsApplyToVariablesAndMembers) {
  const Kernel kernel = device().load(assemble({.decorations = R"(
      OpDecorate %place DescriptorSet 1
      OpDecorate %place Binding 3
      OpDecorate %late Offset 8
      %place = OpDecorationGroup
      %late = OpDecorationGroup
      OpGroupDecorate %place %extra
      OpGroupMemberDecorate %late %one 0
      OpDecorate %one Block)",
                                                .globals = R"(
      %one = OpTypeStruct %uint
      %one_pointer = OpTypePointer StorageBuffer %one
      %extra = OpVariable %one_pointer StorageBuffer)",
                                                .body = R"(
      %to = OpAccessChain %word_pointer %extra %0u
      OpStore %to %7u)"}));
  const auto extra = zeros(3);
  kernel(Groups{1}, {{"1.3", extra.as<std::byte>()}});
  EXPECT_EQ(extra.download(), (Words{0, 0, 7}));
}

TEST(Modules, Version10KeepsBuffersInUniformStorage) {
  const Kernel kernel = device().load(assemble(R"(
    OpCapability Shader
    OpMemoryModel Logical Simple
    OpEntryPoint GLCompute %main "main" %index
    OpExecutionMode %main LocalSize 1 1 1
    OpName %data "data"
    OpDecorate %index BuiltIn LocalInvocationIndex
    OpDecorate %size BuiltIn WorkgroupSize
    OpDecorate %words ArrayStride 4
    OpDecorate %block BufferBlock
    OpMemberDecorate %block 0 Offset 0
    OpDecorate %data DescriptorSet 0
    OpDecorate %data Binding 0
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %uint3 = OpTypeVector %uint 3
    %0u = OpConstant %uint 0
    %1u = OpConstant %uint 1
    %5u = OpConstant %uint 5
    %size = OpConstantComposite %uint3 %5u %1u %1u
    %words = OpTypeRuntimeArray %uint
    %block = OpTypeStruct %words
    %block_pointer = OpTypePointer Uniform %block
    %word_pointer = OpTypePointer Uniform %uint
    %index_pointer = OpTypePointer Input %uint
    %index = OpVariable %index_pointer Input
    %data = OpVariable %block_pointer Uniform
    %main = OpFunction %void None %action
    %entry = OpLabel
    %t = OpLoad %uint %index
    %length = OpArrayLength %uint %data 0
    %word = OpAccessChain %word_pointer %data %0u %t
    %old = OpAtomicIAdd %uint %word %1u %0u %length
    OpReturn
    OpFunctionEnd)",
                                               0));
  const auto data = device().upload(iota(7));
  kernel(Groups{1}, {{"data", data}});
  EXPECT_EQ(data.download(), (Words{7, 8, 9, 10, 11, 5, 6}));
}

TEST(Modules, Version16SizesGroupsByIdAndSelectsComposites) {
  const Source source = assemble(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %index %data
    OpExecutionModeId %main LocalSizeId %across %2u %1u
    OpName %data "data"
    OpDecorate %across SpecId 0
    OpDecorate %index BuiltIn LocalInvocationIndex
    OpDecorate %pairs ArrayStride 8
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpDecorate %data DescriptorSet 0
    OpDecorate %data Binding 0
    OpDecorate %sum NoUnsignedWrap
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %uint2 = OpTypeVector %uint 2
    %0u = OpConstant %uint 0
    %1u = OpConstant %uint 1
    %2u = OpConstant %uint 2
    %across = OpSpecConstant %uint 1
    %record = OpTypeStruct %uint %uint2
    %nothing = OpConstantNull %record
    %pairs = OpTypeRuntimeArray %uint2
    %block = OpTypeStruct %pairs
    %block_pointer = OpTypePointer StorageBuffer %block
    %pair_pointer = OpTypePointer StorageBuffer %uint2
    %index_pointer = OpTypePointer Input %uint
    %index = OpVariable %index_pointer Input
    %data = OpVariable %block_pointer StorageBuffer
    %main = OpFunction %void None %action
    %entry = OpLabel
    %t = OpLoad %uint %index
    %sum = OpIAdd %uint %t %across
    %pair = OpCompositeConstruct %uint2 %t %sum
    %mine = OpCompositeConstruct %record %t %pair
    %is_two = OpIEqual %bool %t %2u
    %chosen = OpSelect %record %is_two %nothing %mine
    %part = OpCompositeExtract %uint2 %chosen 1
    %swapped = OpVectorShuffle %uint2 %part %part 3 0
    %is_one = OpIEqual %bool %t %1u
    %result = OpSelect %uint2 %is_one %swapped %part
    %out = OpAccessChain %pair_pointer %data %0u %t
    OpStore %out %result Aligned|Nontemporal 8
    OpReturn
    OpFunctionEnd)",
                                 6);
  if (!takes_version_or_refuses(6, source)) return;
  const auto data = zeros(14);
  device().load(source, {.constants = {{"0", 3}}})(Groups{1}, {{"data", data.as<std::byte>()}});
  EXPECT_EQ(data.download(), (Words{0, 3, 4, 1, 0, 0, 3, 6, 4, 7, 5, 8, 0, 0}));
}

TEST(Modules, PhisOfABlockChangeTogetherAndSwitchesTakeWideLiterals) {
  LOAD_OR_EXPECT_MISSING(
      kernel, "shaderInt64",
      device().load(assemble(
          {.capabilities = "OpCapability Int64",
           .globals = "%ulong = OpTypeInt 64 0\n%32u = OpConstant %uint 32\n%unset = OpUndef %uint",
           .body = R"(
      OpBranch %head
      %head = OpLabel
      %a = OpPhi %uint %1u %entry %b %head
      %b = OpPhi %uint %2u %entry %c %head
      %c = OpPhi %uint %3u %entry %a %head
      %before = OpPhi %uint %unset %entry %turn %head
      %turn = OpPhi %uint %0u %entry %next %head
      %next = OpIAdd %uint %turn %1u
      %again = OpULessThanEqual %bool %turn %id
      OpLoopMerge %after %head None
      OpBranchConditional %again %head %after
      %after = OpLabel
      %long = OpUConvert %ulong %a
      %selector = OpShiftLeftLogical %ulong %long %32u
      OpSelectionMerge %join None
      OpSwitch %selector %join 1 %never 0x100000000 %one 0x200000000 %two
      %never = OpLabel
      OpUnreachable
      %one = OpLabel
      OpBranch %two
      %two = OpLabel
      %fell = OpPhi %uint %7u %one %b %after
      OpBranch %join
      %join = OpLabel
      %digit = OpPhi %uint %c %after %fell %two
      %high = OpIMul %uint %before %8u
      %result = OpIAdd %uint %high %digit
      %out = OpAccessChain %word_pointer %dst %0u %id
      OpStore %out %result)"})));
  const auto dst = zeros(std::size_t{2} * assembly_threads);
  kernel(Groups{2}, {{"dst", dst}});
  Words expected = iota(dst.size());
  for (std::uint32_t& t : expected) t = 8 * t + std::array{3U, 2U, 7U}[t % 3];
  EXPECT_EQ(dst.download(), expected);
}

TEST(Modules, ConstantsAreComputedFromTheValuesGiven) {
  struct Computed {
    const char* type;
    const char* operation;
    Bits expected;
  };
  // %a is 29, %b is -7, %yes is true, %x is 1.5 and %v is (29, 2, 3). %rN is the result of row N.
  const std::vector<Computed> rows = {
      {"uint", "IAdd %a %b", 22},
      {"uint", "ISub %b %r0", -29},
      {"int", "IMul %a %b", -203},
      {"uint", "UDiv %r1 %a", 148102319},
      {"int", "SDiv %a %b", -4},
      {"uint", "UMod %a %8u", 5},
      {"int", "SRem %a %9u", 2},
      {"int", "SMod %a %6u", 5},
      {"int", "SNegate %b", 7},
      {"int", "Not %b", 6},
      {"uint", "ShiftLeftLogical %a %3u", 232},
      {"int", "ShiftRightLogical %b %a", 7},
      {"int", "ShiftRightArithmetic %b %1u", -4},
      {"uint", "BitwiseAnd %a %b", 25},
      {"uint", "BitwiseOr %a %b", -3},
      {"uint", "BitwiseXor %a %b", -28},
      {"bool", "IEqual %a %b", 0},
      {"bool", "INotEqual %a %b", 1},
      {"bool", "ULessThan %a %b", 1},
      {"bool", "SLessThan %a %b", 0},
      {"bool", "UGreaterThan %a %b", 0},
      {"bool", "SGreaterThan %a %b", 1},
      {"bool", "ULessThanEqual %b %a", 0},
      {"bool", "SLessThanEqual %b %b", 1},
      {"bool", "UGreaterThanEqual %b %a", 1},
      {"bool", "SGreaterThanEqual %b %a", 0},
      {"bool", "LogicalNot %yes", 0},
      {"bool", "LogicalAnd %yes %r16", 0},
      {"bool", "LogicalOr %r16 %yes", 1},
      {"bool", "LogicalEqual %yes %r17", 1},
      {"bool", "LogicalNotEqual %yes %r17", 0},
      {"uint", "Select %yes %a %5u", 29},
      {"float", "QuantizeToF16 %x", 1.5F},
      {"uint", "CompositeExtract %doubled 0", 58},
      {"uint", "CompositeExtract %shuffled 0", 6},
      {"uint", "CompositeExtract %shuffled 2", 29},
      {"uint", "CompositeExtract %inserted 1", 29},
      {"uint", "CompositeExtract %inserted 2", 6},
      {"int", "SConvert %short", 32759},
      {"uint", "CompositeExtract %table 1 1", 4},
      {"float", "FConvert %double", 1.5F},
  };
  Assembly parts{.capabilities = "OpCapability Int16\nOpCapability Float64",
                 .decorations = R"(
      OpDecorate %a SpecId 0
      OpDecorate %b SpecId 1
      OpDecorate %yes SpecId 2
      OpDecorate %x SpecId 3)",
                 .globals = R"(
      %int16 = OpTypeInt 16 1
      %float64 = OpTypeFloat 64
      %two_vectors = OpTypeArray %uint3 %2u
      %a = OpSpecConstant %uint 1
      %b = OpSpecConstant %int 1
      %yes = OpSpecConstantFalse %bool
      %x = OpSpecConstant %float 0
      %v = OpSpecConstantComposite %uint3 %a %2u %3u
      %doubled = OpSpecConstantOp %uint3 IAdd %v %v
      %shuffled = OpSpecConstantOp %uint3 VectorShuffle %v %doubled 5 1 0
      %inserted = OpSpecConstantOp %uint3 CompositeInsert %a %doubled 1
      %table = OpSpecConstantComposite %two_vectors %v %doubled
      %narrowed = OpSpecConstantOp %int16 SConvert %b
      %near_least = OpConstant %int16 -32766
      %offset = OpConstant %int16 -4
      %partly = OpSpecConstantOp %int16 IAdd %narrowed %near_least
      %short = OpSpecConstantOp %int16 IAdd %partly %offset
      %double = OpSpecConstantOp %float64 FConvert %x
      )"};
  for (std::size_t n = 0; n < rows.size(); ++n) {
    const std::string_view type = rows[n].type;
    parts.globals += text("%r{0} = OpSpecConstantOp %{1} {2}\n%at{0} = OpConstant %uint {0}\n", n,
                          type, rows[n].operation);
    const std::string word = type == "bool"   ? text("OpSelect %uint %r{} %1u %0u", n)
                             : type == "uint" ? text("OpCopyObject %uint %r{}", n)
                                              : text("OpBitcast %uint %r{}", n);
    parts.body += text(R"(
      %word{0} = {1}
      %out{0} = OpAccessChain %word_pointer %dst %0u %at{0}
      OpAtomicStore %out{0} %1u %0u %word{0})",
                       n, word);
  }
  LOAD_OR_EXPECT_MISSING(
      kernel, "shaderFloat64",
      device().load(assemble(parts),
                    {.constants = {{"0", 29}, {"1", -7}, {"2", true}, {"3", 1.5}}}));
  const auto dst = zeros(rows.size());
  kernel(Groups{1}, {{"dst", dst}});
  const Words words = dst.download();
  for (std::size_t n = 0; n < rows.size(); ++n)
    EXPECT_EQ(words[n], rows[n].expected.words[0]) << rows[n].operation;
}

TEST(Modules, ComputedConstantsSizeArraysAndVectorsTakeDynamicIndices) {
  const Examples examples = {
      {"uint all[size]; for (int k = i; k < size; ++k) all[k] = k * k; put(all[size - 1 + i])",
       {36}},
      {"put(tile.length()); put(size)", {14, 7}},
      {"put(insert(uvec3(1, 2, 3), 9u, 1u + u)); put(extract(uvec3(4, 5, 6), 2u + u))",
       {1, 9, 3, 6}},
  };
  expect_examples(load_examples(extensions("EXT_spirv_intrinsics") + R"(
    layout(constant_id = 0) const int half_size = 3;
    const int size = 2 * half_size + 1;
    shared uint tile[2 * size];
    spirv_instruction(id = 77) uint extract(uvec3 v, uint at);
    spirv_instruction(id = 78) uvec3 insert(uvec3 v, uint x, uint at);)",
                                examples),
                  examples);
}

}  // namespace
}  // namespace wavegrid::test
