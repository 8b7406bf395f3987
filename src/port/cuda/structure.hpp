// A function's blocks as the nested statements that C++ has.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <unordered_map>
#include <vector>

#include "spirv/index.hpp"

namespace wavegrid::port::cuda {

struct Construct;

struct Step {
  enum class Kind {
    block,   ///< The instructions of `block`.
    edge,    ///< The phis of `block` get their values for the edge from `from`.
    nested,  ///< `construct` runs.
    leave,   ///< On to the end of `construct`, where `block` is next.
    finish,  ///< The thread ends.
  };

  Kind kind;
  spirv::Id block = spirv::Id::none;
  spirv::Id from = spirv::Id::none;
  Construct* construct = nullptr;
};

struct Arm {
  spirv::Id first = spirv::Id::none;
  std::vector<Step> steps = {};
};

/// Code that has one entrance, and whose lanes meet again at its end.
struct Construct {
  enum class Kind {
    kernel,
    choice,  ///< Two arms.
    cases,   ///< An arm for each case. One may fall through to a later one.
    loop,    ///< Its arm repeats.
    turn,    ///< What a loop's `continue` skips the rest of.
  };

  Kind kind;
  std::size_t number;
  Construct* parent;
  spirv::Id header = spirv::Id::none;
  /// The branch of a choice, the switch of cases, or the merge of a loop.
  const spirv::Instruction* instruction = nullptr;
  spirv::Id end = spirv::Id::none;  ///< None for a conditional branch with no merge block.
  std::vector<Arm> arms = {};

  bool lies_in(const Construct& outer) const {
    return this == &outer || (parent != nullptr && parent->lies_in(outer));
  }
};

class Structure {
 public:
  /// With `returns_to_end`, a return leaves the kernel's construct, and the thread goes on.
  Structure(const spirv::Index& index, bool returns_to_end);

  /// The kernel's comes first.
  const std::deque<Construct>& constructs() const { return constructs_; }
  /// From its label to its last instruction.
  std::span<const spirv::Instruction> block(spirv::Id label) const { return blocks_.at(label); }

 private:
  Construct& open(Construct::Kind kind, Construct& parent, std::vector<Step>& steps,
                  spirv::Id header);
  void follow(Construct& within, std::vector<Step>& steps, spirv::Id label, bool is_in_loop);
  void add_arm(Construct& construct, spirv::Id first);
  bool ends_here(Construct& within, std::vector<Step>& steps, spirv::Id label);
  bool only_returns(spirv::Id label) const;
  void number_blocks(spirv::Id first);
  std::vector<spirv::Id> targets_of(const spirv::Instruction& branch) const;

  bool returns_to_end_;
  std::unordered_map<spirv::Id, std::span<const spirv::Instruction>> blocks_;
  std::unordered_map<spirv::Id, std::size_t> post_order_;
  std::deque<Construct> constructs_;
};

}  // namespace wavegrid::port::cuda
