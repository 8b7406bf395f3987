// How many groups a compute unit holds at once.
#pragma once

#include <cstdint>
#include <optional>

#include <wavegrid/device_info.hpp>
#include <wavegrid/plan.hpp>

namespace wavegrid::geometry {

/// What one group asks of a compute unit.
struct GroupNeeds {
  std::uint64_t threads = 1;
  std::uint32_t width = 0;
  std::uint32_t registers = 0;  ///< A thread's. 0 sets no bound.
  std::uint64_t shared_bytes = 0;
};

/// Whether the unit's figures say what registers cost.
bool counts_registers(const ComputeUnit& unit);

/// The same unit, for waves of `to` lanes where they had `from`. Registers are handed out by the
/// wave, so a thread's granule moves against the width.
ComputeUnit at_width(ComputeUnit unit, std::uint32_t from, std::uint32_t to);

/// Nothing if the unit is unknown. It is an estimate unless the unit's figures are confirmed and
/// registers are counted.
std::optional<Occupancy> occupancy(const ComputeUnit& unit, const GroupNeeds& needs);

}  // namespace wavegrid::geometry
