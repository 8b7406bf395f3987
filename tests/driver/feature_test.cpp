// What the driver advertises for kernels is used by one, under the validation layer. The engine's
// own tests go through these instructions in depth.
#include <sstream>

#include "driver/fixture.hpp"

namespace wavegrid::test {
namespace {

/// Eight threads run `body`, in which `i` is the thread's index and `o` is a word that starts at 0.
struct Trial {
  const char* extensions;  ///< Of GLSL, without `GL_`.
  const char* head;
  const char* body;
  std::uint32_t expected;
  const char* attributes = "";
};

constexpr Trial trials[] = {
    {"EXT_shader_8bit_storage", "layout(binding = 0) buffer C { uint8_t b[]; };",
     "if (i < 3) b[i] = uint8_t(i + 1);", 0x030201},
    {"EXT_shader_16bit_storage", "layout(binding = 0) buffer C { float16_t h[]; };",
     "if (i < 2) h[i] = float16_t(i + 1);", 0x40003c00},
    {"EXT_scalar_block_layout", "layout(binding = 0, scalar) buffer C { uvec3 v[]; };",
     "if (i == 0) o = v.length();", 4},
    {"EXT_shader_atomic_int64", "layout(binding = 0) buffer C { uint64_t w; };",
     "atomicAdd(w, uint64_t(i));", 28},
    {"EXT_shader_atomic_float", "layout(binding = 0) buffer C { float f; };",
     "atomicAdd(f, 0.125);", 0x3f800000},
    {"EXT_shader_atomic_float", "shared double d;",
     "if (i == 0) d = 0; barrier(); atomicAdd(d, 0.5); barrier(); o = uint(d);", 4},
    {"EXT_shader_atomic_float2", "layout(binding = 0) buffer C { float16_t h[]; };",
     "atomicAdd(h[0], 0.125hf); atomicMax(h[1], float16_t(i));", 0x47003c00},
    {"EXT_integer_dot_product", "",
     "o = dotPacked4x8AccSatEXT(0x01020304u + 0 * i, 0x01010102u, 100u);", 114},
    {"EXT_null_initializer", "shared uint z[8] = {};", "atomicAdd(o, z[i] + 1);", 8},
    {"EXT_shared_memory_block", "shared S { uint word; }; shared T { uint8_t bytes[4]; };",
     "if (i < 4) bytes[i] = uint8_t(i); barrier(); o = word;", 0x03020100},
    {"EXT_expect_assume", "", "assumeEXT(i < 8); atomicAdd(o, expectEXT(i, 0u));", 28},
    {"ARB_shader_clock EXT_shader_realtime_clock", "",
     "uint64_t a = clockARB(), b = clockRealtimeEXT(); o = uint(clockARB() >= a && "
     "clockRealtimeEXT() >= b);",
     1},
    {"KHR_memory_scope_semantics", "#pragma use_vulkan_memory_model\n",
     "atomicAdd(o, i, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease | "
     "gl_SemanticsMakeAvailable | gl_SemanticsMakeVisible);",
     28},
    {"ARB_shader_ballot", "", "o = uint(ballotARB(i % 2 == 0)) + 256 * readInvocationARB(i, 3);",
     0x355},
    {"ARB_shader_group_vote", "",
     "o = uint(anyInvocationARB(i == 7)) + 2 * uint(allInvocationsARB(i < 7));", 1},
    {"KHR_shader_subgroup_arithmetic EXT_shader_subgroup_extended_types_int8", "",
     "o = subgroupAdd(uint8_t(40 + i));", 348 % 256},
    {"KHR_shader_subgroup_ballot", "", "o = subgroupBroadcast(i, gl_NumWorkGroups.x + 4);", 5},
    {"KHR_shader_subgroup_rotate", "", "atomicOr(o, subgroupClusteredRotate(i, 1, 4) << 4 * i);",
     0x47650321},
    {"NV_shader_subgroup_partitioned", "",
     "atomicMax(o, subgroupPartitionedAddNV(i, subgroupPartitionNV(i % 2)));", 16},
    {"KHR_shader_subgroup_vote EXT_shader_quad_control", "",
     "atomicOr(o, uint(subgroupQuadAny(i == 5)) << i);", 0xf0},
    {"KHR_shader_subgroup_ballot EXT_maximal_reconvergence", "",
     "for (uint k = 0;; ++k) if (k == i / 4) { atomicMax(o, subgroupBallot(true).x); break; }",
     0xf0, "[[maximally_reconverges]]"},
    {"KHR_shader_subgroup_ballot EXT_subgroup_uniform_control_flow", "",
     "if (i < 3) atomicOr(o, 0x100); atomicOr(o, subgroupBallotBitCount(subgroupBallot(true)));",
     0x108, "[[subgroup_uniform_control_flow]]"},
    {"EXT_device_group", "", "o = gl_DeviceIndex + 1;", 1},
    // DenormPreserve, RoundingModeRTE and SignedZeroInfNanPreserve
    {"EXT_spirv_intrinsics", "spirv_execution_mode(capabilities = [4464], 4459, 32);",
     "atomicMax(o, floatBitsToUint(uintBitsToFloat(i) * 2));", 14},
    {"EXT_spirv_intrinsics", "spirv_execution_mode(capabilities = [4467], 4462, 32);",
     "atomicMax(o, uint(float((1 << 24) + i)) & 15);", 8},
    {"EXT_spirv_intrinsics", "spirv_execution_mode(capabilities = [4466], 4461, 32);",
     "atomicMax(o, floatBitsToUint(-float(i) * 0));", 0x80000000},
    // FPFastMathMode with nothing allowed, which needs the second set of float controls
    {"EXT_spirv_intrinsics", "",
     "spirv_decorate(extensions = [\"SPV_KHR_float_controls2\"], capabilities = [6029], 40, 0) "
     "float x = 1 / float(i); atomicMax(o, floatBitsToUint(x));",
     0x7f800000},
};

/// A structure of features with room for any, which the driver fills in.
struct Features {
  VkStructureType type;
  void* next = nullptr;
  VkBool32 values[16] = {};
};

TEST(Features, ThatAreAdvertisedWorkInAKernel) {
  std::vector<Features> features{
      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT},
      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT},
      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR},
      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_EXPECT_ASSUME_FEATURES_KHR},
      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT_CONTROLS_2_FEATURES_KHR},
      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR},
      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_QUAD_CONTROL_FEATURES_KHR},
      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_ROTATE_FEATURES_KHR},
      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR},
      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR}};
  for (std::size_t i = 1; i < features.size(); ++i) features[i - 1].next = &features[i];
  const Instance asked;
  VkPhysicalDeviceFeatures2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, features.data()};
  vkGetPhysicalDeviceFeatures2(asked.physical, &all);
  std::vector<VkExtensionProperties> offered(256);
  auto count = static_cast<std::uint32_t>(offered.size());
  must(vkEnumerateDeviceExtensionProperties(asked.physical, nullptr, &count, offered.data()));
  Options options{.features = features.data()};
  for (std::uint32_t i = 0; i < count; ++i) options.extensions.push_back(offered[i].extensionName);
  Gpu gpu(options);

  for (const Trial& trial : trials) {
    SCOPED_TRACE(trial.body);
    std::string glsl;
    std::istringstream names(std::string("EXT_shader_explicit_arithmetic_types ") +
                             trial.extensions);
    for (std::string name; names >> name;) glsl += "#extension GL_" + name + " : require\n";
    glsl += std::string(trial.head) +
            "layout(local_size_x = 8) in; layout(binding = 0) buffer B { uint o; };" +
            "void main() " + trial.attributes + " { uint i = gl_LocalInvocationIndex; " +
            trial.body + " }";
    const Buffer out = gpu.buffer(Words(12));
    EXPECT_EQ(said_by([&] {
                const Kernel kernel = gpu.kernel(glsl, {storage});
                gpu.run(kernel, gpu.set(kernel, {out}));
              }),
              "");
    EXPECT_EQ(out.words[0], trial.expected);
  }
}

TEST(Features, AKernelPrintsToStandardError) {
  Gpu gpu({.validate = false});  // which would take the instruction for itself
  const Kernel kernel = gpu.kernel(R"(
    #extension GL_EXT_debug_printf : require
    void main() { debugPrintfEXT("of %u groups\n", gl_NumWorkGroups.x); })",
                                   {});
  EXPECT_EQ(said_by([&] { gpu.run(kernel, nullptr); }), "of 1 groups\n");
}

}  // namespace
}  // namespace wavegrid::test
