#include "engine/graph/passes.hpp"

namespace wavegrid::engine {

bool is_short_fork(const Graph& graph, std::uint32_t at, std::uint32_t merge,
                   const std::function<bool(const Flow&)>& may_lie_between) {
  constexpr std::uint32_t max_blocks = 16;
  if (graph.blocks[at].exit != Exit::branch || merge >= graph.blocks.size() ||
      merge - at > max_blocks) {
    return false;
  }
  for (std::uint32_t next = at + 1; next <= merge; ++next) {
    const Flow& block = graph.blocks[next];
    if (block.loop != graph.blocks[at].loop || !graph.dominates(at, next)) return false;
    if (next != merge && !may_lie_between(block)) return false;
  }
  return true;
}

}  // namespace wavegrid::engine
