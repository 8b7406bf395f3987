#include <utility>

#include "engine/graph/passes.hpp"

namespace wavegrid::engine {

void join_blocks(Graph& graph) {
  std::vector<Flow> joined;
  std::vector<std::uint32_t> numbers;
  for (Flow& block : graph.blocks) {
    if (block.predecessors.size() == 1 && block.predecessors[0] + 1 == numbers.size() &&
        block.phis.empty() && joined.back().exit == Exit::jump) {
      joined.back().nodes.insert(joined.back().nodes.end(), block.nodes.begin(), block.nodes.end());
    } else {
      Flow& start = joined.emplace_back();
      start.phis = std::move(block.phis);
      start.nodes = std::move(block.nodes);
      start.predecessors = std::move(block.predecessors);
    }
    Flow& end = joined.back();
    end.exit = block.exit;
    end.condition = block.condition;
    end.targets = block.targets;
    end.site = block.site;
    numbers.push_back(static_cast<std::uint32_t>(joined.size() - 1));
  }
  for (std::uint32_t at = 0; at < joined.size(); ++at) {
    Flow& block = joined[at];
    for (std::uint32_t& from : block.predecessors) from = numbers[from];
    for (std::size_t i = 0; i < block.target_count(); ++i) {
      block.targets[i] = numbers[block.targets[i]];
    }
    for (const Value phi : block.phis) graph[phi].block = at;
    for (const Value value : block.nodes) graph[value].block = at;
  }
  graph.blocks = std::move(joined);
  graph.analyze();
}

}  // namespace wavegrid::engine
