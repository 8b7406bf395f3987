#include <spirv-tools/libspirv.hpp>

#include "common.hpp"
#include "compile/compiler.hpp"
#include "spirv/reflect.hpp"
#include "spirv/rewrite.hpp"
#include "spirv/validate.hpp"

namespace wavegrid::test {
namespace {

compile::Compiled build(const Source& source, const KernelOptions& options = {},
                        std::uint32_t spirv_minor = 5) {
  compile::CachedFrontEnd front_end(DiskCache::from_environment());
  return compile::Compiler(source, options, {.spirv_minor = spirv_minor}, front_end)
      .build(options.group_size, 32);
}

Source glsl(const std::string& code) {
  return Source::glsl("#version 450\n" + code);
}

/// The module as text, once it has been found valid.
std::string listing(const spirv::Module& module) {
  const Words words = spirv::serialize(module);
  spirv::validate(words);
  std::string text;
  spvtools::SpirvTools(SPV_ENV_VULKAN_1_3)
      .Disassemble(words, &text, SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES);
  return text;
}

int occurrences(const std::string& text, const std::string& part) {
  int count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

TEST(Rewrite, SetGroupSizeLeavesTheCompileTimeSize) {
  auto module =
      build(glsl("layout(local_size_x_id = 0) in; layout(binding = 0) buffer B { uint x; };"
                 "void main() { x = gl_WorkGroupSize.x; }"))
          .module;
  EXPECT_EQ(occurrences(listing(module), "BuiltIn WorkgroupSize"), 1);
  spirv::set_group_size(module, 7);
  const std::string after = listing(module);
  EXPECT_EQ(occurrences(after, "BuiltIn WorkgroupSize"), 0);
  EXPECT_EQ(occurrences(after, "LocalSize 7 1 1"), 1);
  EXPECT_EQ(occurrences(after, "OpSpecConstant %uint 256"), 1);
}

TEST(Rewrite, MatchBecomesOneBallotABit) {
  auto module =
      build(Source::slang("RWStructuredBuffer<uint> b; [numthreads(8, 1, 1)]"
                          "void main(uint i : SV_GroupIndex) { b[i] = WaveMatch(b[i]).x; }"))
          .module;
  EXPECT_EQ(occurrences(listing(module), "OpGroupNonUniformPartition"), 1);
  spirv::emulate_match(module);
  const std::string after = listing(module);
  EXPECT_EQ(occurrences(after, "artition"), 0);
  EXPECT_EQ(occurrences(after, "OpGroupNonUniformBallot "), 33);
  EXPECT_EQ(occurrences(after, "OpBranch"), 0);
}

TEST(Rewrite, ThePlacementGoesWhereThereIsRoom) {
  const auto before =
      build(glsl("layout(local_size_x = 8) in; layout(binding = 0) buffer B { uint x[]; };"
                 "layout(push_constant) uniform P { uint n; };"
                 "void main() { x[gl_GlobalInvocationID.x] = n; }"))
          .module;
  spirv::PlaceOptions options{.group_size = 8,
                              .guard = true,
                              .push_constant_bytes = 4,
                              .max_push_constant_bytes = 128,
                              .free_binding = 1};
  auto pushed = before;
  EXPECT_EQ(spirv::place_in_grid(pushed, options), 32U);
  EXPECT_EQ(occurrences(listing(pushed), "Binding 1"), 0);
  options.max_push_constant_bytes = 32;
  auto bound = before;
  EXPECT_FALSE(spirv::place_in_grid(bound, options));
  EXPECT_EQ(occurrences(listing(bound), "Binding 1"), 1);
}

TEST(Rewrite, ReconvergenceIsRequested) {
  auto module = build(glsl("layout(local_size_x = 8) in; void main() {}")).module;
  spirv::request_reconvergence(module);
  spirv::request_reconvergence(module);
  EXPECT_EQ(occurrences(listing(module), "MaximallyReconvergesKHR"), 1);
}

TEST(Rewrite, SlangForVulkan11KeepsItsAtomicLoads) {
  const auto module = build(Source::slang(R"(
    struct S { uint2 v; float a[3]; }
    RWStructuredBuffer<Atomic<uint>> flag;
    RWStructuredBuffer<S> s;
    [numthreads(1, 1, 1)] void main() {
      S first = s[0];
      first.v = select(flag[0].load() == 1, first.v, uint2(3, 4));
      s[1] = first;
    })"),
                            {}, 3)
                          .module;
  EXPECT_EQ(module.minor, 3U);
  EXPECT_EQ(occurrences(listing(module), "OpAtomicLoad"), 1);
}

TEST(Reflect, SeesLayoutUseAndSharedMemory) {
  const Signature signature = build(glsl(R"(
    layout(local_size_x = 8) in;
    layout(constant_id = 3) const uint rows = 2;
    struct Particle { vec3 position; uint id; mat2 turn; };
    layout(binding = 0) buffer In { Particle particles[]; };
    layout(binding = 1) buffer Out { uint count; float sums[]; } result;
    layout(push_constant) uniform P { uint unused; float scale; } pc;
    shared vec3 tile[rows * 5 + 1];
    void main() { tile[0] = particles[0].position; barrier(); result.sums[0] = tile[0].x * pc.scale; })"),
                                    {.constants = {{"rows", 4}}})
                                  .signature;
  EXPECT_EQ(signature.shared_bytes, 21U * 16);
  EXPECT_TRUE(signature.uses_barriers);
  EXPECT_FALSE(signature.find("unused")->used);
  EXPECT_TRUE(signature.find("pc.scale")->used);

  const Resource& input = signature.resources[signature.find("particles")->resource];
  EXPECT_FALSE(input.written);
  EXPECT_EQ(input.views[0].element.size, 32U);
  EXPECT_EQ(input.views[0].element.fields[1].offset, 12U);
  EXPECT_EQ(input.views[0].element.fields[2].type_name(), "float32[2][2]");
  const Resource& output = signature.resources[signature.find("Out")->resource];
  EXPECT_TRUE(output.written);
  EXPECT_EQ(output.views[0].header.size, 4U);
}

TEST(Reflect, AnUnusedImageMayHaveAnyFormat) {
  const std::string packed = "layout(binding = 0, rgb10_a2) uniform imageBuffer packed_texels;";
  EXPECT_EQ(build(glsl(packed + "void main() {}")).signature.find("packed_texels"), nullptr);
  EXPECT_REFUSED(build(glsl(packed + "void main() { imageStore(packed_texels, 0, vec4(1)); }")),
                 "`packed_texels`", "64-bit format", "rgba8");
}

TEST(Reflect, TheIndexDecidesWhichFeatureAnArrayNeeds) {
  using Names = std::vector<std::string>;
  const auto features = [](const std::string& index) {
    return build(Source::slang("RWStructuredBuffer<uint> b[2]; [numthreads(2, 1, 1)] void main("
                               "uint i : SV_GroupIndex, uint g : SV_GroupID) { b[" +
                               index + "][0] = 1; }"))
        .signature.features;
  };
  EXPECT_EQ(features("1"), Names{});
  EXPECT_EQ(features("g"), Names{"shaderStorageBufferArrayDynamicIndexing"});
  EXPECT_EQ(features("NonUniformResourceIndex(i)"),
            Names{"shaderStorageBufferArrayNonUniformIndexing"});
}

TEST(Reflect, RefusesByName) {
  EXPECT_REFUSED(
      build(Source::slang("SamplerCube<float> sky; RWStructuredBuffer<float> b;"
                          "[numthreads(1, 1, 1)] void main() { b[0] = sky.SampleLevel(1, 0); }")),
      "`sky`", "cube");
  EXPECT_REFUSED(build(glsl("layout(constant_id = 0) const int n = 1; shared uint s[n]; void "
                            "main() { s[0] = 1; }"),
                       {.constants = {{"n", 0}}}),
                 "length comes to 0");
}

TEST(Validate, EveryCutOfAModuleIsRefused) {
  const Source whole = Source::spirv(spirv::serialize(
      build(glsl("layout(binding = 0) buffer B { uint x; }; void main() { x = 1; }")).module));
  EXPECT_EQ(build(whole).entry, "main");
  for (std::size_t size = 0; size < whole.code.size(); size += 2) {
    EXPECT_REFUSED(build({Language::spirv, whole.code.substr(0, size), "cut.spv"}), "SPIR-V")
        << size;
  }
}

}  // namespace
}  // namespace wavegrid::test
