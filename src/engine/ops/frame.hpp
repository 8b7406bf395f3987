// All that an instruction can reach while it runs.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/code/code.hpp"
#include "engine/code/lanes.hpp"
#include "engine/launch.hpp"
#include "engine/ops/turns.hpp"
#include "engine/run/placement.hpp"

namespace wavegrid::engine {

class Tally;

/// What the waves of one group have in common.
struct GroupState {
  const Code& code;
  const Launch& launch;
  std::array<std::span<const Region>, 4> regions = {};  ///< By Space.
  Extent id = {};
  const Placement* placement = nullptr;
  /// Each private scalar is a column over `capacity` lanes.
  std::byte* privates = nullptr;
  std::size_t capacity = 0;
  std::uint64_t steps = 0;  ///< That it has run, which is also its clock.
  std::uint32_t seat = 0;
  std::uint8_t* reached = nullptr;  ///< As in Dispatch.
  Tally* tally = nullptr;           ///< Of its host thread, if the code is metered.

  const Descriptor& descriptor(std::uint32_t number) const {
    static const Descriptor none;
    return number < launch.descriptors.size() ? launch.descriptors[number] : none;
  }
  Region region(Space space, std::uint32_t number) const {
    const std::span<const Region> all = regions[static_cast<std::size_t>(space)];
    return number < all.size() ? all[number] : Region{};
  }
};

/// The registers of some whole waves of a group.
struct Frame {
  Lanes active;
  Column* columns = nullptr;
  GroupState* group = nullptr;
  std::uint32_t first_lane = 0;    ///< The group's lane that is lane 0 here. It starts a chunk.
  std::uint32_t lane_count = 0;    ///< In whole chunks.
  std::uint32_t* parts = nullptr;  ///< The further results of the last instruction that had four.

  /// How much it has looked like waiting for another wave, and where it last looked.
  std::uint32_t suspicion = 0;
  const std::byte* last_polled = nullptr;
  Space last_atomic = Space::bound;
  Turns* turns = nullptr;  ///< By vigil.

  Column& result(const Step& step) const { return columns[step.result]; }
  Column operand(const Step& step, std::size_t index) const {
    return columns[step.operands[index]];
  }
  /// For an instruction that may have more than four.
  Column listed_operand(const Step& step, std::size_t index) const {
    return columns[group->code.operands[step.operands[0] + index]];
  }
  /// Result 1, 2 or 3.
  std::uint32_t* part(std::size_t index) const { return parts + (index - 1) * lane_count; }

  /// Makes the result from `compute(lane)`, once if nothing that it reads is `varying`.
  template <class Compute>
  void each_lane(const Step& step, std::size_t varying, const Compute& compute) const {
    if (varying == 0) return result(step).make_uniform(compute(0));
    auto* const out = result(step).make_varying<decltype(compute(0))>();
    active.for_each([&](std::size_t lane) { out[lane] = compute(lane); });
  }

  void note_poll(const std::byte* address, bool changed) {
    suspicion += address == last_polled && !changed ? Suspicion::idle : Suspicion::some;
    last_polled = address;
  }
};

/// Where an access of one lane lands, or null if that is out of bounds.
inline std::byte* locate(Region region, std::uint32_t offset, const Access& access) {
  const std::uint64_t start = std::uint64_t{offset} + access.offset;
  return start + access.bytes <= region.size ? region.data + start : nullptr;
}

/// The same for an instruction whose first operands are a region and an offset.
inline std::byte* locate(const Step& step, const Frame& frame, const Access& access,
                         std::size_t lane) {
  return locate(frame.group->region(access.space, frame.operand(step, 0).get<std::uint32_t>(lane)),
                frame.operand(step, 1).get<std::uint32_t>(lane), access);
}

}  // namespace wavegrid::engine
