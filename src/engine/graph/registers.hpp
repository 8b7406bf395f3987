#pragma once

#include <cstdint>
#include <vector>

#include "engine/graph/graph.hpp"

namespace wavegrid::engine {

/// Which register holds each value, by a linear scan over the blocks in their order. Lanes that
/// diverge share the registers, so a value must outlast every block that may run before its use,
/// also those that its own lanes skip. That order gives just that.
class Registers {
 public:
  Registers(const Graph& graph, Code& code);

  Register operator[](Value value) const { return registers_[static_cast<std::size_t>(value)]; }

  /// Whether no lane needs the value after the exit of this block.
  bool ends_at_exit(Value value, std::uint32_t block) const;

 private:
  struct Life {
    std::uint32_t first = 0;
    std::uint32_t last = 0;
  };

  Life& life(Value value) { return lives_[static_cast<std::size_t>(value)]; }
  void measure_lives();
  void use(Value value, std::uint32_t block, std::uint32_t time);
  void assign(Code& code);

  const Graph& graph_;
  std::vector<std::uint32_t> start_times_;  // by block
  std::vector<std::uint32_t> exit_times_;
  std::vector<Life> lives_;
  Values defined_;
  std::vector<Register> registers_;
};

}  // namespace wavegrid::engine
