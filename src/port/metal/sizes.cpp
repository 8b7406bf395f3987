// A buffer in MSL is a bare pointer. So the host passes the sizes, and the kernel finds a buffer's
// by its address.
#include <algorithm>

#include "port/metal/metal.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::port::metal {
namespace {

constexpr const char* table = R"(struct wavegrid_Sizes
{{
    const device void* starts[{0}];
    uint bytes[{0}];
}};

// Of two buffers that start at one address, the smaller counts.
static uint wavegrid_bytes(wavegrid_Sizes sizes, const device void* buffer)
{{
    uint least = ~0U;
    for(int i = 0; i < {0}; ++i)
    {{
        if(sizes.starts[i] == buffer) least = min(least, sizes.bytes[i]);
    }}
    return least;
}}

)";

}  // namespace

std::optional<std::uint32_t> pass_sizes(Msl& msl, const std::vector<Binding>& bindings,
                                        const Signature& signature) {
  const std::vector<Variable> globals = msl.globals();
  const auto global = std::ranges::find(globals, "wavegrid_Sizes", &Variable::type);
  if (global == globals.end()) return std::nullopt;
  std::vector<std::string> starts;
  std::vector<std::string> bytes;
  for (const Binding& binding : bindings) {
    if (!binding.resource || signature.resources[*binding.resource].kind != Resource::Kind::buffer)
      continue;
    starts.push_back(binding.variable);
    bytes.push_back(text("buffer_sizes[{}]", binding.index));
  }
  const std::uint32_t index = next_index(bindings, "buffer");
  msl.parameters.push_back({"uint constant*", "buffer_sizes", text("buffer({})", index)});
  msl.helpers += text(table, std::max<std::size_t>(starts.size(), 1));
  msl.set_global(*global, text("wavegrid_Sizes{{{{{}}}, {{{}}}}}", join(starts), join(bytes)));
  return index;
}

}  // namespace wavegrid::port::metal
