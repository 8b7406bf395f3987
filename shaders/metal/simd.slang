// Metal's shuffles, reductions and scans, for scalars and vectors. The lanes that reach a call
// together take part. As in Metal, what is read from a lane that is not here is undefined.
implementing metal;

#ifdef WAVEGRID_MSL
#define BODY(name, value) { __intrinsic_asm #name; }
#else
#define BODY(name, value) { return value; }
#endif

#define COMBINE(name, Kind, value)                                                              \
  public T name<T : Kind>(T data) BODY(name, value)                                             \
  public vector<T, n> name<T : Kind, let n : int>(vector<T, n> data) BODY(name, value)

#define SHUFFLE(name, operand, source)                                                          \
  public T name<T : __BuiltinArithmeticType>(T data, uint operand)                              \
      BODY(name, WaveReadLaneAt(data, source))                                                  \
  public vector<T, n> name<T : __BuiltinArithmeticType, let n : int>(                           \
      vector<T, n> data, uint operand) BODY(name, WaveReadLaneAt(data, source))

// Each lane is read by one other, so it offers its filling if that one comes round the end.
#define FILLED(fills, step, window)                                                             \
  WaveReadLaneAt(select(fills(delta, window), filling, data), wrapped(step, window))

#define SHUFFLE_AND_FILL(name, fills, step)                                                     \
  public T name<T : __BuiltinArithmeticType>(T data, T filling, uint delta)                     \
      BODY(name, FILLED(fills, step, wg::width()))                                              \
  public T name<T : __BuiltinArithmeticType>(T data, T filling, uint delta, uint modulo)        \
      BODY(name, FILLED(fills, step, min(modulo, wg::width())))                                 \
  public vector<T, n> name<T : __BuiltinArithmeticType, let n : int>(                           \
      vector<T, n> data, vector<T, n> filling, uint delta)                                      \
      BODY(name, FILLED(fills, step, wg::width()))                                              \
  public vector<T, n> name<T : __BuiltinArithmeticType, let n : int>(                           \
      vector<T, n> data, vector<T, n> filling, uint delta, uint modulo)                         \
      BODY(name, FILLED(fills, step, min(modulo, wg::width())))

/// The lane `step` further on, going round this lane's window. A window is a power of two.
internal uint wrapped(uint step, uint window) {
  return wg::lane() & ~(window - 1) | (wg::lane() + step) & (window - 1);
}

internal bool is_among_first(uint count, uint window) {
  return (wg::lane() & (window - 1)) < count;
}

internal bool is_among_last(uint count, uint window) {
  return (~wg::lane() & (window - 1)) < count;
}

SHUFFLE(simd_shuffle, lane, lane)
SHUFFLE(simd_broadcast, lane, lane)
SHUFFLE(simd_shuffle_xor, mask, wg::lane() ^ mask)
SHUFFLE(simd_shuffle_rotate_up, delta, wrapped(0 - delta, wg::width()))
SHUFFLE(simd_shuffle_rotate_down, delta, wrapped(delta, wg::width()))

// A lane whose source would lie outside the wave keeps its own value.
SHUFFLE(simd_shuffle_up, delta, wg::lane() - select(is_among_first(delta, wg::width()), 0, delta))
SHUFFLE(simd_shuffle_down, delta, wg::lane() + select(is_among_last(delta, wg::width()), 0, delta))

SHUFFLE_AND_FILL(simd_shuffle_and_fill_up, is_among_last, 0 - delta)
SHUFFLE_AND_FILL(simd_shuffle_and_fill_down, is_among_first, delta)

COMBINE(simd_broadcast_first, __BuiltinArithmeticType, WaveReadLaneFirst(data))
COMBINE(simd_sum, __BuiltinArithmeticType, WaveActiveSum(data))
COMBINE(simd_product, __BuiltinArithmeticType, WaveActiveProduct(data))
COMBINE(simd_min, __BuiltinArithmeticType, WaveActiveMin(data))
COMBINE(simd_max, __BuiltinArithmeticType, WaveActiveMax(data))
COMBINE(simd_and, __BuiltinLogicalType, WaveActiveBitAnd(data))
COMBINE(simd_or, __BuiltinLogicalType, WaveActiveBitOr(data))
COMBINE(simd_xor, __BuiltinLogicalType, WaveActiveBitXor(data))
COMBINE(simd_prefix_exclusive_sum, __BuiltinArithmeticType, WavePrefixSum(data))
COMBINE(simd_prefix_inclusive_sum, __BuiltinArithmeticType, WavePrefixSum(data) + data)
COMBINE(simd_prefix_exclusive_product, __BuiltinArithmeticType, WavePrefixProduct(data))
COMBINE(simd_prefix_inclusive_product, __BuiltinArithmeticType, WavePrefixProduct(data) * data)
