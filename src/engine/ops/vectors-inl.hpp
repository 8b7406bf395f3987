// Loops over the active chunks of columns. Highway includes this once for each instruction set.
#if defined(WAVEGRID_ENGINE_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVEGRID_ENGINE_VECTORS_INL
#undef WAVEGRID_ENGINE_VECTORS_INL
#else
#define WAVEGRID_ENGINE_VECTORS_INL
#endif

#include <hwy/highway.h>

#include "engine/ops/frame.hpp"

HWY_BEFORE_NAMESPACE();
namespace wavegrid::engine::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A chunk is a whole number of these vectors.
template <class T>
using Tag = hn::CappedTag<T, chunk_lanes>;
template <class T>
inline constexpr std::size_t vector_lanes = hn::MaxLanes(Tag<T>());

/// The lanes whose bits are set, counting from bit 0.
template <class D>
HWY_INLINE hn::Mask<D> mask_of(D d, std::uint32_t bits) {
  const std::uint64_t padded = bits & ((1U << hn::MaxLanes(d)) - 1);
  return hn::LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(&padded));
}

template <class D>
HWY_INLINE hn::Vec<D> load(D d, const Column& column, std::size_t chunk, std::size_t lane) {
  return hn::Load(d, column.at<hn::TFromD<D>>(chunk) + lane);
}

/// Calls `body` with the first lane of each chunk that a result must have.
template <class Body>
HWY_INLINE void for_each_chunk(const Frame& frame, std::size_t varying, const Body& body) {
  for (std::uint64_t rest = varying != 0 ? frame.active.chunks : 1; rest != 0; rest &= rest - 1) {
    body(hwy::Num0BitsBelowLS1Bit_Nonzero64(rest) * chunk_lanes);
  }
}

/// Fills the result with vectors of T from `compute(chunk, lane in the chunk)`.
template <class T, class Compute>
HWY_INLINE void produce(const Step& step, Frame& frame, std::size_t varying,
                        const Compute& compute) {
  Column& result = frame.result(step);
  result.varying = varying;
  T* const out = reinterpret_cast<T*>(result.data);
  for_each_chunk(frame, varying, [&](std::size_t chunk) HWY_ATTR {
    HWY_UNROLL(8)
    for (std::size_t lane = 0; lane < chunk_lanes; lane += vector_lanes<T>) {
      const auto vector = compute(chunk, lane);
      hn::Store(hn::BitCast(Tag<T>(), vector), Tag<T>(), out + chunk + lane);
    }
  });
}

}  // namespace wavegrid::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
