// Loops over the active chunks of columns. Highway includes this once for each instruction set.
#if defined(WAVEGRID_ENGINE_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVEGRID_ENGINE_VECTORS_INL
#undef WAVEGRID_ENGINE_VECTORS_INL
#else
#define WAVEGRID_ENGINE_VECTORS_INL
#endif

#include <hwy/highway.h>

#include "engine/ops/frame.hpp"
#include "support/half.hpp"

HWY_BEFORE_NAMESPACE();
namespace wavegrid::engine::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using std::size_t;
using std::uint32_t;
using std::uint64_t;

/// A chunk is a whole number of these vectors.
template <class T>
using Tag = hn::CappedTag<T, chunk_lanes>;
template <class T>
inline constexpr size_t vector_lanes = hn::MaxLanes(Tag<T>());

using Words = Tag<uint32_t>;
using Ints = Tag<std::int32_t>;
using Floats = Tag<float>;
inline constexpr size_t word_lanes = vector_lanes<uint32_t>;
inline constexpr uint32_t whole_vector = (1U << word_lanes) - 1;

template <class Mask>
HWY_INLINE uint32_t bits_of(Mask mask) {
  return static_cast<uint32_t>(hn::BitsFromMask(Words(), hn::RebindMask(Words(), mask)));
}

/// The lanes whose bits are set, counting from bit 0.
template <class D>
HWY_INLINE hn::Mask<D> mask_of(D d, uint32_t bits) {
  const uint64_t padded = bits & ((1U << hn::MaxLanes(d)) - 1);
  return hn::LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(&padded));
}

template <class D>
HWY_INLINE hn::Vec<D> load(D d, const Column& column, size_t chunk, size_t lane) {
  return hn::Load(d, column.at<hn::TFromD<D>>(chunk) + lane);
}

/// Replaces the lanes whose bits are set by a scalar function of the same lanes of `from`.
template <class To, class From, class Function>
HWY_INLINE To patched(To vector, uint32_t bits, From from, const Function& function) {
  if (HWY_LIKELY(bits == 0)) return vector;
  HWY_ALIGN std::array<hn::TFromV<From>, word_lanes> in;  // NOLINT: stored to next
  HWY_ALIGN std::array<hn::TFromV<To>, word_lanes> out;   // NOLINT
  hn::Store(from, hn::DFromV<From>(), in.data());
  hn::Store(vector, hn::DFromV<To>(), out.data());
  for (size_t lane = 0; lane < word_lanes; ++lane) {
    if ((bits >> lane & 1) != 0) out[lane] = static_cast<hn::TFromV<To>>(function(in[lane]));
  }
  return hn::Load(hn::DFromV<To>(), out.data());
}

// Where the processor cannot convert halves, Highway's own way loses infinities and NaN.
HWY_INLINE hn::Vec<Floats> from_halves(hn::Vec<Words> bits) {
#if HWY_TARGET <= HWY_AVX2
  const auto narrow = hn::TruncateTo(hn::Rebind<std::uint16_t, Words>(), bits);
  return hn::PromoteTo(Floats(), hn::BitCast(hn::Rebind<hwy::float16_t, Words>(), narrow));
#else
  return patched(hn::Zero(Floats()), whole_vector, bits, from_half);
#endif
}

HWY_INLINE hn::Vec<Words> to_halves(hn::Vec<Floats> floats) {
#if HWY_TARGET <= HWY_AVX2
  const auto halves = hn::DemoteTo(hn::Rebind<hwy::float16_t, Words>(), floats);
  return hn::PromoteTo(Words(), hn::BitCast(hn::Rebind<std::uint16_t, Words>(), halves));
#else
  return patched(hn::Zero(Words()), whole_vector, floats, to_half);
#endif
}

/// Calls `body` with the first lane of each chunk that a result must have.
template <class Body>
HWY_INLINE void for_each_chunk(const Frame& frame, size_t varying, const Body& body) {
  for (uint64_t rest = varying != 0 ? frame.active.chunks : 1; rest != 0; rest &= rest - 1) {
    body(hwy::Num0BitsBelowLS1Bit_Nonzero64(rest) * chunk_lanes);
  }
}

/// Fills the result with vectors of T from `compute(chunk, lane in the chunk)`.
template <class T, class Compute>
HWY_INLINE void produce(const Step& step, Frame& frame, size_t varying, const Compute& compute) {
  Column& result = frame.result(step);
  result.varying = varying;
  T* const out = reinterpret_cast<T*>(result.data);
  for_each_chunk(frame, varying, [&](size_t chunk) HWY_ATTR {
    HWY_UNROLL(8)
    for (size_t lane = 0; lane < chunk_lanes; lane += vector_lanes<T>) {
      const auto vector = compute(chunk, lane);
      hn::Store(hn::BitCast(Tag<T>(), vector), Tag<T>(), out + chunk + lane);
    }
  });
}

}  // namespace wavegrid::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
