#include <algorithm>
#include <unordered_map>
#include <utility>

#include "engine/graph/passes.hpp"

namespace wavegrid::engine {
namespace {

using std::uint32_t;

std::uint64_t hash_of(const Node& node) {
  std::uint64_t hash = node.immediate.hash() * 257 + static_cast<uint32_t>(node.op);
  for (const Value operand : node.operands) {
    hash = (hash ^ hash >> 29) * 0x9e3779b97f4a7c15 + static_cast<uint32_t>(operand);
  }
  return hash;
}

class Simplifier {
 public:
  explicit Simplifier(Graph& graph) : graph_(graph) {}

  void run() {
    // A loop's phi can be judged only after those in its body, and they after it.
    for (int round = 0; round < 8 && drop_needless_phis(); ++round) {
    }
    for (uint32_t at = 0; at < graph_.blocks.size(); ++at) {
      Flow& block = graph_.blocks[at];
      for (const Value phi : block.phis) drop_if_needless(phi);
      for (const Value value : std::exchange(block.nodes, {})) place(value, at);
      if (block.exit == Exit::branch) branch_without_negation(block);
    }
    graph_.apply_replacements();
  }

 private:
  bool drop_needless_phis() {
    bool dropped = false;
    for (const Flow& block : graph_.blocks) {
      for (const Value phi : block.phis) dropped |= drop_if_needless(phi);
    }
    return dropped;
  }

  bool drop_if_needless(Value phi) {
    if (graph_[phi].replacement != Value::none) return false;
    Value only = Value::none;
    for (Value& operand : graph_[phi].operands) {
      operand = graph_.current(operand);
      if (operand == phi || operand == only) continue;
      if (only != Value::none) return false;
      only = operand;
    }
    graph_[phi].replacement = only;
    return only != Value::none;
  }

  /// The earliest block where the node can be computed instead, without being run more often.
  uint32_t home_of(const Node& node, uint32_t block) const {
    uint32_t latest = 0;
    for (const Value operand : node.operands) latest = std::max(latest, graph_[operand].block);
    for (uint32_t loop = graph_.blocks[block].loop;
         latest < loop && graph_.dominates(block, graph_.blocks[loop].loop_end);
         loop = graph_.blocks[block].loop) {
      block = loop - 1;
    }
    return block;
  }

  /// An equal node that has been computed whenever `node` runs, in the same turn of its loop.
  Value twin_of(const Node& node) {
    const Value twin = latest_[hash_of(node)];
    const Node& other = graph_[twin];
    const bool serves = other.op == node.op && other.kind == node.kind &&
                        other.immediate == node.immediate && other.operands == node.operands &&
                        graph_.dominates(other.block, node.block) &&
                        graph_.is_in_loop(node.block, graph_.blocks[other.block].loop);
    return serves ? twin : Value::none;
  }

  void place(Value value, uint32_t block) {
    Node node = std::move(graph_[value]);
    for (Value& operand : node.operands) operand = graph_.current(operand);
    Value replacement = fold(graph_, node);
    if (replacement == Value::none && node.effect() <= Effect::stable) {
      node.block = home_of(node, block);
      replacement = twin_of(node);
      if (replacement == Value::none) latest_[hash_of(node)] = value;
    }
    node.replacement = replacement;
    if (replacement == Value::none) graph_.blocks[node.block].nodes.push_back(value);
    graph_[value] = std::move(node);
  }

  void branch_without_negation(Flow& block) {
    const Node& condition = graph_[graph_.current(block.condition)];
    if (condition.op != Op::differ || graph_.bits_of(condition.operands[1]).value_or(0) == 0)
      return;
    block.condition = condition.operands[0];
    std::swap(block.targets[0], block.targets[1]);
  }

  Graph& graph_;
  std::unordered_map<std::uint64_t, Value> latest_;  // by hash
};

}  // namespace

void simplify(Graph& graph) {
  Simplifier(graph).run();
}

}  // namespace wavegrid::engine
