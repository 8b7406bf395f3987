#include "engine/graph/registers.hpp"

#include <algorithm>
#include <functional>
#include <queue>

namespace wavegrid::engine {

using std::uint32_t;

Registers::Registers(const Graph& graph, Code& code)
    : graph_(graph), lives_(graph.size()), registers_(graph.size()) {
  measure_lives();
  assign(code);
}

bool Registers::ends_at_exit(Value value, uint32_t block) const {
  return graph_[value].op != Op::constant &&
         lives_[static_cast<std::size_t>(value)].last == exit_times_[block];
}

void Registers::use(Value value, uint32_t block, uint32_t time) {
  const uint32_t loop = graph_.loop_between(block, graph_[value].block);
  if (loop != Flow::no_loop) time = exit_times_[graph_.blocks[loop].loop_end] + 1;
  life(value).last = std::max(life(value).last, time);
}

void Registers::measure_lives() {
  uint32_t time = 0;
  for (const Flow& block : graph_.blocks) {
    start_times_.push_back(++time);
    for (const Value value : block.nodes) {
      ++time;
      life(defined_.emplace_back(value)) = {time, time};
    }
    exit_times_.push_back(++time);
    ++time;  // for what must outlast the exit
  }
  for (uint32_t at = 0; at < graph_.blocks.size(); ++at) {
    const Flow& block = graph_.blocks[at];
    for (const Value phi : block.phis) {
      Life& own = life(defined_.emplace_back(phi));
      own.first = start_times_[at];
      own.last = std::max(own.last, own.first);
      for (std::size_t i = 0; i < block.predecessors.size(); ++i) {
        const uint32_t from = block.predecessors[i];
        use(graph_[phi].operands[i], from, exit_times_[from]);
        // Lanes that leave a loop early find their value here after all its later turns.
        const uint32_t left = graph_.loop_between(from, at);
        own.first =
            std::min(own.first, left != Flow::no_loop ? start_times_[left] : exit_times_[from]);
        own.last = std::max(own.last, exit_times_[from] + 1);
      }
    }
    for (const Value value : block.nodes) {
      for (const Value operand : graph_[value].operands) use(operand, at, life(value).first);
    }
    use(block.condition, at, exit_times_[at]);
  }
}

void Registers::assign(Code& code) {
  std::ranges::stable_sort(defined_, {}, [&](Value value) { return life(value).first; });
  using Held = std::pair<uint32_t, Register>;  // until when, and which
  std::priority_queue<Held, std::vector<Held>, std::greater<>> held;
  std::array<std::vector<Register>, 4> free;  // by kind; the last freed is the warmest
  for (const Value value : defined_) {
    const Kind kind = graph_[value].kind;
    if (kind == Kind::none) continue;
    for (; !held.empty() && held.top().first < life(value).first; held.pop()) {
      const Register done = held.top().second;
      free[static_cast<std::size_t>(code.registers[done - 1])].push_back(done);
    }
    std::vector<Register>& spare = free[static_cast<std::size_t>(kind)];
    if (spare.empty()) {
      code.registers.push_back(kind);
      spare.push_back(static_cast<Register>(code.registers.size()));
    }
    registers_[static_cast<std::size_t>(value)] = spare.back();
    held.emplace(life(value).last, spare.back());
    spare.pop_back();
  }
  for (std::size_t number = 1; number < graph_.size(); ++number) {
    const auto value = static_cast<Value>(number);
    if (graph_[value].op != Op::constant || life(value).last == 0) continue;
    code.constants.push_back(graph_.column_of(value));
    registers_[number] = static_cast<Register>(code.registers.size() + code.constants.size());
  }
}

}  // namespace wavegrid::engine
