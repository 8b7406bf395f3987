// Loads and stores one vector of words, at any offsets into a region.
#if defined(WAVEGRID_ENGINE_MEMORY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVEGRID_ENGINE_MEMORY_INL
#undef WAVEGRID_ENGINE_MEMORY_INL
#else
#define WAVEGRID_ENGINE_MEMORY_INL
#endif

#include "engine/ops/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace wavegrid::engine::HWY_NAMESPACE {

/// A region as one instruction sees it: any offset up to `last` from `base` is in bounds.
struct Reach {
  std::byte* base = nullptr;  ///< Null if none is.
  uint32_t last = 0;
};

template <class Stored>
HWY_INLINE hn::Vec<Words> load_run(const std::byte* address) {
  const auto run = hn::LoadU(hn::Rebind<Stored, Words>(), reinterpret_cast<const Stored*>(address));
  if constexpr (sizeof(Stored) == 4) {
    return run;
  } else {
    return hn::PromoteTo(Words(), run);
  }
}

#if HWY_TARGET == HWY_AVX2
/// Many processors with AVX2 take several times as long over their instruction for this.
template <class Stored>
HWY_INLINE hn::Vec<Words> load_each(const std::byte* base, const uint32_t* offsets) {
  const auto one = [&](size_t lane) HWY_ATTR {
    Stored value = 0;
    std::memcpy(&value, base + offsets[lane], sizeof value);
    return uint32_t{value};
  };
  const hn::Half<Words> half;
  return hn::Combine(Words(), hn::Dup128VecFromValues(half, one(4), one(5), one(6), one(7)),
                     hn::Dup128VecFromValues(half, one(0), one(1), one(2), one(3)));
}
#endif

/// Gives zero where an offset is out of bounds. Lanes that are not `active` get anything.
template <class Stored>
HWY_INLINE hn::Vec<Words> load_vector(Reach reach, const uint32_t* offsets, uint32_t active) {
  constexpr uint32_t size = sizeof(Stored);
  const Words d;
  const auto at = hn::Load(d, offsets);
  const auto inside = hn::Le(at, hn::Set(d, reach.last));
  const uint32_t first = offsets[0];
  if (HWY_LIKELY(first <= reach.last)) {
    // Lanes mostly read a run of elements, or a few near the first lane's.
    const auto distance = hn::Sub(at, hn::Set(d, first));
    const auto steps = hn::Mul(hn::Iota(d, 0), hn::Set(d, size));
    if ((bits_of(hn::Ne(distance, steps)) & active) == 0) {
      return hn::IfThenElseZero(inside, load_run<Stored>(reach.base + first));
    }
    constexpr uint32_t window = (2 * word_lanes - 1) * size;
    if ((bits_of(hn::Ne(hn::And(distance, hn::Set(d, window)), distance)) & active) == 0) {
      const auto index = hn::ShiftRight<hwy::CeilLog2(size)>(hn::And(distance, hn::Set(d, window)));
      return hn::IfThenElseZero(
          inside, hn::TwoTablesLookupLanes(d, load_run<Stored>(reach.base + first),
                                           load_run<Stored>(reach.base + first + word_lanes * size),
                                           hn::IndicesFromVec(d, index)));
    }
  }
#if HWY_TARGET == HWY_AVX2
  if (active == whole_vector && hn::AllTrue(d, inside))
    return load_each<Stored>(reach.base, offsets);
#endif
  // A gather's offsets are signed, so it counts words, which keeps them under 2^31.
  const auto skew = static_cast<uint32_t>(reinterpret_cast<std::uintptr_t>(reach.base) % 4);
  const auto safe =
      hn::IfThenElseZero(hn::And(inside, mask_of(d, active)), hn::Add(at, hn::Set(d, skew)));
  const auto index = hn::BitCast(Ints(), hn::ShiftRight<2>(safe));
  auto words = hn::GatherIndex(d, reinterpret_cast<const uint32_t*>(reach.base - skew), index);
  if constexpr (size < 4) {
    words = hn::And(hn::Shr(words, hn::ShiftLeft<3>(hn::And(safe, hn::Set(d, 3)))),
                    hn::Set(d, (1U << (8 * size)) - 1));
  }
  return hn::IfThenElseZero(inside, words);
}

/// Drops what is out of bounds. Where lanes have the same offset, the last one wins.
template <class Stored>
HWY_INLINE void store_vector(Reach reach, const uint32_t* offsets, uint32_t active,
                             const uint32_t* values) {
  const Words d;
  const auto at = hn::Load(d, offsets);
  const auto steps = hn::Mul(hn::Iota(d, 0), hn::Set(d, sizeof(Stored)));
  uint32_t rest = active & bits_of(hn::Le(at, hn::Set(d, reach.last)));
  if (rest == whole_vector && offsets[0] < offsets[word_lanes - 1] &&
      hn::AllTrue(d, hn::Eq(at, hn::Add(hn::Set(d, offsets[0]), steps)))) {
    auto* const run = reinterpret_cast<Stored*>(reach.base + offsets[0]);
    if constexpr (sizeof(Stored) == 4) {
      hn::StoreU(hn::Load(d, values), d, run);
    } else {
      const hn::Rebind<Stored, Words> stored;
      hn::StoreU(hn::TruncateTo(stored, hn::Load(d, values)), stored, run);
    }
    return;
  }
  // A blended store may rewrite the other lanes' memory, which another core may own.
  for (; rest != 0; rest &= rest - 1) {
    const size_t lane = hwy::Num0BitsBelowLS1Bit_Nonzero32(rest);
    const auto value = static_cast<Stored>(values[lane]);
    std::memcpy(reach.base + offsets[lane], &value, sizeof value);
  }
}

}  // namespace wavegrid::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
