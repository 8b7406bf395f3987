#include "geometry/profile.hpp"

#include <wavegrid/profile.hpp>

#include "common.hpp"
#include "engine/identity.hpp"

namespace wavegrid::test {
namespace {

using geometry::built_in_profile;
using geometry::parse_profile;

DeviceInfo with(const std::string& members) {
  return parse_profile(R"({"version": 1, )" + members + "}");
}

DeviceInfo with_limits(const std::string& base, const std::string& limits) {
  return with(R"("base": ")" + base + R"(", "limits": {)" + limits + "}");
}

Words widths(const DeviceInfo& info) {
  return {info.limits.min_width, info.limits.width, info.limits.max_width};
}

TEST(Profile, BuiltInOnesHaveTheirGpusWidthsAndLimits) {
  struct Row {
    std::string id;
    Words widths;
    std::uint32_t vendor, threads, shared_kib;
  };
  const std::vector<Row> rows{{"adreno", {64, 64, 128}, 0x5143, 1024, 32},
                              {"amd-gcn", {64, 64, 64}, 0x1002, 1024, 32},
                              {"amd-rdna", {32, 64, 64}, 0x1002, 1024, 32},
                              {"apple", {32, 32, 32}, 0x106b, 1024, 32},
                              {"intel-xe", {8, 32, 32}, 0x8086, 1024, 48},
                              {"mali-bifrost", {4, 8, 8}, 0x13b5, 384, 32},
                              {"mali-valhall", {16, 16, 16}, 0x13b5, 512, 32},
                              {"nvidia-ada", {32, 32, 32}, 0x10de, 1024, 48},
                              {"nvidia-hopper", {32, 32, 32}, 0x10de, 1024, 48},
                              {"vulkan-minimum", {4, 32, 128}, 0, 128, 16}};
  const std::vector<DeviceInfo> all = profiles();
  ASSERT_EQ(all.size(), rows.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    SCOPED_TRACE(rows[i].id);
    EXPECT_EQ(all[i].id, rows[i].id);
    EXPECT_EQ(widths(all[i]), rows[i].widths);
    EXPECT_EQ(all[i].vendor_id, rows[i].vendor);
    EXPECT_EQ(all[i].limits.max_group_threads, rows[i].threads);
    EXPECT_EQ(all[i].limits.max_shared_bytes, rows[i].shared_kib * 1024);
    EXPECT_EQ(all[i].groups_keep_running, rows[i].vendor == 0x10de);
    EXPECT_EQ(all[i].has("subgroupPartitioned"), rows[i].vendor == 0x10de);
    EXPECT_TRUE(all[i].has("subgroupBallot"));
    EXPECT_TRUE(std::ranges::includes(geometry::known_features(), all[i].features));
  }
  EXPECT_EQ(built_in_profile("nvidia").id, "nvidia-hopper");
  const DeviceInfo least = built_in_profile("vulkan-minimum");
  EXPECT_EQ(least.limits.max_buffers, 4);
  EXPECT_FALSE(least.has("bufferDeviceAddress") || least.has("shaderBufferInt64Atomics"));
}

TEST(Profile, WhatIsWrittenReadsBack) {
  for (const DeviceInfo& profile : profiles()) {
    const DeviceInfo read = parse_profile(to_profile_json(profile));
    EXPECT_EQ(read.name, profile.name);
    EXPECT_EQ(read.vendor_id, profile.vendor_id);
    EXPECT_EQ(read.spirv_minor, profile.spirv_minor);
    EXPECT_EQ(read.groups_keep_running, profile.groups_keep_running);
    EXPECT_EQ(read.limits, profile.limits);
    EXPECT_EQ(read.compute_unit, profile.compute_unit);
    EXPECT_EQ(read.features, profile.features);
  }
  DeviceInfo odd = engine::describe("cpu");
  odd.name = "a \"GPU\"\n\xff";
  odd.features = {};
  const DeviceInfo read = parse_profile(to_profile_json(odd));
  EXPECT_EQ(read.limits, odd.limits);
  EXPECT_EQ(read.name, "a \"GPU\"\n\xEF\xBF\xBD");
  EXPECT_EQ(read.features, odd.features);
}

TEST(Profile, WhatIsAbsentComesFromTheBase) {
  EXPECT_EQ(parse_profile(R"({"version": 1})").limits, built_in_profile("vulkan-minimum").limits);
  const DeviceInfo mine = with(R"("base": "amd-rdna", "limits": {"max_shared_bytes": 65536.0},
      "vendor_id": 7, "spirv": 1.4, // as an older driver
      "remove_features": ["shaderFloat64"], "add_features": ["subgroupPartitioned"])");
  Limits expected = built_in_profile("amd-rdna").limits;
  expected.max_shared_bytes = 65536;
  EXPECT_EQ(mine.limits, expected);
  EXPECT_EQ(mine.vendor_id, 7);
  EXPECT_EQ(mine.spirv_minor, 4);
  EXPECT_TRUE(mine.has("shaderInt64") && mine.has("subgroupPartitioned"));
  EXPECT_FALSE(mine.has("shaderFloat64"));
  EXPECT_EQ(with(R"("base": "apple", "features": ["b", "a", "b"])").features,
            (std::vector<std::string>{"a", "b"}));
}

TEST(Profile, OneLimitCanChangeAlone) {
  const DeviceInfo narrow = with_limits("nvidia", R"("width": 8)");
  EXPECT_EQ(widths(narrow), (Words{8, 8, 8}));
  EXPECT_EQ(narrow.limits.max_group_waves, 128);
  EXPECT_EQ(widths(with_limits("intel-xe", R"("max_width": 16)")), (Words{8, 16, 16}));
  EXPECT_EQ(with_limits("nvidia", R"("max_group_threads": 64)").limits.default_group_threads, 64);
}

TEST(Profile, TakesAByteOrderMarkAndUtf16) {
  const std::string plain = R"({"version": 1, "base": "adreno"})";
  std::string wide = "\xFF\xFE";
  for (const char c : plain) wide += {c, '\0'};
  EXPECT_EQ(parse_profile("\xEF\xBB\xBF" + plain).vendor_id, 0x5143);
  EXPECT_EQ(parse_profile(wide).vendor_id, 0x5143);
}

TEST(Profile, BadFilesAreExplained) {
  EXPECT_REFUSED(parse_profile(""), "not JSON");
  EXPECT_REFUSED(parse_profile("{\n\"version\": 1,\n}"), "not JSON", "line 3");
  EXPECT_REFUSED(parse_profile("[1]"), "no `version`");
  EXPECT_REFUSED(parse_profile(std::string(100000, '[')), "nests");
  EXPECT_REFUSED(parse_profile(R"({"version": 2, "new": 1})"), "`version`", "update wavegrid");
  EXPECT_REFUSED(with(R"("limit": {})"), "`limit`", "Did you mean `limits`?");
  EXPECT_REFUSED(with(R"("width": 8)"), "inside `limits`");
  EXPECT_REFUSED(with(R"("name": "a", "name": "b")"), "`name` is given twice");
  EXPECT_REFUSED(with(R"("name": 5)"), "`name`", "text");
  EXPECT_REFUSED(with(R"("base": "aple")"), "`base`", "Did you mean `apple`?");
  EXPECT_REFUSED(with(R"("vendor_id": "10de")"), "`vendor_id`", "0x10de");
  EXPECT_REFUSED(with(R"("spirv": "1.7")"), "`spirv`", "1.6");
  EXPECT_REFUSED(with(R"("groups_keep_running": 1)"), "true or false");
  EXPECT_REFUSED(with(R"("limits": [])"), "`limits`", "an object");
  EXPECT_REFUSED(with(R"("features": "all")"), "`features`", "a list");
  EXPECT_REFUSED(with(R"("remove_features": ["shaderint8"])"), "Did you mean `shaderInt8`?");
  EXPECT_REFUSED(with(R"("add_features": ["shaderInt8"], "remove_features": ["shaderInt8"])"),
                 "added too");
}

TEST(Profile, BadLimitsAreExplained) {
  const auto read = [](const std::string& limits) { with_limits("nvidia", limits); };
  EXPECT_REFUSED(read(R"("max_bufers": 4)"), "`limits`", "Did you mean `max_buffers`?");
  for (const std::string value : {"0", "-1", "1.5", "\"4\"", "null", "4294967296", "1e30"}) {
    EXPECT_REFUSED(read(R"("max_buffers": )" + value), "`max_buffers`", "from 1 to 4294967295");
  }
  for (const std::string value : {"2", "48", "256"}) {
    EXPECT_REFUSED(read(R"("width": )" + value), "`width`", "power of two from 4 to 128");
  }
  EXPECT_REFUSED(read(R"("min_width": 64)"), "`min_width` is 64", "`max_width` 32");
  EXPECT_REFUSED(read(R"("width": 64, "min_width": 8)"), "`width` 64", "`max_width` 32");
  EXPECT_REFUSED(read(R"("max_group_size": [8, 8])"), "three numbers");
  EXPECT_REFUSED(read(R"("max_group_size": [8, 0, 8])"), "`max_group_size`", "along y");
  EXPECT_REFUSED(read(R"("buffer_alignment": 24)"), "`buffer_alignment`", "power of two");
  EXPECT_REFUSED(read(R"("default_group_threads": 2048)"), "at most `max_group_threads`");
}

TEST(CpuIdentity, TheEngineAsItself) {
  const DeviceInfo plain = engine::list().at(0);
  EXPECT_EQ(plain.id, "cpu");
  EXPECT_EQ(plain.name, "wavegrid CPU engine");
  EXPECT_EQ(plain.kind, DeviceInfo::Kind::engine);
  EXPECT_EQ(widths(plain), (Words{4, 32, 128}));
  EXPECT_TRUE(plain.groups_keep_running);
  EXPECT_TRUE(plain.has("subgroupPartitioned") && plain.has("shaderSharedFloat16AtomicAdd"));
  EXPECT_FALSE(plain.has("cooperativeMatrix") || plain.has("shaderRoundingModeRTZFloat32"));
  for (std::uint32_t width = 4; width <= 128; width *= 2) {
    const DeviceInfo info = engine::describe("cpu:" + std::to_string(width));
    EXPECT_EQ(widths(info), Words(3, width));
    EXPECT_EQ(info.limits.max_group_threads, 1024);
    EXPECT_EQ(info.features, plain.features);
  }
}

TEST(CpuIdentity, TheEngineAsAProfile) {
  const DeviceInfo hopper = engine::describe("cpu:nvidia");
  EXPECT_EQ(hopper.id, "cpu:nvidia");
  EXPECT_EQ(hopper.name, "wavegrid CPU engine as NVIDIA Hopper");
  EXPECT_EQ(hopper.vendor_id, 0x10de);
  EXPECT_FALSE(hopper.has("cooperativeMatrix"));
  EXPECT_EQ(widths(engine::describe("cpu:intel-xe")), (Words{8, 32, 32}));
  const DeviceInfo narrow = engine::describe("cpu:intel-xe@8");
  EXPECT_EQ(widths(narrow), (Words{8, 8, 8}));
  EXPECT_EQ(narrow.limits.max_group_threads, 64 * 8);
  EXPECT_EQ(engine::describe("cpu:mali-bifrost@4").limits.max_group_threads, 384);
}

TEST(CpuIdentity, AFileIsCutDownToTheEngine) {
  const TemporaryFolder folder;
  const std::string path = folder.write("me@home.JSON", R"({"version": 1, "base": "amd-rdna",
      "limits": {"max_group_threads": 4096, "default_group_threads": 2048, "max_group_waves": 128,
                 "max_shared_bytes": 9000000, "max_allocation_bytes": 1e15, "memory_bytes": 1},
      "features": ["shaderInt8", "rayQuery"]})");
  const DeviceInfo info = engine::describe("cpu:" + path);
  EXPECT_EQ(info.name, "wavegrid CPU engine as " + path);
  EXPECT_EQ(info.limits.max_group_threads, 1024);
  EXPECT_EQ(info.limits.default_group_threads, 1024);
  EXPECT_EQ(info.limits.max_shared_bytes, 1 << 20);
  EXPECT_EQ(info.limits.memory_bytes, engine::describe("cpu").limits.memory_bytes);
  EXPECT_EQ(info.limits.max_allocation_bytes,
            std::min<std::uint64_t>(0xffff0000, info.limits.memory_bytes));
  EXPECT_EQ(info.features, std::vector<std::string>{"shaderInt8"});
  EXPECT_EQ(widths(engine::describe("cpu:" + path + "@32")), (Words{32, 32, 32}));
}

TEST(CpuIdentity, BadNamesAreExplained) {
  EXPECT_REFUSED(engine::describe("cpu32"), "cpu:WIDTH");
  EXPECT_REFUSED(engine::describe("cpu:"), "adreno", "a width");
  EXPECT_REFUSED(engine::describe("cpu:48"), "48", "power of two from 4 to 128");
  EXPECT_REFUSED(engine::describe("cpu:mali-valhal"), "Did you mean `mali-valhall`?");
  EXPECT_REFUSED(engine::describe("cpu:apple@16"), "only 32", "cpu:16");
  EXPECT_REFUSED(engine::describe("cpu:adreno@32"), "64 to 128");
  EXPECT_REFUSED(engine::describe("cpu:adreno@wide"), "`wide` is not a width");
  EXPECT_REFUSED(engine::describe("cpu:absent.json"), "cannot read absent.json");
  const TemporaryFolder folder;
  const auto open = [&](const std::string& contents) {
    engine::describe("cpu:" + folder.write("gpu.json", contents).string());
  };
  EXPECT_REFUSED(open(R"({"version": 1, "limits": {"width": 3}})"), "gpu.json: `limits`: `width`");
  EXPECT_REFUSED(open(std::string(2 << 20, ' ')), "gpu.json", "1 MiB");
}

}  // namespace
}  // namespace wavegrid::test
