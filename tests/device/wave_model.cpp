#include "device/wave_model.hpp"

#include <map>

#include "support/fail.hpp"

namespace wavegrid::test::model {
namespace {

constexpr std::uint32_t groups = 5;

/// Two full waves and a partial one.
std::uint32_t group_size() {
  return 2 * limits().width + limits().width / 2 + 1;
}

struct Thread {
  std::uint32_t takes_part, x, key;
  std::uint32_t wave = 0, lane = 0, width = 0;
};

std::vector<Thread> make_threads() {
  const std::uint32_t size = group_size();
  const Words random = random_words(std::size_t{3} * groups * size, std::uint64_t{1} << 32);
  std::vector<Thread> threads;
  for (std::size_t id = 0; 3 * id < random.size(); ++id) {
    const std::uint32_t chance = random[3 * id] % 12;
    const std::size_t lane = id % size % limits().width;
    const std::array<bool, groups> takes_part{true, true, chance < 9, chance < 3,
                                              lane >= limits().width * 3 / 4};
    // In the second group all keys agree, so that votes can pass.
    threads.push_back(
        {takes_part[id / size], random[3 * id + 1], id / size == 1 ? 1 : random[3 * id + 2] % 3});
  }
  return threads;
}

}  // namespace

std::optional<Result> Wave::x_of(std::uint32_t lane) const {
  const auto found = std::ranges::find(active, lane, &Lane::lane);
  return found == active.end() ? std::nullopt : std::optional(Result{found->x});
}

Result Wave::ballot(const std::function<bool(const Lane&)>& holds) const {
  Result mask{};
  for (const Lane& lane : active) {
    if (holds(lane)) mask.at(lane.lane / 32) |= 1U << lane.lane % 32;
  }
  return mask;
}

std::string extended_types() {
  std::string lines = explicit_types();
  for (const char* type : {"int8", "int16", "int64", "float16"})
    lines += extensions(text("EXT_shader_subgroup_extended_types_{}", type));
  return lines;
}

Kernel load(const std::string& declarations, const Operations& operations) {
  std::string body;
  for (const Operation& operation : operations)
    body += text("results[next++] = widen({});\n", operation.code);
  return glsl(extensions("KHR_shader_subgroup_ballot") + declarations +
              text(R"(
    struct Thread {{ uint takes_part, x, key, wave, lane, width; }};
    layout(local_size_x = {}) in;
    layout(binding = 0) buffer Threads {{ Thread threads[]; }};
    layout(binding = 1) writeonly buffer Results {{ uvec4 results[]; }};
    layout(push_constant) uniform Parameters {{ uint zero; }};
    uvec4 widen(uvec4 x) {{ return x; }}
    uvec4 widen(uvec2 x) {{ return uvec4(x, 0, 0); }}
    uvec4 widen(uint x) {{ return uvec4(x, 0, 0, 0); }}
    uvec4 widen(bool x) {{ return uvec4(x, 0, 0, 0); }}
    void main() {{
      uint id = gl_GlobalInvocationID.x, lane = gl_SubgroupInvocationID, width = gl_SubgroupSize;
      threads[id].wave = gl_WorkGroupID.x * gl_NumSubgroups + gl_SubgroupID;
      threads[id].lane = lane;
      threads[id].width = width;
      uint x = threads[id].x, key = threads[id].key, next = id * {}u;
      if (threads[id].takes_part != 0u) {{ {} }}
    }})",
                   group_size(), operations.size(), body));
}

void expect(const Kernel& kernel, const Operations& operations) {
  const auto thread_buffer = device().upload(make_threads());
  const auto result_buffer = device().allocate<Result>(thread_buffer.size() * operations.size());
  kernel(Groups{groups}, {{"threads", thread_buffer}, {"results", result_buffer}, {"zero", 0}});
  const std::vector<Thread> threads = thread_buffer.download();
  const std::vector<Result> results = result_buffer.download();

  std::map<std::uint32_t, Wave> waves;
  for (const Thread& thread : threads) {
    ASSERT_EQ(thread.width, limits().width);
    ASSERT_LT(thread.lane, thread.width);
    Wave& wave = waves[thread.wave];
    wave.width = thread.width;
    ASSERT_FALSE(wave.x_of(thread.lane)) << "two threads claim one lane";
    if (thread.takes_part != 0) wave.active.push_back({thread.lane, thread.x, thread.key});
  }
  for (auto& [number, wave] : waves) std::ranges::sort(wave.active, {}, &Lane::lane);

  for (std::size_t row = 0; row < operations.size(); ++row) {
    std::size_t defined = 0;
    for (std::size_t id = 0; id < threads.size(); ++id) {
      const Thread& thread = threads[id];
      if (thread.takes_part == 0) continue;
      const Wave& wave = waves[thread.wave];
      const auto expected = operations[row].host(wave, {thread.lane, thread.x, thread.key});
      if (!expected) continue;
      ++defined;
      const Result& got = results[id * operations.size() + row];
      EXPECT_EQ(got, *expected) << operations[row].code << " in lane " << thread.lane << " of "
                                << testing::PrintToString(wave.ballot([](auto&) { return true; }));
      if (got != *expected) break;
    }
    EXPECT_GT(defined, 0U) << operations[row].code;
  }
}

}  // namespace wavegrid::test::model
