#include <algorithm>

#include "spirv/rewrite.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::spirv {

void select_entry(Module& module, std::string_view name) {
  std::erase_if(module.entry_points, [](const Instruction& entry) {
    return entry.as<spv::ExecutionModel>(0) != spv::ExecutionModel::GLCompute;
  });
  std::vector<std::string> names;
  for (const Instruction& entry : module.entry_points) names.push_back(entry.string(2));
  module.entry_points = {module.entry_points[choose_entry(names, name)]};
  std::erase_if(module.modes, [&](auto& mode) { return mode.id(0) != module.entry().id(1); });
}

std::size_t choose_entry(std::span<const std::string> names, std::string_view name) {
  if (names.empty()) {
    fail(
        "there is no compute entry point. Mark a function with [numthreads(x, y, z)] in Slang and "
        "HLSL, or compile SPIR-V for the compute stage");
  }
  if (name.empty()) {
    if (names.size() == 1) return 0;
    fail("there are {} entry points; choose one with --entry (in C++, .entry): {}", names.size(),
         join(names));
  }
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    fail("there is no entry point {}. {}The kernel has: {}", quote(name), suggest(name, names),
         join(names));
  }
  return static_cast<std::size_t>(found - names.begin());
}

}  // namespace wavegrid::spirv
