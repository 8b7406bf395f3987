#ifndef WG_WAVES
#define WG_WAVES

// Wave operations. A `mask` may name lanes that have ended; `here` is exactly those that take part.
namespace wg {

constexpr unsigned all_lanes = 0xffffffff;

WG_INLINE unsigned cluster(unsigned size) {
  return all_lanes >> (32 - size) << lane() / size * size;
}

/// It reads lane `source % 32`.
template <class T> WG_INLINE T shuffle(unsigned mask, T value, unsigned source) {
  return as<T>(Bits<T>(__shfl_sync(mask, +bits(value), source)));
}
template <class T> WG_INLINE unsigned match(unsigned mask, T value) {
  return __match_any_sync(mask, +bits(value));
}

/// Those of the lanes here whose values this lane combines.
struct Part {
  unsigned lanes;
};

/// Each step doubles the run of its part's lanes that a lane has combined.
template <class Op, class T> WG_INLINE T scan(unsigned here, Part part, T value) {
  int next = highest(part.lanes & lanes_below());
  for (int step = 0; step < 5; ++step) {
    const unsigned source = next < 0 ? lane() : next;
    const T earlier = shuffle(here, value, source);
    if (next >= 0) value = Op::of(earlier, value);
    next = shuffle(here, next, source);
  }
  return value;
}
template <class Op, class T> WG_INLINE T scan_before(unsigned here, Part part, T value, T none) {
  const int previous = highest(part.lanes & lanes_below());
  value = shuffle(here, scan<Op>(here, part, value), previous < 0 ? lane() : previous);
  return previous < 0 ? none : value;
}
template <class Op, class T> WG_INLINE T reduce(unsigned here, Part part, T value) {
  return shuffle(here, scan<Op>(here, part, value), highest(part.lanes));
}

template <class Op, class T> WG_INLINE T scan(unsigned here, T value) {
  if (here != all_lanes) return scan<Op>(here, Part{here}, value);
  for (unsigned step = 1; step < 32; step *= 2) {
    const T earlier = as<T>(Bits<T>(__shfl_up_sync(all_lanes, +bits(value), step)));
    if (lane() >= step) value = Op::of(earlier, value);
  }
  return value;
}
template <class Op, class T> WG_INLINE T scan_before(unsigned here, T value, T none) {
  if (here != all_lanes) return scan_before<Op>(here, Part{here}, value, none);
  value = shuffle(all_lanes, scan<Op>(all_lanes, value), lane() - 1);
  return lane() == 0 ? none : value;
}
template <class Op, class T> WG_INLINE T reduce_cluster(unsigned here, T value, unsigned size) {
  if (here != all_lanes) return reduce<Op>(here, Part{here & cluster(size)}, value);
  for (unsigned step = 1; step < size; step *= 2) {
    value = Op::of(value, as<T>(Bits<T>(__shfl_xor_sync(all_lanes, +bits(value), step))));
  }
  return value;
}

template <class Op, class T> WG_INLINE T redux(Op, unsigned here, T value) {
  return reduce_cluster<Op>(here, value, 32);
}
#if __CUDA_ARCH__ >= 800
WG_INLINE unsigned redux(Sum, unsigned here, unsigned x) { return __reduce_add_sync(here, x); }
WG_INLINE unsigned redux(Min, unsigned here, unsigned x) { return __reduce_min_sync(here, x); }
WG_INLINE unsigned redux(Max, unsigned here, unsigned x) { return __reduce_max_sync(here, x); }
WG_INLINE int redux(Min, unsigned here, int x) { return __reduce_min_sync(here, x); }
WG_INLINE int redux(Max, unsigned here, int x) { return __reduce_max_sync(here, x); }
WG_INLINE unsigned redux(And, unsigned here, unsigned x) { return __reduce_and_sync(here, x); }
WG_INLINE unsigned redux(Or, unsigned here, unsigned x) { return __reduce_or_sync(here, x); }
WG_INLINE unsigned redux(Xor, unsigned here, unsigned x) { return __reduce_xor_sync(here, x); }
#endif
template <class Op, class T> WG_INLINE T reduce(unsigned here, T value) {
  return redux(Op{}, here, value);
}

}  // namespace wg
#endif
