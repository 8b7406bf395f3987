#include "engine/graph/passes.hpp"

namespace wavegrid::engine {

void fuse(Graph& graph) {
  const std::vector<std::uint32_t> uses = graph.count_uses();
  for (const Flow& block : graph.blocks) {
    for (const Value value : block.nodes) {
      Node& sum = graph[value];
      if (sum.op != Op::add && sum.op != Op::fadd) continue;
      const bool is_float = sum.op == Op::fadd;
      for (std::size_t side = 0; side < 2; ++side) {
        const Node& product = graph[sum.operands[side]];
        if (product.op != (is_float ? Op::fmul : Op::mul) || product.block != sum.block ||
            uses[static_cast<std::size_t>(sum.operands[side])] != 1) {
          continue;
        }
        sum.op = is_float ? Op::fmul_add : Op::mul_add;
        sum.operands = {product.operands[0], product.operands[1], sum.operands[1 - side]};
        break;
      }
    }
  }
  remove_unused(graph);
}

}  // namespace wavegrid::engine
