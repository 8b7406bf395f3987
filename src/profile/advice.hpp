#pragma once

#include <vector>

#include "profile/ledger.hpp"

namespace wavegrid::profiler {

/// The few changes that would save the most, with the best first. Small waste gets none.
std::vector<Advice> advise(const Ledger& ledger);

}  // namespace wavegrid::profiler
