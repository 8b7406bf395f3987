// The steps from a translated graph to code. Each has a file of its name, and needs `analyze`.
#pragma once

#include <functional>

#include "engine/graph/graph.hpp"

namespace wavegrid::engine {

/// Returns a value that the node may be replaced by, if there is one. It may also make the node
/// into a cheaper one. The node's operands must be current.
Value fold(Graph& graph, Node& node);

/// Turns the private variables that are only indexed by constants into values.
void promote_variables(Graph& graph);

/// Keeps one copy for all threads of each private array that is only ever given constants.
void find_tables(Graph& graph);

/// Folds, shares equal values, and moves out of loops what they do not change.
void simplify(Graph& graph);

void remove_unused(Graph& graph);

/// For code that is not traced: writes out small loops whose turns are known, innermost first.
void unroll_loops(Graph& graph);

/// For code that is not traced: joins each block to the one before it, where only a jump parts
/// them. It needs neither `analyze` nor each node's block, and sets both.
void join_blocks(Graph& graph);

/// Makes one instruction of a product and its sum. Both are still rounded.
void fuse(Graph& graph);

/// Marks the loops that may wait for another wave, and the instructions with which they look.
void find_polls(Graph& graph);

/// For each block, the first later one that all its lanes reach, or else the number of blocks.
std::vector<std::uint32_t> find_merges(const Graph& graph);

/// Whether `at` is a branch whose lanes meet at `merge` a few blocks on, in the same loop, with no
/// other way in and only such blocks between.
bool is_short_fork(const Graph& graph, std::uint32_t at, std::uint32_t merge,
                   const std::function<bool(const Flow&)>& may_lie_between);

/// For observed code: says in its probes what it touches, and what may change its results.
void survey(Graph& graph);

/// For observed code: gives a vigil to each loop that has no plain counter.
void watch_loops(Graph& graph);

/// For observed code: computes both sides of `&&` and `||` where that has no effect.
void flatten_conditions(Graph& graph);

/// For observed code: follows undefined values, and tells of each use of one.
void mark_undefined(Graph& graph);

/// For metered code: says what each block's lanes depend on, and leaves each request to the first
/// of its scalars that is still used.
void plan_metering(Graph& graph);

/// Sends each value that is used after its loop through a phi at the exit. Lanes leave a loop at
/// different times, and only phis keep what they left with, so no other write needs a mask.
void close_loops(Graph& graph);

/// Gives out registers and private memory. Throws if a group would need too much.
Code assemble(Graph graph);

}  // namespace wavegrid::engine
