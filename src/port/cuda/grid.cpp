// A thread's place in the grid. CUDA has no smaller blocks at an edge, but its barriers and wave
// operations excuse threads that have ended. So an edge block ends its last threads, and numbers
// the rest as the smaller group would.
#define SPV_ENABLE_UTILITY_CODE  // for the names of built-ins
#include "port/cuda/writer.hpp"
#include "support/fail.hpp"

namespace wavegrid::port::cuda {
namespace {

std::string triple(const std::function<std::string(std::size_t, char)>& along) {
  return text("{{{}, {}, {}}}", along(0, 'x'), along(1, 'y'), along(2, 'z'));
}

}  // namespace

void Writer::place_thread() {
  const Extent& size = kernel_.group_size;
  const auto define = [&](const char* name, const std::string& value) {
    line(text("[[maybe_unused]] uint3 {} = {};", name, value));
  };
  if (form_.launch == Launch::indirect) {
    define("groups", triple([](std::size_t axis, char) { return text("group_counts[{}]", axis); }));
    open(
        "for (wg::u64 turn = blockIdx.x; turn < wg::u64(groups.x) * groups.y * groups.z; turn += "
        "gridDim.x) {");
    define("group", "wg::position(turn, groups)");
  } else if (form_.launch == Launch::placed) {
    define("groups", triple([&](std::size_t axis, char c) {
             return text("(thread_count.{} - 1) / {}u + 1", c, size[axis]);
           }));
    define("group",
           triple([](std::size_t, char c) { return text("first_group.{0} + blockIdx.{0}", c); }));
  } else {
    define("groups", "{gridDim.x, gridDim.y, gridDim.z}");
    define("group", "blockIdx");
  }
  define("local", triple([&](std::size_t axis, char c) {
           return size[axis] == 1 ? "0" : text("wg::below({}u, threadIdx.{})", size[axis], c);
         }));
  line(text("[[maybe_unused]] const unsigned index = local.x + {}u * (local.y + {}u * local.z);",
            size.x, size.y));
  if (form_.launch != Launch::threads && form_.launch != Launch::placed) {
    line(text("[[maybe_unused]] const unsigned threads = {};", size.volume()));
    return;
  }
  define("size", triple([&](std::size_t axis, char c) {
           return size[axis] == 1
                      ? "1"
                      : text("min({0}u, thread_count.{1} - group.{1} * {0}u)", size[axis], c);
         }));
  line("const unsigned threads = size.x * size.y * size.z;");
  line("if (index >= threads) return;");
  if (size.volume() != size.x)
    line(text("if (threads != {}u) local = wg::position(index, size);", size.volume()));
}

std::string Writer::missing_threads(std::size_t axis) const {
  return text("(groups.{0} * {1}u - thread_count.{0})", "xyz"[axis], kernel_.group_size[axis]);
}

Writer::Values Writer::built_in(spv::BuiltIn which) const {
  using enum spv::BuiltIn;
  const auto lanes = [](const char* word) { return Values{word, "0u", "0u", "0u"}; };
  const auto global = [&](std::size_t axis) {
    return text("(group.{0} * {1}u + local.{0})", "xyz"[axis], kernel_.group_size[axis]);
  };
  switch (which) {
    case NumWorkgroups: return {"groups.x", "groups.y", "groups.z"};
    case WorkgroupId: return {"group.x", "group.y", "group.z"};
    case LocalInvocationId: return {"local.x", "local.y", "local.z"};
    case GlobalInvocationId: return {global(0), global(1), global(2)};
    case LocalInvocationIndex: return {"index"};
    case SubgroupSize: return {"32u"};
    case NumSubgroups: return {"((threads + 31) / 32)"};
    case SubgroupId: return {"(index / 32)"};
    case SubgroupLocalInvocationId: return {"(index % 32)"};
    case SubgroupEqMask: return lanes("(1u << index % 32)");
    case SubgroupLtMask: return lanes("wg::lanes_below()");
    case SubgroupGeMask: return lanes("(~wg::lanes_below())");
    case SubgroupLeMask: return lanes("(~(~1u << index % 32))");
    case SubgroupGtMask: return lanes("(~1u << index % 32)");
    case DeviceIndex: return {"0u"};
    default:
      fail("it reads the built-in {}, which wavegrid cannot write as CUDA",
           spv::BuiltInToString(which));
  }
}

}  // namespace wavegrid::port::cuda
