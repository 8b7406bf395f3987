// A loop of N turns becomes N copies of its blocks and then its header, which now only leaves. So
// what follows the loop still finds the header's values. Arrays that the counter indexed can then
// be promoted, which gains more than the branches that are saved.
#include <unordered_map>
#include <utility>

#include "engine/graph/passes.hpp"

namespace wavegrid::engine {
namespace {

using std::size_t;
using std::uint32_t;

constexpr uint32_t max_turns = 64;
constexpr size_t max_nodes_of_a_loop = 8192;
// Far below the graph's limits, so that unrolling is not what makes a kernel too large.
constexpr size_t max_nodes = Graph::max_nodes / 8;
constexpr size_t max_blocks = Graph::max_blocks / 16;

/// What the values of a loop are in one turn of it.
class Turn {
 public:
  Value operator()(Value value) const {
    const auto found = values_.find(value);
    return found != values_.end() ? found->second : value;
  }
  void set(Value value, Value now) { values_[value] = now; }

  Turn next(const Graph& graph, const Flow& header, bool is_first) const {
    Turn next;
    for (const Value phi : header.phis)
      next.set(phi, (*this)(graph[phi].operands[is_first ? 0 : 1]));
    return next;
  }

  Node version_of(Node node) const {
    for (Value& operand : node.operands) operand = (*this)(operand);
    return node;
  }

 private:
  std::unordered_map<Value, Value> values_;
};

class Unroller {
 public:
  explicit Unroller(Graph& graph) : graph_(graph), numbers_(graph.blocks.size()) {}

  bool run() {
    plan();
    if (turns_.empty()) return false;
    const std::vector<Flow> old = std::exchange(graph_.blocks, {});
    for (uint32_t at = 0; at < old.size(); ++at) {
      if (!turns_.contains(at)) {
        add(old[at], [&](uint32_t block) { return numbers_[block]; });
        continue;
      }
      unroll(old, at);
      at = old[at].loop_end;
    }
    graph_.apply_replacements();
    return true;
  }

 private:
  /// The size of a loop with no other in it, which only its header leaves.
  std::optional<size_t> nodes_of_plain_loop(uint32_t header) const {
    const Flow& first = graph_.blocks[header];
    if (first.loop_end <= header || first.exit != Exit::branch ||
        graph_.blocks[first.loop_end].exit == Exit::branch ||
        graph_.is_in_loop(first.targets[0], header) ==
            graph_.is_in_loop(first.targets[1], header)) {
      return std::nullopt;
    }
    size_t nodes = 0;
    for (uint32_t at = header; at <= first.loop_end; ++at) {
      const Flow& block = graph_.blocks[at];
      if (block.loop != header) return std::nullopt;
      for (size_t i = 0; at != header && i < block.target_count(); ++i) {
        if (!graph_.is_in_loop(block.targets[i], header)) return std::nullopt;
      }
      nodes += 1 + block.phis.size() + block.nodes.size();
    }
    return nodes;
  }

  /// Runs what it can of the loop on constants.
  std::optional<uint32_t> count_turns(uint32_t header, size_t most) {
    const Flow& first = graph_.blocks[header];
    Turn turn;
    for (uint32_t count = 0; count <= most && graph_.size() < max_nodes; ++count) {
      turn = turn.next(graph_, first, count == 0);
      for (uint32_t at = header; at <= first.loop_end; ++at) {
        for (const Value value : graph_.blocks[at].nodes) {
          if (graph_[value].effect() != Effect::pure) continue;
          Node node = turn.version_of(graph_[value]);
          const Value folded = fold(graph_, node);
          if (folded != Value::none && graph_.bits_of(folded)) turn.set(value, folded);
        }
      }
      const auto bit = graph_.bits_of(turn(first.condition));
      if (!bit) break;
      if (!graph_.is_in_loop(first.targets[*bit != 0 ? 0 : 1], header)) return count;
    }
    return std::nullopt;
  }

  void plan() {
    size_t new_nodes = 0;
    uint32_t next = 0;
    for (uint32_t at = 0; at < graph_.blocks.size(); ++at) {
      const uint32_t last = graph_.blocks[at].loop_end;
      const auto nodes = nodes_of_plain_loop(at);
      const auto turns =
          nodes ? count_turns(at, std::min<size_t>(max_turns, max_nodes_of_a_loop / *nodes))
                : std::nullopt;
      if (!turns || graph_.size() + new_nodes + *turns * *nodes > max_nodes ||
          next + *turns * (last + 1 - at) > max_blocks) {
        numbers_[at] = next++;
        continue;
      }
      turns_[at] = *turns;
      new_nodes += *turns * *nodes;
      next += *turns * (last + 1 - at);
      numbers_[at] = next++;
      at = last;
    }
  }

  template <class Renumber>
  Flow& add(Flow block, const Renumber& renumber) {
    for (uint32_t& from : block.predecessors) from = renumber(from);
    for (size_t i = 0; i < block.target_count(); ++i) block.targets[i] = renumber(block.targets[i]);
    return graph_.blocks.emplace_back(std::move(block));
  }

  /// Makes the last block, which was a header, follow the one before it and go straight on.
  void straighten(uint32_t target) {
    const auto at = static_cast<uint32_t>(graph_.blocks.size() - 1);
    Flow& block = graph_.blocks[at];
    graph_.blocks[at - 1].targets[0] = at;
    block.predecessors = {at - 1};
    block.phis.clear();
    block.exit = Exit::jump;
    block.condition = Value::none;
    block.targets = {target, 0};
  }

  void unroll(const std::vector<Flow>& old, uint32_t header) {
    const Flow& first = old[header];
    const auto [inside, outside] = std::minmax(first.targets[0], first.targets[1]);
    Turn turn = Turn().next(graph_, first, true);
    for (uint32_t count = 0; count < turns_[header]; ++count) {
      const auto shift = static_cast<uint32_t>(graph_.blocks.size()) - header;
      for (uint32_t at = header; at <= first.loop_end; ++at) {
        Flow& block = add(old[at], [&](uint32_t other) { return other + shift; });
        if (at == header) straighten(inside + shift);
        for (Values* list : {&block.phis, &block.nodes}) {
          for (Value& value : *list) {
            const Value copy = graph_.add(turn.version_of(graph_[value]));
            turn.set(std::exchange(value, copy), copy);
          }
        }
        block.condition = turn(block.condition);
      }
      turn = turn.next(graph_, first, false);
    }
    for (const Value phi : first.phis) graph_[phi].replacement = turn(phi);
    graph_.blocks.push_back(first);
    straighten(numbers_[outside]);
  }

  Graph& graph_;
  std::map<uint32_t, uint32_t> turns_;  // by header
  std::vector<uint32_t> numbers_;       // that the blocks which stay will have
};

}  // namespace

void unroll_loops(Graph& graph) {
  while (Unroller(graph).run()) {
    join_blocks(graph);
    simplify(graph);
    remove_unused(graph);
  }
}

}  // namespace wavegrid::engine
