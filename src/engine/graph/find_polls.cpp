// A loop can be waiting only if what it reads from memory decides when it ends. The schedules take
// turns by how much a wave has done of what is marked here, so a mistake costs time, never a
// result.
#include <algorithm>

#include "engine/graph/passes.hpp"

namespace wavegrid::engine {
namespace {

using std::uint32_t;

bool reads_memory(Op op) {
  return op == Op::load || op == Op::atomic || op == Op::image_read || op == Op::load_private;
}

class Finder {
 public:
  explicit Finder(Graph& graph)
      : graph_(graph),
        decides_(graph.size()),
        walked_to_(graph.blocks.size(), ~0U),
        may_wait_(graph.blocks.size()),
        writes_(graph.blocks.size()) {}

  void run() {
    mark_what_ends_loops();
    for (const Flow& block : graph_.blocks) {
      for (const Value value : block.nodes) note(value, block.loop);
    }
    const std::vector<uint32_t> uses = graph_.count_uses();
    for (uint32_t at = 1; at < graph_.blocks.size(); ++at) {
      const Flow& block = graph_.blocks[at];
      // A wait may go through a loop of its own, such as one over several flags.
      if (block.loop == at) may_wait_[at] = may_wait_[at] || may_wait_[graph_.blocks[at - 1].loop];
      if (block.loop == at && block.phis.empty() && !writes_[at]) {
        graph_.blocks[block.loop_end].suspicion = Suspicion::idle;
      }
    }
    for (const Flow& block : graph_.blocks) {
      for (const Value value : block.nodes) {
        settle(graph_[value], block, uses[static_cast<uint32_t>(value)] != 0);
      }
    }
  }

 private:
  void mark(Value value) {
    if (decides_[static_cast<uint32_t>(value)]) return;
    decides_[static_cast<uint32_t>(value)] = true;
    unvisited_.push_back(value);
  }

  /// Marks the conditions that lead from `top` down to `block`.
  void mark_path(uint32_t block, uint32_t top) {
    for (; block >= top && walked_to_[block] > top; block = graph_.blocks[block].dominator) {
      walked_to_[block] = top;
      mark(graph_.blocks[block].condition);
    }
  }

  void mark_what_ends_loops() {
    for (uint32_t at = 0; at < graph_.blocks.size(); ++at) {
      const Flow& block = graph_.blocks[at];
      bool leaves = block.exit == Exit::end;
      for (std::size_t i = 0; i < block.target_count(); ++i) {
        leaves |= !graph_.is_in_loop(block.targets[i], block.loop);
      }
      if (leaves && block.loop != Flow::no_loop) mark_path(at, block.loop);
    }
    while (!unvisited_.empty()) {
      const Node& node = graph_[unvisited_.back()];
      unvisited_.pop_back();
      for (const Value operand : node.operands) mark(operand);
      const Flow& block = graph_.blocks[node.block];
      if (node.op != Op::phi || block.loop_end != 0) continue;
      for (const uint32_t from : block.predecessors) mark_path(from, block.dominator);
    }
  }

  void note(Value value, uint32_t innermost) {
    const Node& node = graph_[value];
    const bool decides = reads_memory(node.op) && decides_[static_cast<uint32_t>(value)];
    const bool writes = node.effect() == Effect::writes && node.op != Op::fence;
    if (!decides && !writes) return;
    uint32_t latest = 0;
    for (const Value operand : node.operands) latest = std::max(latest, graph_[operand].block);
    for (uint32_t loop = innermost; loop != Flow::no_loop; loop = graph_.blocks[loop - 1].loop) {
      may_wait_[loop] = may_wait_[loop] || decides;
      writes_[loop] = writes_[loop] || writes;
      // It reads one place again and again, though mostly that is just its bound.
      if (decides && latest < loop) {
        graph_.blocks[graph_.blocks[loop].loop_end].suspicion = Suspicion::faint;
      }
    }
  }

  void settle(Node& node, const Flow& block, bool is_used) {
    const bool may_wait = may_wait_[block.loop];
    if (node.op == Op::fence) {
      node.immediate = Immediate(may_wait && block.exit != Exit::barrier ? Suspicion::some : 0);
    } else if (node.op == Op::load || node.op == Op::atomic) {
      auto access = node.immediate.as<Access>();
      if (!may_wait || !is_used) access.polls = 0;
      node.immediate = Immediate(access);
    }
  }

  Graph& graph_;
  std::vector<bool> decides_;  // by value
  Values unvisited_;
  std::vector<uint32_t> walked_to_;  // by block
  std::vector<bool> may_wait_;       // by header
  std::vector<bool> writes_;
};

}  // namespace

void find_polls(Graph& graph) {
  Finder(graph).run();
}

}  // namespace wavegrid::engine
