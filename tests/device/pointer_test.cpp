// Pointers as values, and the copies that no GLSL compiler writes.
//
// Vulkan's validation layer reports a false hazard on a buffer that is reached only in these ways,
// so each kernel also has a plain load or store, whose result it does not need.
#include "device/instructions.hpp"
#include "driver_faults.hpp"

namespace wavegrid::test {
namespace {

constexpr const char* variable_pointers = "OpCapability VariablePointers";

/// Word k of `src` is 100 + k. Thread t must leave `expected(t)` in word t of `dst`.
void expect_words(const Kernel& kernel,
                  const std::function<std::uint32_t(std::uint32_t)>& expected) {
  Words src = iota(200);
  for (std::uint32_t& word : src) word += 100;
  const auto dst = zeros(assembly_threads);
  kernel(Groups{1}, {{"src", device().upload(src).as<std::byte>()}, {"dst", dst.as<std::byte>()}});
  Words words = iota(assembly_threads);
  std::ranges::transform(words, words.begin(), expected);
  EXPECT_EQ(dst.download(), words);
}

TEST(VariablePointers, SelectBetweenBuffersAndPassThroughCalls) {
  if (is_nvidia(device().info()) && device().info().has("variablePointers")) {
    GTEST_SKIP() << "NVIDIA's driver fails to compile this valid module";
  }
  LOAD_OR_EXPECT_MISSING(kernel, "variablePointers",
                         device().load(assemble({.capabilities = variable_pointers,
                                                 .globals = R"(
      %slot = OpTypePointer Function %word_pointer
      %chooser = OpTypeFunction %word_pointer %bool %word_pointer %word_pointer
      %choose = OpFunction %word_pointer None %chooser
      %first = OpFunctionParameter %bool
      %a = OpFunctionParameter %word_pointer
      %b = OpFunctionParameter %word_pointer
      %start = OpLabel
      %chosen = OpSelect %word_pointer %first %a %b
      OpReturnValue %chosen
      OpFunctionEnd)",
                                                 .locals = "%kept = OpVariable %slot Function",
                                                 .body = R"(
      %in = OpAccessChain %word_pointer %src %0u %id
      %out = OpAccessChain %word_pointer %dst %0u %id
      %plain = OpLoad %uint %in
      OpStore %out %7u
      %low = OpBitwiseAnd %uint %id %1u
      %odd = OpIEqual %bool %low %1u
      %pointer = OpFunctionCall %word_pointer %choose %odd %in %out
      OpStore %kept %pointer
      %again = OpLoad %word_pointer %kept
      %old = OpAtomicIAdd %uint %again %1u %0u %2u
      %new = OpLoad %uint %again
      %sum = OpIAdd %uint %old %new
      OpStore %out %sum)"})));
  expect_words(kernel, [](std::uint32_t t) { return t % 2 == 1 ? 2 * (100 + t) + 2 : 16; });
}

TEST(VariablePointers, WalkAnArrayInALoopAndCompare) {
  const Source source =
      assemble({.spirv_minor = 4,
                .capabilities = variable_pointers,
                .decorations = "OpDecorate %word_pointer ArrayStride 4",
                .globals = "%back = OpConstant %int -1\n%null = OpConstantNull %word_pointer",
                .body = R"(
      %begin = OpAccessChain %word_pointer %src %0u %2u
      %plain = OpLoad %uint %begin
      %end = OpPtrAccessChain %word_pointer %begin %id
      OpBranch %head
      %head = OpLabel
      %at = OpPhi %word_pointer %end %entry %next %step
      %sum = OpPhi %uint %0u %entry %more %step
      %done = OpPtrEqual %bool %at %begin
      OpLoopMerge %after %step None
      OpBranchConditional %done %after %step
      %step = OpLabel
      %next = OpPtrAccessChain %word_pointer %at %back
      %word = OpLoad %uint %next
      %more = OpIAdd %uint %sum %word
      OpBranch %head
      %after = OpLabel
      %distance = OpPtrDiff %int %at %end
      %small = OpULessThan %bool %id %5u
      %maybe = OpSelect %word_pointer %small %null %at
      %there = OpPtrNotEqual %bool %maybe %null
      %factor = OpSelect %uint %there %3u %2u
      %scaled = OpIMul %uint %sum %factor
      %result = OpIAdd %uint %scaled %distance
      %out = OpAccessChain %word_pointer %dst %0u %id
      OpStore %out %result)"});
  if (!takes_version_or_refuses(4, source)) return;
  LOAD_OR_EXPECT_MISSING(kernel, "variablePointers", device().load(source));
  expect_words(kernel,
               [](std::uint32_t t) { return (102 * t + t * (t - 1) / 2) * (t < 5 ? 2 : 3) - t; });
}

TEST(VariablePointers, SelectBetweenSharedArrays) {
  LOAD_OR_EXPECT_MISSING(kernel, "variablePointers",
                         device().load(assemble({.capabilities = variable_pointers,
                                                 .globals = R"(
      %20u = OpConstant %uint 20
      %fence = OpConstant %uint 0x108
      %tile = OpTypeArray %uint %20u
      %tile_pointer = OpTypePointer Workgroup %tile
      %cell_pointer = OpTypePointer Workgroup %uint
      %left = OpVariable %tile_pointer Workgroup
      %right = OpVariable %tile_pointer Workgroup)",
                                                 .body = R"(
      %in = OpAccessChain %word_pointer %src %0u %id
      %word = OpLoad %uint %in
      %left_cell = OpAccessChain %cell_pointer %left %id
      %right_cell = OpAccessChain %cell_pointer %right %id
      %small = OpULessThan %bool %id %7u
      %mine = OpSelect %cell_pointer %small %left_cell %right_cell
      %other = OpSelect %cell_pointer %small %right_cell %left_cell
      OpStore %mine %word
      OpStore %other %id
      OpControlBarrier %2u %2u %fence
      %next = OpIAdd %uint %id %1u
      %neighbour = OpUMod %uint %next %20u
      %cell = OpAccessChain %cell_pointer %left %neighbour
      %out = OpAccessChain %word_pointer %dst %0u %id
      OpStore %out %0u
      OpCopyMemory %out %cell)"})));
  expect_words(kernel, [](std::uint32_t t) { return (t + 1) % 20 + ((t + 1) % 20 < 7 ? 100 : 0); });
}

TEST(Copies, OfMemoryAndBetweenLayouts) {
  const Source source = assemble({.spirv_minor = 4,
                                  .interface = "%items %saved",
                                  .decorations = R"(
      OpDecorate %spaced_pair ArrayStride 8
      OpMemberDecorate %spaced 0 Offset 4
      OpMemberDecorate %spaced 1 Offset 8
      OpDecorate %list ArrayStride 24
      OpDecorate %items_block Block
      OpMemberDecorate %items_block 0 Offset 0
      OpDecorate %items DescriptorSet 0
      OpDecorate %items Binding 0)",
                                  .globals = R"(
      %20u = OpConstant %uint 20
      %spaced_pair = OpTypeArray %uint %2u
      %spaced = OpTypeStruct %uint %spaced_pair
      %list = OpTypeRuntimeArray %spaced
      %items_block = OpTypeStruct %list
      %items_pointer = OpTypePointer StorageBuffer %items_block
      %spaced_pointer = OpTypePointer StorageBuffer %spaced
      %items = OpVariable %items_pointer StorageBuffer
      %pair = OpTypeArray %uint %2u
      %plain = OpTypeStruct %uint %pair
      %local_pointer = OpTypePointer Function %plain
      %private_pointer = OpTypePointer Private %plain
      %private_word = OpTypePointer Private %uint
      %saved = OpVariable %private_pointer Private)",
                                  .locals = "%local = OpVariable %local_pointer Function",
                                  .body = R"(
      %from_index = OpIAdd %uint %id %20u
      %from = OpAccessChain %spaced_pointer %items %0u %from_index
      %to = OpAccessChain %spaced_pointer %items %0u %id
      OpCopyMemory %to %from
      %loaded = OpLoad %spaced %to
      %logical = OpCopyLogical %plain %loaded
      %same = OpCopyObject %plain %logical
      OpStore %local %same
      OpCopyMemory %saved %local
      %low = OpBitwiseAnd %uint %id %1u
      %element = OpInBoundsAccessChain %private_word %saved %1u %low
      %out = OpAccessChain %word_pointer %dst %0u %id
      OpStore %out %0u
      OpCopyMemory %out %element
      %changed = OpCompositeInsert %plain %9u %same 1 0
      %back = OpCopyLogical %spaced %changed
      OpStore %from %back)"});
  if (!takes_version_or_refuses(4, source)) return;
  Words items = iota(std::size_t{6} * 40);
  const auto src = device().upload(items);
  const auto dst = zeros(assembly_threads);
  device().load(source)(Groups{1}, {{"0.0", src.as<std::byte>()}, {"dst", dst}});
  Words picked;
  for (std::uint32_t t = 0; t < assembly_threads; ++t) {
    for (const std::uint32_t member : {1U, 2U, 4U}) items[6 * t + member] += 120;
    items[6 * t + 122] = 9;
    picked.push_back(6 * t + 122 + t % 2 * 2);
  }
  EXPECT_EQ(dst.download(), picked);
  EXPECT_EQ(src.download(), items);
}

}  // namespace
}  // namespace wavegrid::test
