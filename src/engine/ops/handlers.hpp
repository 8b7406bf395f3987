// Finds the function that runs an instruction. Each family has a file.
#pragma once

#include "engine/code/code.hpp"

namespace wavegrid::engine {

/// An instruction as far as the choice of its function goes.
struct Variant {
  Op op;
  Kind kind;  ///< What T or ? stands for in its signature.
  Immediate immediate = {};

  bool is_wide() const { return kind == Kind::wide; }
};

Handler handler_for(const Variant& variant);

// Each of these gives null for what is not its own. The first four use the best vector instructions
// that the processor has.
Handler vector_arithmetic_handler(const Variant& variant);
Handler vector_memory_handler(const Variant& variant);
Handler vector_math_handler(const Variant& variant);
Handler vector_image_handler(const Variant& variant);
Handler scalar_arithmetic_handler(const Variant& variant);
Handler scalar_memory_handler(const Variant& variant);
Handler atomic_handler(const Variant& variant);
Handler wave_handler(const Variant& variant);
Handler descriptor_handler(const Variant& variant);
Handler host_handler(const Variant& variant);
Handler observing_handler(const Variant& variant);

// The steps that metered code has besides. They are no instructions of the graph.
void meter_block(const Step& step, Frame& frame);
void meter_request(const Step& step, Frame& frame);

}  // namespace wavegrid::engine
