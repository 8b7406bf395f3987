#include <algorithm>
#include <utility>

#include "engine/graph/passes.hpp"

namespace wavegrid::engine {
namespace {

using std::uint32_t;

void plan_requests(Graph& graph) {
  Metering& metering = graph.declarations.metering;
  const std::vector<uint32_t> uses = graph.count_uses();
  std::vector<uint32_t> firsts(metering.requests.size());  // how far into each its first scalar is
  for (const Flow& block : graph.blocks) {
    for (const Value value : block.nodes) {
      Node& node = graph[value];
      if (!node.is_access()) continue;
      auto access = node.immediate.as<Access>();
      const uint32_t number = access.variable;
      Request& request = metering.requests[number];
      if (request.bytes == 0) {
        firsts[number] = access.size;
        request.bytes = access.bytes;
      } else {
        access.variable = 0;
        node.immediate = Immediate(access);
      }
      // It shrinks to the aligned part that holds the scalars that are used.
      while (firsts[number] / request.bytes != access.size / request.bytes) request.bytes *= 2;
      request.offset = access.offset - access.size % request.bytes;
      request.is_answered |= uses[static_cast<uint32_t>(value)] != 0;
      metering.order_matters |=
          access.space != Space::shared &&
          (access.polls != 0 || (node.op == Op::atomic && request.is_answered));
    }
  }
}

/// Whether lanes that go to `target` find work that the branch's other lanes do not.
bool is_side(const Graph& graph, uint32_t target, uint32_t merge) {
  if (target == merge || graph.blocks[target].predecessors.size() != 1) return false;
  const Flow& block = graph.blocks[target];
  const auto is_real = [](const Work& work) { return work.instructions != 0; };
  return block.tree_size > 1 || std::ranges::any_of(block.work, is_real);
}

void plan_stretches(Graph& graph) {
  const auto count = static_cast<uint32_t>(graph.blocks.size());
  const std::vector<uint32_t> merges = find_merges(graph);
  std::vector<Stretch>& stretches = graph.declarations.metering.stretches;
  stretches.resize(count);
  std::vector<std::vector<uint32_t>> guards_from(count);
  for (uint32_t at = 0; at < count; ++at) {
    const Flow& block = graph.blocks[at];
    if (block.exit != Exit::branch) continue;
    Stretch& stretch = stretches[at];
    stretch.branches = true;
    stretch.branch_site = block.condition_site;
    stretch.ends_loop = !graph.is_in_loop(merges[at], block.loop);
    for (std::size_t side = 0; side < 2 && !stretch.ends_loop; ++side) {
      stretch.has_side[side] = is_side(graph, block.targets[side], merges[at]);
    }
    // Lanes that leave a loop are missed in all of it.
    const uint32_t first = stretch.ends_loop ? block.loop : at + 1;
    if (first < count) guards_from[first].push_back(at);
  }
  uint32_t guard = Stretch::none;
  for (uint32_t at = 0; at < count; ++at) {
    while (guard != Stretch::none && merges[guard] <= at) guard = stretches[guard].outer_guard;
    for (const uint32_t branch : guards_from[at]) {
      stretches[branch].outer_guard = std::exchange(guard, branch);
    }
    stretches[at].guard = guard;
    stretches[at].work = std::move(graph.blocks[at].work);
  }
}

}  // namespace

void plan_metering(Graph& graph) {
  plan_requests(graph);
  plan_stretches(graph);
}

}  // namespace wavegrid::engine
