#include <stdexcept>

#include "engine/engine.hpp"
#include "engine/graph/passes.hpp"
#include "engine/translate/translator.hpp"
#include "support/fail.hpp"

namespace wavegrid::engine {

Code compile(const spirv::Module& module, const Target& target) {
  Graph graph;
  try {
    graph = Translator(module, target).run();
  } catch (const std::out_of_range&) {
    // Validation sees neither the operands of OpSpecConstantOp nor what specializing does to types.
    fail("invalid SPIR-V: with these constants, an instruction's operands do not fit their types");
  }
  graph.analyze();
  // Once some variables are values, more indices turn out to be constant.
  for (int round = 0; round < 2; ++round) {
    promote_variables(graph);
    simplify(graph);
  }
  if (!target.is_traced()) {
    remove_unused(graph);
    unroll_loops(graph);
    promote_variables(graph);
    simplify(graph);
  }
  find_tables(graph);
  simplify(graph);
  remove_unused(graph);
  fuse(graph);
  find_polls(graph);
  if (target.observed) {
    survey(graph);
    flatten_conditions(graph);
    watch_loops(graph);
    mark_undefined(graph);
    simplify(graph);
    remove_unused(graph);
  }
  if (target.metered) plan_metering(graph);
  close_loops(graph);
  return assemble(std::move(graph));
}

}  // namespace wavegrid::engine
