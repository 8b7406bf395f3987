#include <thread>

#include "engine/run/schedules.hpp"
#include "support/arithmetic.hpp"

namespace wavegrid::engine {
namespace {

// Most waits are for another core, and short. Once groups have had to take turns, they are not.
constexpr std::uint32_t first_patience = 256 * Frame::idle_turn;
constexpr std::uint32_t later_patience = 8 * Frame::idle_turn;

/// Runs the group until it is done, or until all of its waves have had a go and some still wait.
void take_turn(Crew& crew, Group& group, bool reverses, std::uint32_t patience) {
  if (reverses) group.split();
  for (bool waits = false; !waits && !group.is_done();) {
    const std::size_t count = group.strand_count();
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t strand = reverses ? count - 1 - i : i;
      if (!group[strand].can_run()) continue;
      Strand::Stop stop = Strand::Stop::spent;
      while (stop == Strand::Stop::spent) stop = crew.run(group, strand, {max_uint64, patience});
      waits |= stop == Strand::Stop::waiting;
    }
    if (waits && !group.is_split() && group[0].strand.holds_back_work()) {
      group.split();
      waits = false;
    }
  }
}

}  // namespace

void run_in_order(Crew& crew, const Launch& launch) {
  const bool reverses = launch.options.schedule == Schedule::reverse;
  while (!crew.groups.empty() || crew.admit() != nullptr) {
    const std::uint32_t patience = crew.groups.size() == 1 ? first_patience : later_patience;
    for (const auto& group : crew.groups) take_turn(crew, *group, reverses, patience);
    if (crew.retire() == 0 && !crew.admit_more()) std::this_thread::yield();
  }
}

}  // namespace wavegrid::engine
