#include <algorithm>

#include "port/metal/metal.hpp"
#include "support/fail.hpp"

namespace wavegrid::port::metal {
namespace {

/// The parameter that has an attribute, which a kernel may name only once.
std::string parameter_for(Msl& msl, const std::string& type, const std::string& attribute) {
  const auto found = std::ranges::find(msl.parameters, attribute, &Variable::attribute);
  if (found != msl.parameters.end()) return found->name;
  msl.parameters.push_back({type, attribute, attribute});
  return attribute;
}

/// Slang takes the semantic that stands for SV_GroupIndex as a vertex's input. This makes it a
/// local variable, counted over the actual size of the group.
void pass_group_index(Msl& msl) {
  const auto found = std::ranges::find(msl.parameters, "stage_in", &Variable::attribute);
  if (found == msl.parameters.end()) return;
  const Variable inputs = std::move(*found);
  msl.parameters.erase(found);
  const std::string semantic = text("user({})", SourceAdapter::group_index);
  const std::string id = parameter_for(msl, "uint3", "thread_position_in_threadgroup");
  const std::string size = parameter_for(msl, "uint3", "threads_per_threadgroup");
  msl.prologue += text("    {} {};\n", inputs.type, inputs.name);
  for (const Variable& input : msl.members_of(inputs.type)) {
    if (input.attribute != semantic) {
      fail("the entry point's parameter `{}` has no meaning in Metal; make it `uniform`",
           stem_of(input.name));
    }
    msl.prologue += text("    {0}.{1} = ({2}.z * {3}.y + {2}.y) * {3}.x + {2}.x;\n", inputs.name,
                         input.name, id, size);
  }
  msl.replace(text(" [[{}]]", semantic), "");
}

}  // namespace

void pass_attributes(Msl& msl) {
  constexpr std::string_view prefix = "wavegrid_";
  pass_group_index(msl);
  for (const Variable& global : msl.globals()) {
    if (!global.name.starts_with(prefix)) continue;
    const std::string attribute(stem_of(global.name).substr(prefix.size()));
    if (attribute.starts_with("thread") || attribute.starts_with("simdgroup") ||
        attribute.starts_with("dispatch_"))
      msl.set_global(global, parameter_for(msl, global.type, attribute));
  }
}

}  // namespace wavegrid::port::metal
