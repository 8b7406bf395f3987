// Where the lanes of a wave may go apart. CUDA's wave operations must be told which lanes take
// part, and only there does that take work.
#pragma once

#include <unordered_set>
#include <vector>

#include "port/cuda/structure.hpp"

namespace wavegrid::port::cuda {

class Divergence {
 public:
  /// With `of_group`, all that is said of a wave's lanes is said of a group's threads.
  Divergence(const spirv::Index& index, const Structure& structure, bool of_group = false);

  /// Whether it may differ among the lanes that have it together.
  bool varies(spirv::Id value) const { return varying_.contains(value); }
  /// Whether lanes that enter together may take different ways in it.
  bool parts(const Construct& construct) const { return parts_[construct.number]; }
  bool has_waves(const Construct& construct) const { return has_waves_[construct.number]; }
  /// Whether only some of the lanes in `target` may go to its end from `within`.
  bool leaves_apart(const Construct& within, const Construct& target) const;
  /// Whether some lanes of a wave may end before the others.
  bool ends_apart() const { return early_ends_ != 0; }
  /// Whether only some of them may come to a group barrier.
  bool parts_at_barrier() const { return parts_at_barrier_; }

 private:
  void visit(const Construct& construct);
  void visit(const spirv::Instruction& instruction, spirv::Id block, const Construct& within);
  bool result_varies(const spirv::Instruction& instruction) const;
  bool reads_what_varies(spirv::Id pointer) const;
  void part(const Construct& construct);
  void vary(spirv::Id value) { has_changed_ |= varying_.insert(value).second; }

  const spirv::Index& index_;
  const Structure& structure_;
  bool of_group_;
  std::vector<bool> parts_;
  std::vector<bool> has_waves_;
  std::unordered_set<spirv::Id> varying_;
  std::unordered_set<spirv::Id> meetings_;                      // blocks where parted lanes meet
  std::unordered_map<spirv::Id, const Construct*> defined_in_;  // by value
  std::size_t barriers_ = 0;                                    // of groups, so far in this pass
  std::size_t early_ends_ = 0;
  bool parts_at_barrier_ = false;
  bool has_changed_ = false;
};

}  // namespace wavegrid::port::cuda
