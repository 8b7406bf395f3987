#include "engine/graph/passes.hpp"

namespace wavegrid::engine {
namespace {

using std::uint32_t;

class Closer {
 public:
  explicit Closer(Graph& graph) : graph_(graph) {}

  void run() {
    Values users;
    for (const Flow& block : graph_.blocks) {
      users.insert(users.end(), block.phis.begin(), block.phis.end());
      users.insert(users.end(), block.nodes.begin(), block.nodes.end());
    }
    for (uint32_t at = 0; at < graph_.blocks.size(); ++at) {
      graph_.blocks[at].condition = seen_from(graph_.blocks[at].condition, at);
    }
    for (const Value user : users) close_operands(user);
    while (!unfilled_.empty()) {
      const Value phi = unfilled_.back();
      unfilled_.pop_back();
      close_operands(phi);
    }
  }

 private:
  void close_operands(Value user) {
    const uint32_t block = graph_[user].block;
    for (std::size_t i = 0; i < graph_[user].operands.size(); ++i) {
      const uint32_t from =
          graph_[user].op == Op::phi ? graph_.blocks[block].predecessors[i] : block;
      const Value value = seen_from(graph_[user].operands[i], from);
      graph_[user].operands[i] = value;
    }
  }

  /// The phi goes where the last paths out of the value's loop meet on the way to `block`.
  Value seen_from(Value value, uint32_t block) {
    const uint32_t loop = graph_.loop_between(graph_[value].block, block);
    if (loop == Flow::no_loop || block < loop) return value;
    while (graph_.blocks[block].dominator > graph_.blocks[loop].loop_end) {
      block = graph_.blocks[block].dominator;
    }
    Value& phi = phis_[{value, block}];
    if (phi == Value::none) {
      phi = graph_.add_phi(block, graph_[value].kind);
      graph_[phi].operands.assign(graph_.blocks[block].predecessors.size(), value);
      unfilled_.push_back(phi);
    }
    return phi;
  }

  Graph& graph_;
  std::map<std::pair<Value, uint32_t>, Value> phis_;
  Values unfilled_;
};

}  // namespace

void close_loops(Graph& graph) {
  Closer(graph).run();
}

}  // namespace wavegrid::engine
