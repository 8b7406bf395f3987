// The commonest functions of floats, a vector at a time. Arguments outside the range that Highway
// covers go to the C library, a lane at a time, so no result depends on another lane's. So do
// exp2, log2 and pow always, since kernels count on those being exact for powers of two.
#include <cmath>
#include <limits>

#include "engine/ops/handlers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/ops/vector_math.cpp"
#include <hwy/foreach_target.h>
// The rest must follow foreach_target.h.
#include <hwy/contrib/math/math-inl.h>

#include "engine/ops/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace wavegrid::engine::HWY_NAMESPACE {
namespace {

using Vector = hn::Vec<Floats>;

template <class Fast>
HWY_INLINE void apply(const Step& step, Frame& frame, float low, float high, const Fast& fast,
                      float (*exact)(float)) {
  const Column a = frame.operand(step, 0);
  const Floats d;
  produce<float>(step, frame, a.varying, [&](std::size_t chunk, std::size_t lane) HWY_ATTR {
    const Vector x = load(d, a, chunk, lane);
    const auto covered = hn::And(hn::Ge(x, hn::Set(d, low)), hn::Le(x, hn::Set(d, high)));
    const std::uint32_t wanted = a.varying != 0 ? frame.active.chunk(chunk) >> lane : whole_vector;
    return patched(fast(hn::IfThenElse(covered, x, hn::Set(d, 1))),
                   wanted & bits_of(hn::Not(covered)), x, exact);
  });
}

#define WAVEGRID_FUNCTION(name, highway, low, high)                                         \
  void name(const Step& step, Frame& frame) {                                               \
    apply(                                                                                  \
        step, frame, low, high, [](Vector x) HWY_ATTR { return hn::highway(Floats(), x); }, \
        [](float x) { return std::name(x); });                                              \
  }
WAVEGRID_FUNCTION(exp, Exp, -87, 88)
WAVEGRID_FUNCTION(log, Log, std::numeric_limits<float>::min(), std::numeric_limits<float>::max())
WAVEGRID_FUNCTION(sin, Sin, -1000, 1000)
WAVEGRID_FUNCTION(cos, Cos, -1000, 1000)
WAVEGRID_FUNCTION(tanh, Tanh, -40, 40)
#undef WAVEGRID_FUNCTION

Handler math(const Variant& variant) {
  if (variant.op != Op::math || variant.is_wide()) return nullptr;
  switch (variant.immediate.as<Math>()) {
    case Math::exp: return exp;
    case Math::log: return log;
    case Math::sin: return sin;
    case Math::cos: return cos;
    case Math::tanh: return tanh;
    default: return nullptr;
  }
}

}  // namespace
}  // namespace wavegrid::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wavegrid::engine {

HWY_EXPORT(math);

Handler vector_math_handler(const Variant& variant) {
  return HWY_DYNAMIC_DISPATCH(math)(variant);
}

}  // namespace wavegrid::engine
#endif
