// Shared memory's extensions, the Vulkan memory model, and buffer addresses.
#include "device/instructions.hpp"
#include "driver_faults.hpp"

namespace wavegrid::test {
namespace {

TEST(SharedMemory, StartsAsZerosInEveryGroupWhenAsked) {
  LOAD_OR_EXPECT_MISSING(kernel, "shaderZeroInitializeWorkgroupMemory",
                         glsl(extensions("EXT_null_initializer") + R"(
    struct Item { bool flag; vec2 pair; };
    layout(local_size_x = 50) in;
    layout(binding = 0) buffer Dst { uint dst[]; };
    shared uint count = {};
    shared Item items[200] = {};
    void main() {
      uint t = gl_LocalInvocationIndex, sum = 0u;
      atomicAdd(count, 1u);
      for (uint k = t; k < 200u; k += 50u) {
        sum += uint(items[k].flag) + uint(items[k].pair.y);
        items[k] = Item(true, vec2(7));
      }
      barrier();
      dst[gl_GlobalInvocationID.x] = 1000u * sum + count + uint(items[199u - t].pair.x);
    })"));
  const auto dst = zeros(std::size_t{64} * 50);
  kernel(Groups{64}, {{"dst", dst}});
  EXPECT_EQ(dst.download(), Words(dst.size(), 57));
}

TEST(SharedMemory, BlocksWithAnExplicitLayoutAliasEachOther) {
  const std::string code =
      extensions("EXT_shared_memory_block EXT_shader_explicit_arithmetic_types") + R"(
    layout(local_size_x = 16) in;
    layout(binding = 0) buffer Dst { uvec4 dst[]; };
    shared Bytes { uint8_t bytes[64]; };
    shared Shorts { layout(offset = 32) uint16_t shorts[16]; };
    shared Words { uint words[16]; };
    shared Quads { uvec4 quads[4]; };
    void main() {
      uint t = gl_LocalInvocationIndex;
      for (uint k = t; k < 64u; k += 16u) bytes[k] = uint8_t(k);
      barrier();
      dst[t].xyz = uvec3(words[t], shorts[t], quads[t / 4u][t % 4u]);
      barrier();
      atomicAdd(words[1], 0x100u);
      barrier();
      dst[t].w = bytes[5];
    })";
  if (device().info().spirv_minor < 4) {
    EXPECT_REFUSED(glsl(code), "SPIR-V");
    return;
  }
  LOAD_OR_EXPECT_MISSING(kernel, "workgroupMemoryExplicitLayout8BitAccess", glsl(code));
  const auto dst = zeros(64);
  kernel(Groups{1}, {{"dst", dst.as<std::byte>()}});
  Words expected;
  for (std::uint32_t t = 0; t < 16; ++t) {
    const std::uint32_t word = 0x03020100 + 0x04040404 * t;
    expected.insert(expected.end(), {word, 0x2120 + 0x0202 * t, word, 21});
  }
  EXPECT_EQ(dst.download(), expected);
}

TEST(MemoryModel, TheLastGroupToArriveSeesWhatAllOthersReleased) {
  LOAD_OR_EXPECT_MISSING(
      kernel, "vulkanMemoryModelDeviceScope",
      glsl("#pragma use_vulkan_memory_model\n" + extensions("KHR_memory_scope_semantics") + R"(
    layout(local_size_x = 24) in;
    layout(binding = 0) devicecoherent buffer Parts { uint parts[]; };
    layout(binding = 1) buffer Results { uint results[]; };
    shared uint ticket;
    const int both = gl_StorageSemanticsBuffer | gl_StorageSemanticsShared;
    const int exchange =
        gl_SemanticsAcquireRelease | gl_SemanticsMakeAvailable | gl_SemanticsMakeVisible;
    void main() {
      uint t = gl_LocalInvocationIndex;
      parts[gl_GlobalInvocationID.x] = gl_GlobalInvocationID.x;
      controlBarrier(gl_ScopeWorkgroup, gl_ScopeDevice, both, exchange);
      if (t == 0u) {
        uint mine = atomicAdd(results[0], 1u, gl_ScopeDevice, both, exchange);
        atomicStore(ticket, mine, gl_ScopeWorkgroup, both, gl_SemanticsRelease);
      }
      controlBarrier(gl_ScopeWorkgroup, gl_ScopeDevice, both, exchange);
      uint earlier = atomicLoad(ticket, gl_ScopeWorkgroup, both, gl_SemanticsAcquire);
      if (earlier + 1u < gl_NumWorkGroups.x) return;
      memoryBarrier(gl_ScopeQueueFamily, both, gl_SemanticsAcquire | gl_SemanticsMakeVisible);
      uint sum = 0u;
      for (uint k = t; k < parts.length(); k += 24u) sum += parts[k];
      atomicAdd(results[1], sum, gl_ScopeQueueFamily, 0, 0);
      if (t == 0u) atomicStore(results[2], 7u, gl_ScopeDevice, both, gl_SemanticsRelease);
    })"));
  constexpr std::uint32_t groups = 200;
  constexpr std::uint32_t threads = groups * 24;
  const auto results = zeros(3);
  kernel(Groups{groups}, {{"parts", zeros(threads)}, {"results", results}});
  EXPECT_EQ(results.download(), (Words{groups, threads * (threads - 1) / 2, 7}));
}

std::string references() {
  return extensions(
      "EXT_buffer_reference2 EXT_buffer_reference_uvec2 EXT_shader_explicit_arithmetic_types");
}

TEST(Addresses, ListsThatRunThroughSeveralBuffers) {
  LOAD_OR_EXPECT_MISSING(kernel, "bufferDeviceAddress", glsl(references() + R"(
    layout(buffer_reference) buffer Node;
    layout(buffer_reference, buffer_reference_align = 8)
    buffer Node { Node next; uint value, visits; };
    layout(local_size_x = 30) in;
    layout(binding = 0) readonly buffer Heads { uint64_t heads[]; };
    layout(binding = 1) buffer Sums { uint sums[]; };
    void main() {
      uint t = gl_LocalInvocationIndex;
      for (Node node = Node(heads[t]); uint64_t(node) != 0ul; node = node.next) {
        sums[t] = 3u * sums[t] + node.value;
        atomicAdd(node.visits, 1u);
      }
    })"));
  struct Node {
    std::uint64_t next;
    std::uint32_t value, visits;
  };
  // Node n is element n / 3 of buffer n % 3, and leads to node n - 1.
  const std::array pools{device().allocate<Node>(10), device().allocate<Node>(10),
                         device().allocate<Node>(10)};
  std::vector<std::uint64_t> heads;
  Words expected;
  for (std::uint32_t n = 0; n < 30; ++n) {
    const Buffer<Node> node = pools[n % 3].slice(n / 3, 1);
    node.upload({{n == 0 ? 0 : heads.back(), n + 100, 0}});
    heads.push_back(node.address());
    std::uint32_t sum = 0;
    for (std::uint32_t value = n + 100; value >= 100; --value) sum = 3 * sum + value;
    expected.push_back(sum);
  }
  const auto sums = zeros(30);
  kernel(Groups{1}, {{"heads", device().upload(heads)}, {"sums", sums}});
  EXPECT_EQ(sums.download(), expected);
  for (std::uint32_t n = 0; n < 30; ++n) EXPECT_EQ(pools[n % 3].download()[n / 3].visits, 30 - n);
}

TEST(Addresses, ArithmeticCastsAndSelection) {
  const Examples examples = {
      {"put(Word(base + 4ul * (5u + u)).value); put((Word(base) + (7 + i)).value)", {5, 7}},
      {"put(Word(base)[9 + i].value); put((Word(base + 40ul) - (3 + i)).value)", {9, 7}},
      {"put(int(Word(base + 24ul + u) - Word(base)))", {6}},
      {"put(Word(unpack32(base + 12ul + u)).value)", {3}},
      {"put(uint(pack64(uvec2(Word(base) + (2 + i))) - base))", {8}},
      {"put(Quad(Word(base) + (8 + i)).value)", {8, 9, 10, 11}},
      {"put(uint(Byte(base + 44ul + u).value))", {11}},
      {"put(Table(base).rows[2 + i][1 + i]); put(Table(base).tail[3 + i])", {5, 9}},
      {"Word a = Word(base + 4ul), b = Word(base + 8ul); put((u == 0u ? b : a).value)", {2}},
      {"Word all[3] = Word[](Word(base), Word(base) + 4, Word(base) + 6); put(all[1 + i].value)",
       {4}},
      {"put(after(Word(base) + i).value)", {1}},
  };
  LOAD_OR_EXPECT_MISSING(kernel, "bufferDeviceAddress",
                         load_examples(references() + R"(
    layout(buffer_reference, buffer_reference_align = 1) buffer Byte { uint8_t value; };
    layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };
    layout(buffer_reference, buffer_reference_align = 16) buffer Quad { uvec4 value; };
    layout(buffer_reference, buffer_reference_align = 8)
    buffer Table { uvec2 rows[3]; uint tail[]; };
    layout(push_constant) uniform Parameters { uint64_t base; };
    Word after(Word word) { return word + 1; })",
                                       examples));
  const auto words = device().upload(iota(16));
  expect_examples(kernel, examples, {{"base", words.address()}});
}

TEST(Addresses, SlangPointersStepByTheirElement) {
  // NVIDIA's driver takes a step that varies and is negative to somewhere else.
  const char* back = is_nvidia(device().info()) ? "from + (19 - t)" : "last - t";
  LOAD_OR_EXPECT_MISSING(kernel, "bufferDeviceAddress",
                         slang(R"(
    struct Triple { uint a, b, c; }
    [numthreads(20, 1, 1)]
    void main(int t : SV_GroupIndex, uniform Triple* from, uniform Triple* to) {
      Triple* last = from + 19;
      to[t] = *(BACK);
      uint* middle = &(to + t)->b;
      *middle += 1000;
    })",
                               {.defines = {{"BACK", back}}}));
  const auto from = device().upload(iota(60));
  const auto to = zeros(60);
  kernel(Groups{1}, {{"from", from.as<std::byte>()}, {"to", to.as<std::byte>()}});
  Words expected;
  for (std::uint32_t t = 0; t < 20; ++t)
    expected.insert(expected.end(), {57 - 3 * t, 1058 - 3 * t, 59 - 3 * t});
  EXPECT_EQ(to.download(), expected);
}

}  // namespace
}  // namespace wavegrid::test
