// The frame of a kernel: its launch, its declarations, its functions and its output.
#include "differential/generator.hpp"

#include <algorithm>
#include <array>

#include "differential/statements.hpp"
#include "support/fail.hpp"

namespace wavegrid::differential {
namespace {

/// The trail, a word for the thread's own atomics, and then digests of its variables.
constexpr std::uint32_t row_words = 8;

bool has_defined_waves(const DeviceInfo& device) {
  constexpr std::array needed{"shaderMaximalReconvergence",
                              "shaderSubgroupExtendedTypes",
                              "shaderInt8",
                              "subgroupArithmetic",
                              "subgroupBallot",
                              "subgroupClustered",
                              "subgroupQuad",
                              "subgroupShuffle",
                              "subgroupShuffleRelative",
                              "subgroupVote"};
  return std::ranges::all_of(needed, [&](const char* name) { return device.has(name); });
}

class Generator {
 public:
  Generator(std::uint64_t seed, const DeviceInfo& device)
      : device_(device), dice_(seed), write_(dice_, device), out_(dice_, write_, device) {}

  RandomKernel generate() {
    choose_launch();
    declare_interface();
    declare_globals();
    for (std::uint32_t count = dice_.below(3); count > 0; --count) define_function();
    define_main();
    kernel_.code = out_.code;
    return kernel_;
  }

 private:
  void choose_launch() {
    kernel_.uses_waves = !dice_.one_in(6) && has_defined_waves(device_);
    // The frame's shared arrays have a word for each thread, which an edge group would not fill.
    kernel_.counts_threads = dice_.one_in(5);
    kernel_.salt = dice_.bits();
    // Only in a group of one row do all devices put the same threads in a wave.
    if (kernel_.uses_waves) {
      group_.x = dice_.one_in(2) ? dice_.pick({32U, 64U, 128U}) : 1 + dice_.below(128);
    } else {
      group_ = {1 + dice_.below(10), 1 + dice_.below(4), 1 + dice_.below(3)};
    }
    const Extent groups{1 + dice_.below(4), 1 + dice_.below(2), 1 + dice_.below(2)};
    kernel_.grid = groups;
    for (std::size_t axis = 0; kernel_.counts_threads && axis < 3; ++axis)
      kernel_.grid[axis] = groups[axis] * group_[axis] - dice_.below(group_[axis]);
    kernel_.dst_words = row_words * groups.x * groups.y * groups.z * threads();
  }

  std::uint32_t threads() const { return group_.x * group_.y * group_.z; }
  bool has_shared_memory() const { return !kernel_.counts_threads; }

  void declare_interface() {
    out_.line("#version 450");
    std::vector<std::string> extensions{"EXT_shader_explicit_arithmetic_types"};
    if (kernel_.uses_waves) {
      extensions.insert(extensions.end(),
                        {"EXT_maximal_reconvergence", "NV_shader_subgroup_partitioned"});
      for (const char* family : {"arithmetic", "ballot", "clustered", "quad", "rotate", "shuffle",
                                 "shuffle_relative", "vote"}) {
        extensions.push_back(text("KHR_shader_subgroup_{}", family));
      }
      for (const char* type : {"int8", "int16", "int64", "float16"})
        extensions.push_back(text("EXT_shader_subgroup_extended_types_{}", type));
    }
    for (const std::string& name : extensions) out_.line(text("#extension GL_{} : require", name));
    out_.line(text(R"(layout(local_size_x = {}, local_size_y = {}, local_size_z = {}) in;
layout(binding = 0) readonly buffer Src {{ uint src[]; }};
layout(binding = 1) buffer Dst {{ uint dst[]; }};
layout(binding = 2) buffer Totals {{ uint totals[]; }};
layout(push_constant) uniform Parameters {{ uint salt; }};
const uint threads = {}u;
uint t, group, id, row, noise, trail;)",
                   group_.x, group_.y, group_.z, threads()));
    if (has_shared_memory())
      out_.line("shared uint tile[threads], post[threads];\nshared int counters[5];");
    out_.line(helper_functions(device_));
    if (kernel_.uses_waves) out_.line(wave_helper_functions());
  }

  void declare_globals() {
    for (Type& member : members_) member = write_.any_type();
    out_.line(text("struct Record {{ {} a; {} b[3]; }};", members_[0].name(), members_[1].name()));
    const auto record = [&] {
      const std::string a = write_.literal(members_[0]);
      return write_.fill(text("Record({}, $T[]($k, $k, $k))", a), members_[1], 0);
    };
    out_.line(text("Record record = {};", record()));
    const std::string first = record();
    out_.line(text("Record records[2] = Record[]({}, {});", first, record()));
    write_.scope = {.waves = kernel_.uses_waves, .tile = has_shared_memory()};
    add_record("record");
    add_record("records[#2]");
  }

  void add_record(const std::string& path) {
    write_.scope.variables.push_back({path + ".a", members_[0]});
    write_.scope.variables.push_back({path + ".b[#3]", members_[1]});
  }

  void define_function() {
    const Scope outside = write_.scope;
    const Function function{text("f{}", out_.functions.size()), write_.any_type(),
                            write_.any_type(), write_.any_type(),
                            outside.waves && !dice_.one_in(4)};
    out_.open(text("{} {}(inout {} first, {} second, inout Record third)", function.result.name(),
                   function.name, function.first.name(), function.second.name()));
    write_.scope.waves = function.uses_waves;
    write_.scope.variables = {{"first", function.first}, {"second", function.second}};
    add_record("third");
    out_.sequence({.depth = 2, .leave = "return $v;", .result = function.result}, 6);
    out_.line(write_.fill("return $v;", function.result, 1));
    out_.close();
    write_.scope = outside;
    out_.functions.push_back(function);
  }

  void define_main() {
    out_.open(kernel_.uses_waves ? "void main() [[maximally_reconverges]]" : "void main()");
    out_.line(text(R"(t = gl_LocalInvocationIndex;
group = gl_WorkGroupID.y + gl_NumWorkGroups.y * gl_WorkGroupID.z;
group = gl_WorkGroupID.x + gl_NumWorkGroups.x * group;
id = group * threads + t;
row = id * {}u;
noise = scramble(src[id] + salt);
trail = fold(gl_GlobalInvocationID);
atomicAdd(totals[0], 1u);)",
                   row_words));
    if (has_shared_memory()) {
      out_.line(R"(tile[t] = noise;
if (t == 0u) counters = int[](0, 0, 0x7fffffff, -0x7fffffff, -1);
barrier();)");
    }
    for (int i = 0; i < 4; ++i) out_.declare();
    out_.sequence({.depth = 4, .uniform = true}, 22);
    if (has_shared_memory()) out_.line("barrier(); trail += uint(counters[t % 5u]); barrier();");
    // Threads may end early once no barrier lies ahead.
    store_variables();
    out_.sequence({.depth = 3, .leave = "{ dst[row] = ~trail; return; }"}, 9);
    store_variables();
    out_.line("dst[row] = trail;");
    out_.close();
  }

  void store_variables() {
    std::uint32_t count = 0;
    for (const Variable& variable : write_.scope.variables) {
      std::string path = variable.path;
      // Between them, the threads show every element.
      for (auto at = path.find('#'); at != std::string::npos; at = path.find('#'))
        path.replace(at, 1, "id % ");
      const std::string slot = text("dst[row + {}u]", 2 + count++ % (row_words - 2));
      out_.line(text("{0} = {0} * 33u + {1};", slot, digest(path, variable.type)));
    }
  }

  const DeviceInfo& device_;
  Dice dice_;
  Expressions write_;
  Statements out_;
  RandomKernel kernel_;
  Extent group_{1, 1, 1};
  std::array<Type, 2> members_;
};

}  // namespace

RandomKernel generate(std::uint64_t seed, const DeviceInfo& device) {
  return Generator(seed, device).generate();
}

}  // namespace wavegrid::differential
