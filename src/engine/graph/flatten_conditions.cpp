// `a && b` is false where b is, even if a is undefined. A branch on a would hide that.
#include <algorithm>
#include <utility>

#include "engine/graph/passes.hpp"

namespace wavegrid::engine {
namespace {

using std::uint32_t;

bool is_short_circuit(const Graph& graph, uint32_t at, uint32_t merge) {
  const auto can_move = [&](const Flow& block) {
    return block.phis.empty() && std::ranges::all_of(block.nodes, [&](Value value) {
             return graph[value].effect() <= Effect::stable || graph[value].op == Op::enter_block;
           });
  };
  if (!is_short_fork(graph, at, merge, can_move)) return false;
  const Flow& end = graph.blocks[merge];
  return end.predecessors.size() == 2 && end.phis.size() == 1 &&
         graph[end.phis[0]].kind == Kind::bit;
}

void flatten(Graph& graph, uint32_t at, uint32_t merge) {
  Flow& block = graph.blocks[at];
  const auto leads_to = [&](uint32_t target, uint32_t from) {
    return target == merge ? from == at : graph.dominates(target, from);
  };
  const std::vector<uint32_t>& from = graph.blocks[merge].predecessors;
  const std::size_t if_true = leads_to(block.targets[0], from[0]) ? 0 : 1;
  if (!leads_to(block.targets[0], from[if_true]) ||
      !leads_to(block.targets[1], from[1 - if_true])) {
    return;
  }
  for (uint32_t next = at + 1; next < merge; ++next) {
    std::erase_if(graph.blocks[next].nodes, [&](Value value) {
      if (graph[value].op == Op::enter_block) return false;
      graph[block.nodes.emplace_back(value)].block = at;
      return true;
    });
  }
  const auto emit = [&](Op op, Value a, Value b) {
    Node node{op, Kind::bit, at, block.condition_site, {}, {a, b}};
    const Value folded = fold(graph, node);
    return folded != Value::none ? folded : block.nodes.emplace_back(graph.add(std::move(node)));
  };
  const Value phi = std::exchange(graph.blocks[merge].phis, {})[0];
  const Value condition = graph.current(block.condition);
  const Value opposite = emit(Op::differ, condition, graph.constant(Kind::bit, 1));
  const auto side = [&](bool holds) {
    const Value value = graph.current(graph[phi].operands[holds ? if_true : 1 - if_true]);
    return value == condition ? graph.constant(Kind::bit, holds ? 1 : 0) : value;
  };
  const Value yes = side(true);
  const Value no = side(false);
  Value result = Value::none;
  if (graph.bits_of(yes).value_or(0) != 0) {
    result = emit(Op::either, condition, no);
  } else if (graph.bits_of(no).value_or(0) != 0) {
    result = emit(Op::either, opposite, yes);
  } else {
    const Value first = emit(Op::both, condition, yes);
    result = emit(Op::either, first, emit(Op::both, opposite, no));
  }
  graph[phi].replacement = result;
}

}  // namespace

void flatten_conditions(Graph& graph) {
  const std::vector<uint32_t> merges = find_merges(graph);
  for (auto at = static_cast<uint32_t>(merges.size()); at-- > 0;) {
    if (is_short_circuit(graph, at, merges[at])) flatten(graph, at, merges[at]);
  }
  graph.apply_replacements();
}

}  // namespace wavegrid::engine
