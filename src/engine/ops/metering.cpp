#include "engine/meter.hpp"
#include "engine/ops/frame.hpp"
#include "engine/ops/handlers.hpp"

namespace wavegrid::engine {

void meter_block(const Step& step, Frame& frame) {
  frame.group->tally->ran(step.immediate.as<std::uint32_t>(), frame.active, frame.operand(step, 0));
}

void meter_request(const Step& step, Frame& frame) {
  const auto access = step.immediate.as<Access>();
  frame.group->tally->requested(access.variable, frame.active,
                                {frame.group->regions[static_cast<std::size_t>(access.space)],
                                 frame.operand(step, 0), frame.operand(step, 1)});
}

}  // namespace wavegrid::engine
