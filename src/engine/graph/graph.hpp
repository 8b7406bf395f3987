// A kernel as scalar instructions in static single assignment form, with all calls inlined.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "engine/code/code.hpp"

namespace wavegrid::engine {

enum class Value : std::uint32_t { none = 0 };
using Values = std::vector<Value>;

struct Node {
  Op op = Op::constant;
  Kind kind = Kind::none;  ///< Of its result.
  std::uint32_t block = 0;
  std::uint32_t site = 0;
  Immediate immediate = {};
  Values operands = {};  ///< A phi has one for each of its block's predecessors.
  Value replacement = Value::none;

  Effect effect() const { return info_of(op).effect; }
  /// Of memory that other threads may write.
  bool is_access() const { return op == Op::load || op == Op::store || op == Op::atomic; }
};

/// Blocks are numbered in the order that Block describes. A loop is a run of them, from its header
/// to the one block that jumps back there. The block before a header is its only other predecessor.
struct Flow {
  static constexpr std::uint32_t no_loop = 0;  ///< The first block is never a header.

  Values phis;
  Values nodes;  ///< Constants are in no block.
  std::vector<std::uint32_t> predecessors;
  Exit exit = Exit::end;
  Value condition = Value::none;
  std::array<std::uint32_t, 2> targets{};  ///< If true, and if false.
  std::uint32_t site = 0;
  std::uint32_t suspicion = 0;
  std::uint32_t condition_site = 0;
  std::vector<std::uint32_t> lines;  ///< As in Block.
  std::vector<Work> work;            ///< As in Stretch.

  // `analyze` sets the rest.
  std::uint32_t dominator = 0;
  std::uint32_t loop = no_loop;  ///< The header of the innermost one around it.
  std::uint32_t loop_end = 0;    ///< Of a header: its loop's last block.
  std::uint32_t tree_first = 0;  ///< The blocks that it dominates, numbered by the dominator tree.
  std::uint32_t tree_size = 1;

  std::size_t target_count() const { return exit == Exit::end ? 0 : exit == Exit::branch ? 2 : 1; }
};

/// One of each thread's own. Its memory starts as zeros.
struct Variable {
  std::uint32_t bytes = 0;
  bool needs_zeros = false;       ///< The module asks for them, so reading them is defined.
  bool starts_unwritten = false;  ///< It holds another's marks.
  std::shared_ptr<const Path> path = {};
};

class Graph {
 public:
  /// Inlining can make a small module into an endless one.
  static constexpr std::size_t max_nodes = std::size_t{1} << 20;
  static constexpr std::size_t max_blocks = std::size_t{1} << 16;

  [[noreturn]] static void fail_too_large();

  Declarations declarations;
  std::vector<Flow> blocks;
  std::vector<Variable> variables;
  std::set<std::uint32_t> zeroed_shared;  ///< The regions for which the module asks for zeros.

  // Adding a node leaves references to the others dangling.
  Node& operator[](Value value) { return nodes_[static_cast<std::size_t>(value)]; }
  const Node& operator[](Value value) const { return nodes_[static_cast<std::size_t>(value)]; }
  std::size_t size() const { return nodes_.size(); }

  /// Adds a node that is in no block's list yet.
  Value add(Node node);
  Value add_phi(std::uint32_t block, Kind kind);
  /// A true bit is all ones.
  Value constant(Kind kind, std::uint64_t bits);
  /// What a variable holds at first: 0, but in observed code a node that, like a constant, is in no
  /// block.
  Value unwritten(Kind kind, std::uint32_t variable);
  std::optional<std::uint64_t> bits_of(Value value) const;

  /// A constant as its register holds it.
  Code::Constant column_of(Value value) const;

  /// What now stands for the value.
  Value current(Value value);
  /// Makes every operand and condition current.
  void apply_replacements();

  /// What T or ? stands for in the node's signature.
  Kind variant_of(const Node& node) const;
  /// How many operands and conditions each value is, by its number.
  std::vector<std::uint32_t> count_uses() const;

  /// Finds dominators and loops. It throws if the loops do not nest.
  void analyze();
  bool dominates(std::uint32_t first, std::uint32_t second) const {
    return blocks[second].tree_first - blocks[first].tree_first < blocks[first].tree_size;
  }
  bool is_in_loop(std::uint32_t block, std::uint32_t loop) const {
    return loop == Flow::no_loop || (block >= loop && block <= blocks[loop].loop_end);
  }
  /// The outermost loop around `inside` that `outside` is not in, if there is one.
  std::uint32_t loop_between(std::uint32_t inside, std::uint32_t outside) const;

 private:
  std::vector<Node> nodes_{1};
  std::size_t phi_operands_ = 0;
  std::map<std::pair<Kind, std::uint64_t>, Value> constants_;
};

}  // namespace wavegrid::engine
