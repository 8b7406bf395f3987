// What metered code can tell of, in the terms of a GPU's instructions.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "engine/code/probes.hpp"

namespace wavegrid::engine {

/// Scalar instructions where the source has them, whatever the engine has made of them since.
struct Work {
  std::uint32_t site = 0;
  std::uint32_t instructions = 0;
};

/// A block of the code. A meter hears of those that have work, which every branch has.
struct Stretch {
  static constexpr std::uint32_t none = 0xffffffff;

  std::vector<Work> work;
  /// The innermost branch that can keep lanes out of it. It is an earlier block, or in a loop any.
  std::uint32_t guard = none;

  bool branches = false;
  std::uint32_t branch_site = 0;
  bool ends_loop = false;
  std::uint32_t outer_guard = none;  ///< Of a branch: the next guard of the blocks that it guards.
  /// Whether there is work that only lanes reach whose condition is true, and false.
  std::array<bool, 2> has_side{};
};

/// What one instruction of a GPU moves for each lane, which may be several scalars.
struct Request {
  static constexpr std::uint8_t max_bytes = 16;

  Probe::Kind kind = Probe::Kind::none;
  std::uint32_t site = 0;
  Space space = Space::bound;
  Combine combine = Combine::load;
  std::shared_ptr<const Path> path = {};
  std::uint32_t bytes = 0;
  std::uint32_t offset = 0;  ///< Added to each lane's.
  bool is_answered = false;  ///< Its result is used.
};

struct Metering {
  std::vector<Stretch> stretches;  ///< By block.
  std::vector<Request> requests{1};
  bool order_matters = false;  ///< What a group does may depend on which groups ran before it.
};

}  // namespace wavegrid::engine
