// Specialization, the width of waves, caches and feedback.
#include <algorithm>
#include <cstring>

#include "driver/fixture.hpp"

namespace wavegrid::test {
namespace {

using std::uint32_t;
using Pipelines = DriverTest;

/// Values packed with no padding.
class Constants {
 public:
  template <class Value>
  Constants& add(uint32_t id, Value value) {
    entries_.push_back({id, static_cast<uint32_t>(bytes_.size()), sizeof value});
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    info_ = {static_cast<uint32_t>(entries_.size()), entries_.data(), bytes_.size(), bytes_.data()};
    return *this;
  }
  const VkSpecializationInfo* info() const { return &info_; }

 private:
  std::vector<VkSpecializationMapEntry> entries_;
  std::string bytes_;
  VkSpecializationInfo info_{};
};

Words result_of(Gpu& gpu, const Words& spirv, std::size_t count, const Adjustment& adjust) {
  VkDescriptorSetLayout set = gpu.set_layout({{0, storage, 1, compute}});
  VkComputePipelineCreateInfo info = gpu.pipeline_info(spirv, gpu.layout({set}));
  adjust(info);
  const Kernel kernel{set, info.layout, gpu.pipeline(info)};
  const Buffer out = gpu.buffer(Words(count));
  gpu.run(kernel, gpu.set(kernel, {out}));
  return out.read();
}

Words specialized(Gpu& gpu, const std::string& glsl, std::size_t count, const Constants& constants,
                  uint32_t minor = 5) {
  const std::string head =
      "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
      "layout(binding = 0) buffer B { uint o[]; };\n";
  return result_of(gpu, spirv_of(head + glsl, minor), count,
                   [&](auto& info) { info.stage.pSpecializationInfo = constants.info(); });
}

TEST_F(Pipelines, IntegersAndBoolsOfEverySizeAreSpecialized) {
  Constants constants;
  constants.add(2, std::int8_t{-3}).add(0, VK_TRUE).add(1, VK_FALSE).add(3, std::uint8_t{250});
  constants.add(4, std::int16_t{-300}).add(5, std::uint16_t{65000}).add(99, 7);
  constants.add(6, INT64_MIN + 1).add(7, UINT64_MAX - 1);
  EXPECT_EQ(specialized(*this, R"(
    layout(constant_id = 0) const bool yes = false;
    layout(constant_id = 1) const bool no = true;
    layout(constant_id = 2) const int8_t a = int8_t(0);
    layout(constant_id = 3) const uint8_t b = uint8_t(0);
    layout(constant_id = 4) const int16_t c = 0s;
    layout(constant_id = 5) const uint16_t d = 0us;
    layout(constant_id = 6) const int64_t e = 0;
    layout(constant_id = 7) const uint64_t f = 0;
    layout(constant_id = 8) const uint kept = 42;
    void main() {
      o[0] = uint(yes), o[1] = uint(no), o[2] = -int(a), o[3] = b, o[4] = -int(c), o[5] = d;
      o[6] = uint(e), o[7] = uint(e >> 32), o[8] = uint(f), o[9] = uint(f >> 32), o[10] = kept;
    })",
                        11, constants),
            (Words{1, 0, 3, 250, 300, 65000, 1, 0x80000000, 0xfffffffe, 0xffffffff, 42}));
}

TEST_F(Pipelines, FloatsKeepTheirBits) {
  struct Bits {
    std::uint16_t half;
    uint32_t single;
    uint32_t high;
  };
  // 1.5, -0, the least denormal, infinity, a quiet NaN with a payload, and a signalling one
  for (const Bits bits : {Bits{0x3e00, 0x3fc00000, 0x3ff80000},
                          {0x8000, 0x80000000, 0x80000000},
                          {1, 1, 1},
                          {0xfc00, 0xff800000, 0xfff00000},
                          {0xfe05, 0xffc00005, 0xfff80005},
                          {0x7c05, 0x7f800005, 0x7ff00005}}) {
    Constants constants;
    constants.add(0, bits.half).add(1, bits.single).add(2, std::uint64_t{bits.high} << 32);
    EXPECT_EQ(specialized(*this, R"(
      layout(constant_id = 0) const float16_t a = 0.0hf;
      layout(constant_id = 1) const float b = 0;
      layout(constant_id = 2) const double c = 0;
      void main() {
        o[0] = float16BitsToUint16(a), o[1] = floatBitsToUint(b), o[2] = unpackDouble2x32(c).y;
      })",
                          3, constants),
              (Words{bits.half, bits.single, bits.high}));
  }
}

// SPIR-V 1.6 says it by LocalSizeId, which came with maintenance4.
TEST_F(Pipelines, ConstantsSizeTheGroupAndItsSharedMemory) {
  Constants constants;
  constants.add(0, 5).add(1, 3);
  for (const uint32_t minor : {3U, 6U}) {
    EXPECT_EQ(specialized(*this, R"(
      layout(local_size_x_id = 0, local_size_y = 2, local_size_z_id = 1) in;
      layout(constant_id = 0) const uint x = 1;
      shared uint row[2 * x];
      void main() {
        uvec3 id = gl_LocalInvocationID;
        if (id.z == 0) row[gl_LocalInvocationIndex] = id.x;
        barrier();
        atomicAdd(o[0], 1), atomicMax(o[1], id.z), atomicMax(o[2], row[2 * x - 1]);
      })",
                          3, constants, minor),
              (Words{30, 2, 4}));
  }
}

TEST_F(Pipelines, TheGroupSizeThatWavegridsModuleReadsCanBeSet) {
  Words spirv = spirv_of(R"(
    layout(binding = 0) buffer B { uint o; };
    layout(constant_id = 1234) const uint value = 0;
    void main() { o = value; })");
  constexpr uint32_t id = 0x57470003;  // which is too large for glslang
  std::ranges::replace(spirv, 1234U, id);
  Constants constants;
  constants.add(id, 7);
  EXPECT_EQ(result_of(*this, spirv, 1,
                      [&](auto& info) { info.stage.pSpecializationInfo = constants.info(); }),
            Words{7});
}

/// The width that the kernel is told, the lanes in each wave, and the number of waves.
Words waves_of(Gpu& gpu, uint32_t pinned, VkPipelineShaderStageCreateFlags flags = 0) {
  static const Words spirv = spirv_of(R"(
    #extension GL_KHR_shader_subgroup_ballot : require
    layout(local_size_x = 128) in;
    layout(binding = 0) buffer B { uint width, lanes, waves; };
    void main() {
      uint here = subgroupBallotBitCount(subgroupBallot(true));
      if (subgroupElect()) atomicMax(width, gl_SubgroupSize), atomicOr(lanes, here), atomicAdd(waves, 1);
    })");
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo pin{
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, nullptr, pinned};
  return result_of(gpu, spirv, 3, [&](auto& info) {
    info.stage.pNext = pinned != 0 ? &pin : nullptr;
    info.stage.flags = flags;
  });
}

TEST(Waves, HaveTheWidthOfTheDevice) {
  const std::pair<const char*, uint32_t> devices[] = {{"4", 4},
                                                      {"8", 8},
                                                      {"16", 16},
                                                      {"32", 32},
                                                      {"64", 64},
                                                      {"128", 128},
                                                      {"adreno", 64},
                                                      {"adreno@128", 128},
                                                      {"mali-bifrost", 8},
                                                      {"vulkan-minimum@4", 4}};
  for (const auto& [name, width] : devices) {
    Gpu gpu({.as = name});
    EXPECT_EQ(waves_of(gpu, 0), (Words{width, width, 128 / width})) << name;
  }
}

TEST(Waves, HaveTheWidthThatAPipelinePins) {
  Gpu gpu({.as = ""});
  constexpr auto full = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  for (uint32_t width = 4; width <= 128; width *= 2) {
    EXPECT_EQ(waves_of(gpu, width, full), (Words{width, width, 128 / width}));
  }
  EXPECT_EQ(
      waves_of(gpu, 0, full | VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT),
      (Words{32, 32, 4}));
}

constexpr const char* write_seven =
    "layout(binding = 0) buffer B { uint o; }; void main() { o = 7; }";

TEST_F(Pipelines, ACacheHasTheStandardHeaderAndTakesAnyData) {
  const auto cache_of = [&](const void* data, std::size_t size) {
    return make(vkCreatePipelineCache, vkDestroyPipelineCache,
                {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO, nullptr, 0, size, data});
  };
  VkPipelineCache cache = cache_of("another driver's", 16);
  const VkComputePipelineCreateInfo info = pipeline_info(spirv_of("void main() {}"), layout({}));
  VkPipeline made = nullptr;
  EXPECT_OK(vkCreateComputePipelines(device, cache, 1, &info, nullptr, &made));
  vkDestroyPipeline(device, made, nullptr);

  VkPipelineCacheHeaderVersionOne header{};
  std::size_t size = sizeof header - 1;
  EXPECT_EQ(vkGetPipelineCacheData(device, cache, &size, &header), VK_INCOMPLETE);
  EXPECT_EQ(size, 0U);
  EXPECT_OK(vkGetPipelineCacheData(device, cache, &size, nullptr));
  ASSERT_EQ(size, sizeof header);
  EXPECT_OK(vkGetPipelineCacheData(device, cache, &size, &header));
  VkPhysicalDeviceProperties properties{};
  vkGetPhysicalDeviceProperties(physical, &properties);
  EXPECT_EQ(header.headerSize, 32U);
  EXPECT_EQ(header.headerVersion, VK_PIPELINE_CACHE_HEADER_VERSION_ONE);
  EXPECT_EQ(std::memcmp(header.pipelineCacheUUID, properties.pipelineCacheUUID, VK_UUID_SIZE), 0);
  EXPECT_OK(vkMergePipelineCaches(device, cache_of(&header, size), 1, &cache));
}

TEST_F(Pipelines, OneThatMayNotBeCompiledIsLeftOutAndHasNoFeedback) {
  std::vector infos(3, pipeline_info(spirv_of("void main() {}"), layout({})));
  const VkPipelineCreationFeedback stale{~0U, 0};
  std::vector feedback(4, stale);
  const VkPipelineCreationFeedbackCreateInfo asked[] = {
      {VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO, nullptr, feedback.data(), 1,
       &feedback[1]},
      {VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO, nullptr, &feedback[2], 1,
       &feedback[3]}};
  infos[0].pNext = &asked[0];
  infos[1].pNext = &asked[1];
  const auto which_are_made = [&](VkPipelineCreateFlags more) {
    infos[1].flags = VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT | more;
    VkPipeline made[3] = {};
    EXPECT_EQ(vkCreateComputePipelines(device, nullptr, 3, infos.data(), nullptr, made),
              VK_PIPELINE_COMPILE_REQUIRED);
    std::string marks;
    for (VkPipeline one : made) {
      marks += one != nullptr ? '+' : '-';
      vkDestroyPipeline(device, one, nullptr);
    }
    return marks;
  };
  EXPECT_EQ(which_are_made(0), "+-+");
  EXPECT_EQ(which_are_made(VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT), "+--");
  for (std::size_t i = 0; i < feedback.size(); ++i) {
    EXPECT_EQ(feedback[i].flags, i < 2 ? VkFlags{VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT} : 0) << i;
  }
  EXPECT_GT(feedback[0].duration, 0U);
}

TEST_F(Pipelines, OneOutlivesItsModuleAndItsLayout) {
  Kernel program = kernel(write_seven, {storage});
  const Words spirv = spirv_of(write_seven);
  VkComputePipelineCreateInfo info = pipeline_info(spirv, nullptr);
  const VkShaderModuleCreateInfo code{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                      4 * spirv.size(), spirv.data()};
  must(vkCreateShaderModule(device, &code, nullptr, &info.stage.module));
  const VkPushConstantRange range{compute, 0, 128};
  const VkPipelineLayoutCreateInfo shape{
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &program.set_layout, 1, &range};
  must(vkCreatePipelineLayout(device, &shape, nullptr, &info.layout));
  program.pipeline = pipeline(info);
  vkDestroyShaderModule(device, info.stage.module, nullptr);
  vkDestroyPipelineLayout(device, info.layout, nullptr);
  const Buffer out = buffer({0});
  run(program, set(program, {out}));
  EXPECT_EQ(out.read(), Words{7});
}

}  // namespace
}  // namespace wavegrid::test
