// What to change about a group, and why.
#pragma once

#include <wavegrid/plan.hpp>

#include "analysis/plan_subject.hpp"

namespace wavegrid::analysis {

/// Adds suggestions and notes to `plan`, which holds the figures of `launched` on `gpu`.
void advise(ProfilePlan& plan, PlanSubject& subject, const SizedGroup& launched,
            const DeviceInfo& gpu, Grid grid);

}  // namespace wavegrid::analysis
