// Writes a graph block by block, in the order in which the blocks will run.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "engine/graph/graph.hpp"

namespace wavegrid::engine {

/// A place that is jumped to, mostly before it exists.
struct Label {
  std::vector<std::pair<std::uint32_t, std::size_t>> edges;  ///< A block, and which of its targets.
  bool is_placed = false;
  std::uint32_t header = 0;  ///< If it starts a loop, its block.
  std::uint32_t site = 0;    ///< Of that loop.
};

class Builder {
 public:
  Builder() { graph.blocks.emplace_back(); }

  Graph graph;
  std::uint32_t site = 0;  ///< Of what is emitted next.

  /// Folds what it can. `result` is needed where the signature and the operands do not give it.
  /// Throws for operands of the wrong kinds, which would be read past their registers.
  Value emit(Op op, Values operands, Immediate immediate = {}, Kind result = Kind::none);
  Value operator()(Op op, Value a) { return emit(op, {a}); }
  Value operator()(Op op, Value a, Value b) { return emit(op, {a, b}); }
  Value operator()(Op op, Value a, Value b, Value c) { return emit(op, {a, b, c}); }
  /// With a constant of the first operand's kind.
  Value operator()(Op op, Value a, std::uint64_t b) { return emit(op, {a, like(a, b)}); }

  Kind kind(Value value) const { return graph[value].kind; }
  Value word(std::uint64_t bits) { return graph.constant(Kind::word, bits); }
  Value bit(bool set) { return graph.constant(Kind::bit, set ? 1 : 0); }
  Value like(Value other, std::uint64_t bits) { return graph.constant(kind(other), bits); }
  Value negated(Value condition) { return emit(Op::differ, {condition, bit(true)}); }
  /// A bit as 0 or 1, and anything else as it is.
  Value as_number(Value value);
  /// The reverse, for what was of this kind.
  Value as_kind(Value number, Kind original);
  Value input(Input::Name name, std::size_t axis = 0);
  /// The results of an instruction that has four, as far as `count`.
  Values with_parts(Value first, std::size_t count);

  /// For metered code: counts instructions for the site. With 0, says that its line is run here.
  void note_work(std::uint32_t instructions);

  /// Returns its number.
  std::uint32_t add_variable(std::uint32_t bytes);
  /// `offset` is in bytes; a wide takes 8, and anything else 4.
  Value load(std::uint32_t variable, Value base, std::uint32_t offset, Kind kind);
  void store(std::uint32_t variable, Value base, std::uint32_t offset, Value value);

  /// Whether code can reach this point. Nothing may be emitted while it cannot.
  bool is_open() const { return is_open_; }
  /// Goes on at the label, unless nothing jumps there.
  void place(Label& label, bool starts_loop = false);
  void jump(Label& target, Exit exit = Exit::jump);
  void branch(Value condition, Label& if_true, Label& if_false);
  /// Ends the block this way, and goes on in the next.
  void pass(Exit exit);
  void end() { is_open_ = false; }

 private:
  std::uint32_t current() const { return static_cast<std::uint32_t>(graph.blocks.size() - 1); }
  void add_edge(Label& target, std::size_t which);
  void add_block(const Label& label);
  Immediate private_access(std::uint32_t variable, std::uint32_t offset, Kind kind) const;

  bool is_open_ = true;
  std::size_t emitted_ = 0;
};

}  // namespace wavegrid::engine
