// Metal's and MLX's functions that Slang lacks, or has with another meaning. A kernel gets a copy
// of each that it calls, under the line of the call. `T` becomes the call's scalar or vector type,
// `$B` and `$U` as many bools and uints, and support.py fills in the other words in capitals.
// A blank line ends each function.

T fmin(T x, T y) { return spirv_asm { result:$$T = OpExtInst glsl450 NMin $x $y }; }

T fmax(T x, T y) { return spirv_asm { result:$$T = OpExtInst glsl450 NMax $x $y }; }

T rint(T x) { return spirv_asm { result:$$T = OpExtInst glsl450 RoundEven $x }; }

// Halves go away from zero.
T round(T x) {
  T whole = trunc(x);
  return select(abs(x - whole) >= T(0.5), whole + select(x < T(0), T(-1), T(1)), whole);
}

T sign(T x) { return select(x > T(0), T(1), select(x < T(0), T(-1), select(x == x, x, T(0)))); }

T copysign(T x, T y) { return select(y < T(0) | T(1) / y < T(0), -abs(x), abs(x)); }

$B signbit(T x) { return x < T(0) | T(1) / x < T(0); }

// It stays below 1 for the least of negative numbers too.
T fract(T x, T epsilon) {
  T part = x - floor(x);
  return select(part >= T(1), T(1) - epsilon * T(0.5), part);
}

T fdim(T x, T y) { return select(x <= y, T(0), x - y); }

// Long division, in which each subtraction is exact. A GPU's own rounds the quotient, so it is far
// off where that is large.
T fmod(T x, T y) {
  $B is_defined = isfinite(x) & abs(y) > T(0);
  T rest = select(is_defined, abs(x), T(0));
  T size = select(is_defined, abs(y), T(1));
  T part = size;
  int turns = 1;
  for (; turns < 2100 && any(part <= rest - part); ++turns)
    part = select(part <= rest - part, part + part, part);
  for (; turns > 0; --turns) {
    rest = select(rest >= part, rest - part, rest);
    part = select(part > size, part * T(0.5), part);
  }
  T result = select(x < T(0), -rest, select(x == T(0), x, rest));
  return select(is_defined, result, T(asfloat(0x7fc00000u)));
}

T mix(T x, T y, T share) { return x + (y - x) * share; }

T divide(T x, T y) { return x / y; }

// SPIR-V's is undefined for a base of 0 or less.
T pow(T x, T y) {
  T size = select(x == T(0), select(y > T(0), T(0), T(asfloat(0x7f800000u))),
                  pow(select(x == T(0), T(1), abs(x)), y));
  T negative = select(trunc(y) != y, T(asfloat(0x7fc00000u)),
                      select(trunc(y * T(0.5)) * T(2) == y, size, -size));
  return select(y == T(0) | x == T(1), T(1), select(x < T(0), negative, size));
}

// Near 0, the series of 2 atanh(s), since a GPU's logarithm has only an absolute error bound there.
T log1p(T x) {
  T s = x / (T(2) + x);
  T q = s * s;
  T tail = T(0.2) + q * (T(1.0 / 7) + q * T(1.0 / 9));
  T series = T(2) * s * (T(1) + q * (T(1.0 / 3) + q * tail));
  return select(abs(x) < T(0.3), series, log(T(1) + x));
}

T expm1(T x) {
  T tail = T(1.0 / 24) + x * (T(1.0 / 120) + x * (T(1.0 / 720) + x * T(1.0 / 5040)));
  T series = x * (T(1) + x * (T(0.5) + x * (T(1.0 / 6) + x * tail)));
  return select(abs(x) < T(0.3), series, exp(x) - T(1));
}

T popcount(T x) { return T(countbits($U(x) & $U($MASK))); }

T clz(T x) { return T($U($BITS - 1) - firstbithigh($U(x) & $U($MASK))); }

T ctz(T x) { return T(min(firstbitlow($U(x)), $U($BITS))); }

T reverse_bits(T x) { return T(reversebits($U(x)) >> $U(32 - $BITS)); }

T ceildiv(T count, T size) { return (count + size - T(1)) / size; }

int elem_to_loc(uint element, int shape_at, int strides_at, int axes) {
  int place = 0;
  for (int axis = axes - 1; axis >= 0; --axis) {
    uint extent = uint(max(int($SHAPE[shape_at + axis]), 1));
    place += int(element % extent) * int($STRIDES[strides_at + axis]);
    element /= extent;
  }
  return place;
}

T load_vector(int at) {
  T value = T(0);
  [ForceUnroll] for (int lane = 0; lane < $LANES; ++lane) value[lane] = $ARRAY[at + lane];
  return value;
}

T store_vector(int at, T value) {
  [ForceUnroll] for (int lane = 0; lane < $LANES; ++lane) $ARRAY[at + lane] = value[lane];
  return value;
}

T atomic_load(int at) {
  return spirv_asm { result:$$T = OpAtomicLoad &$PLACE $SCOPE None };
}

void atomic_store(int at, T value) { spirv_asm { OpAtomicStore &$PLACE $SCOPE None $value }; }

T atomic_update(int at, T value) { return __atomic_$OPERATION($PLACE, value); }

bool atomic_compare_exchange(int at, inout T expected, T value) {
  T wanted = expected;
  expected = __atomic_compare_exchange($PLACE, wanted, value);
  return expected == wanted;
}
