#include <algorithm>

#include <wavegrid/profiler.hpp>

namespace wavegrid {
namespace {

double ratio(std::uint64_t part, std::uint64_t whole) {
  return whole != 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

}  // namespace

double Counters::active_lanes() const {
  return ratio(lane_instructions, lane_slots);
}

double Counters::sectors_per_request() const {
  return ratio(sectors, requests);
}

Counters& Counters::operator+=(const Counters& other) {
  for (const auto sum :
       {&Counters::instructions, &Counters::lane_instructions, &Counters::lane_slots,
        &Counters::branches, &Counters::divergent_branches, &Counters::skipped_blocks,
        &Counters::requests, &Counters::sectors, &Counters::least_sectors,
        &Counters::shared_requests, &Counters::bank_passes, &Counters::bank_conflicts,
        &Counters::atomic_requests, &Counters::atomics, &Counters::repeated_atomics}) {
    this->*sum += other.*sum;
  }
  most_on_one_address = std::max(most_on_one_address, other.most_on_one_address);
  return *this;
}

}  // namespace wavegrid
