#include "geometry/occupancy.hpp"

#include <algorithm>
#include <array>

#include "support/arithmetic.hpp"

namespace wavegrid::geometry {
namespace {

constexpr std::uint64_t no_bound = max_uint64;

std::uint64_t groups_by_registers(const ComputeUnit& unit, const GroupNeeds& needs,
                                  std::uint64_t waves) {
  if (unit.max_thread_registers != 0 && needs.registers > unit.max_thread_registers) return 0;
  if (needs.registers == 0 || !counts_registers(unit)) return no_bound;
  const std::uint64_t of_wave =
      round_up(needs.registers, std::max(unit.register_granule, 1U)) * needs.width;
  // What is left over in one file is of no use to a wave in another.
  return unit.file_registers / of_wave * unit.register_files / waves;
}

std::uint64_t groups_by_shared_memory(const ComputeUnit& unit, const GroupNeeds& needs) {
  const std::uint64_t bytes =
      round_up(saturating_add(needs.shared_bytes, unit.reserved_shared_bytes),
               std::max(unit.shared_granule, 1U));
  return unit.shared_bytes == 0 || bytes == 0 ? no_bound : unit.shared_bytes / bytes;
}

}  // namespace

bool counts_registers(const ComputeUnit& unit) {
  return unit.register_files != 0 && unit.file_registers != 0;
}

ComputeUnit at_width(ComputeUnit unit, std::uint32_t from, std::uint32_t to) {
  unit.register_granule = static_cast<std::uint32_t>(std::min<std::uint64_t>(
      divide_up(std::uint64_t{unit.register_granule} * from, to), max_uint32));
  return unit;
}

std::optional<Occupancy> occupancy(const ComputeUnit& unit, const GroupNeeds& needs) {
  if (unit.max_waves == 0) return std::nullopt;
  const std::uint64_t waves = divide_up(needs.threads, needs.width);
  // In the order of Occupancy::Bound.
  const std::array<std::uint64_t, 4> bounds{
      unit.max_waves / waves, unit.max_groups == 0 ? no_bound : unit.max_groups,
      groups_by_registers(unit, needs, waves), groups_by_shared_memory(unit, needs)};
  const std::uint64_t groups = std::ranges::min(bounds);
  Occupancy result{
      .groups = static_cast<std::uint32_t>(groups),
      .waves = static_cast<std::uint32_t>(groups * waves),
      .max_waves = unit.max_waves,
      .bound_by = {},
      .is_estimate = unit.is_estimate || needs.registers == 0 || !counts_registers(unit)};
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    if (bounds[i] == groups) result.bound_by.push_back(static_cast<Occupancy::Bound>(i));
  }
  return result;
}

}  // namespace wavegrid::geometry
