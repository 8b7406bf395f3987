#include <algorithm>
#include <utility>

#include "engine/code/lanes.hpp"
#include "engine/graph/passes.hpp"
#include "engine/graph/registers.hpp"
#include "engine/launch.hpp"
#include "engine/ops/handlers.hpp"
#include "support/arithmetic.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::engine {
namespace {

using std::uint32_t;

constexpr std::uint64_t max_group_bytes = std::uint64_t{256} << 20;

/// In steps, each of which takes about a nanosecond.
uint32_t cost_of(Op op) {
  switch (op) {
    case Op::print: return 4096;
    case Op::image_sample:
    case Op::match:
    case Op::reduce_parts:
    case Op::math:
    case Op::ldexp:
    case Op::mantissa:
    case Op::exponent:
    case Op::double_to_half:
    case Op::atomic: return 128;
    case Op::load:
    case Op::load_constant:
    case Op::store:
    case Op::load_private:
    case Op::store_private:
    case Op::image_read:
    case Op::image_write:
    case Op::shuffle:
    case Op::reduce: return 8;
    default: return 1;
  }
}

/// Does what the handlers cannot: private bits become words, and an edge's moves, which happen one
/// after the other, get copies of the phis that they both read and write.
void legalize(Graph& graph) {
  for (uint32_t at = 0; at < graph.blocks.size(); ++at) {
    for (const Value value : std::exchange(graph.blocks[at].nodes, {})) {
      const auto append = [&](Node node) {
        node.block = at;
        return graph.blocks[at].nodes.emplace_back(graph.add(std::move(node)));
      };
      Node node = graph[value];
      if (node.op == Op::load_private && node.kind == Kind::bit) {
        node.kind = Kind::word;
        const Values operands{append(node), graph.constant(Kind::word, 0)};
        graph[value] = {.op = Op::ne, .kind = Kind::bit, .block = at, .operands = operands};
      } else if (node.op == Op::store_private && graph.variant_of(node) == Kind::bit) {
        const Value word = append({.op = Op::select,
                                   .kind = Kind::word,
                                   .operands = {node.operands[1], graph.constant(Kind::word, 1),
                                                graph.constant(Kind::word, 0)}});
        graph[value].operands[1] = word;
      }
      graph.blocks[at].nodes.push_back(value);
    }
  }
  for (uint32_t at = 0; at < graph.blocks.size(); ++at) {
    const uint32_t last = graph.blocks[at].loop_end;
    if (last == 0) continue;
    for (const Value phi : graph.blocks[at].phis) {
      const Value next = graph[phi].operands.back();
      if (graph[next].op != Op::phi || graph[next].block != at) continue;
      const Value copy =
          graph.add({.op = Op::copy, .kind = graph[next].kind, .block = last, .operands = {next}});
      graph[phi].operands.back() = graph.blocks[last].nodes.emplace_back(copy);
    }
  }
}

class Assembler {
 public:
  Assembler(const Graph& graph, Code& code)
      : graph_(graph),
        code_(code),
        registers_(graph, code),
        variable_starts_(graph.variables.size()) {}

  void run() {
    code_.blocks.resize(graph_.blocks.size());
    for (auto at = static_cast<uint32_t>(graph_.blocks.size()); at-- > 0;) add_block(at);
    const std::uint64_t lanes = round_up(code_.group_size.volume(), chunk_lanes);
    code_.group_bytes = private_bytes_ * lanes + code_.shared_bytes;
    for (const Kind kind : code_.registers) code_.group_bytes += column_bytes(kind, lanes);
    if (code_.group_bytes > max_group_bytes) {
      fail(
          "a group of {} threads needs {} for its variables, and the CPU engine's limit is {}; "
          "use smaller groups, or move large arrays to a buffer",
          code_.group_size.volume(), bytes_text(code_.group_bytes), bytes_text(max_group_bytes));
    }
    code_.private_bytes = static_cast<uint32_t>(private_bytes_);
  }

 private:
  Immediate immediate_for(Value value) {
    const Node& node = graph_[value];
    auto access = node.immediate.as<Access>();
    if (node.op == Op::load_private || node.op == Op::store_private) {
      auto& start = variable_starts_[access.variable];
      if (!start) {
        start = std::exchange(private_bytes_, private_bytes_ + access.size);
        if (graph_.variables[access.variable].starts_unwritten) {
          code_.unwritten_private.push_back({static_cast<uint32_t>(*start), access.size});
        }
      }
      access.variable = static_cast<uint32_t>(*start);
      return Immediate(access);
    }
    if (node.op == Op::atomic || node.op == Op::load) {
      code_.polls |= access.polls != 0 && access.space != Space::shared;
    }
    return node.immediate;
  }

  void add_step(Block& block, Value value) {
    const Node& node = graph_[value];
    Step step{.run = handler_for({node.op, graph_.variant_of(node), node.immediate}),
              .result = registers_[value],
              .site = node.site,
              .immediate = immediate_for(value)};
    if (node.op == Op::print || node.operands.size() > step.operands.size()) {
      step.operands[0] = static_cast<Register>(code_.operands.size());
      for (const Value operand : node.operands) code_.operands.push_back(registers_[operand]);
    } else {
      std::ranges::transform(node.operands, step.operands.begin(),
                             [&](Value operand) { return registers_[operand]; });
    }
    if (node.is_access() && node.immediate.as<Access>().variable != 0) {
      block.steps.emplace_back(step).run =
          code_.is_metered ? meter_request : handler_for({Op::observe, Kind::none});
    }
    block.steps.push_back(step);
    block.cost += cost_of(node.op);
    block.is_idle &= node.effect() != Effect::writes || node.op == Op::fence;
  }

  /// `needed` holds the values that the block's other edge reads afterwards.
  Edge edge(uint32_t from, uint32_t to, std::map<Value, int>& needed) const {
    const Flow& target = graph_.blocks[to];
    const auto side = static_cast<std::size_t>(std::ranges::find(target.predecessors, from) -
                                               target.predecessors.begin());
    for (const Value phi : target.phis) ++needed[graph_[phi].operands[side]];
    Edge made{to};
    for (const Value phi : target.phis) {
      const Value source = graph_[phi].operands[side];
      const Kind kind = graph_[phi].kind;
      const bool trades = needed[source] == 1 && registers_.ends_at_exit(source, from);
      made.moves.push_back({.merge = {.run = handler_for({Op::merge, kind}),
                                      .result = registers_[phi],
                                      .operands = {registers_[source]}},
                            .copy = trades ? nullptr : handler_for({Op::copy, kind})});
    }
    return made;
  }

  /// Later blocks must have been added.
  void add_block(uint32_t at) {
    const Flow& flow = graph_.blocks[at];
    Block& block = code_.blocks[at];
    block.exit = flow.exit;
    block.site = flow.site;
    block.suspicion = flow.suspicion;
    block.condition = registers_[flow.condition];
    block.first_if_true = flow.exit != Exit::branch || flow.targets[0] < flow.targets[1];
    block.is_idle = true;
    block.cost = 2;
    std::map<Value, int> needed;
    for (std::size_t i = 0; i < flow.target_count(); ++i) {
      const uint32_t target = flow.targets[block.first_if_true ? i : 1 - i];
      block.edges[i] = edge(at, target, needed);
      block.cost += static_cast<uint32_t>(block.edges[i].moves.size());
      block.is_idle &= flow.exit == Exit::barrier || (target > at && code_.blocks[target].is_idle);
      code_.has_loops |= target <= at;
    }
    if (code_.is_observed) {
      block.lines = flow.lines;
      block.steps.push_back(
          {.run = handler_for({Op::enter_block, Kind::none}), .immediate = Immediate(at)});
    }
    for (const Value value : flow.nodes) add_step(block, value);
    if (code_.is_metered && !code_.metering.stretches[at].work.empty()) {
      block.steps.push_back(
          {.run = meter_block, .operands = {block.condition}, .immediate = Immediate(at)});
    }
  }

  const Graph& graph_;
  Code& code_;
  Registers registers_;
  std::vector<std::optional<std::uint64_t>> variable_starts_;
  std::uint64_t private_bytes_ = 0;
};

}  // namespace

Code assemble(Graph graph) {
  legalize(graph);
  Code code;
  static_cast<Declarations&>(code) = std::move(graph.declarations);
  code.table_bytes.resize(code.table_bytes.size() + Region::slack);
  Assembler(graph, code).run();
  return code;
}

}  // namespace wavegrid::engine
