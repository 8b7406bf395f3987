#ifndef WG_NUMBERS
#define WG_NUMBERS

// Arithmetic that C++ has no operator for.
namespace wg {

// If a product were fused into a wave's sum, its lanes could disagree.
struct Sum {
  template <class T> static WG_INLINE T of(T a, T b) { return T(a + b); }
  static WG_INLINE float of(float a, float b) { return __fadd_rn(a, b); }
  static WG_INLINE double of(double a, double b) { return __dadd_rn(a, b); }
};
struct Product { template <class T> static WG_INLINE T of(T a, T b) { return T(1u * a * b); } };
struct And { template <class T> static WG_INLINE T of(T a, T b) { return T(a & b); } };
struct Or { template <class T> static WG_INLINE T of(T a, T b) { return T(a | b); } };
struct Xor { template <class T> static WG_INLINE T of(T a, T b) { return T(a ^ b); } };
struct Min {
  template <class T> static WG_INLINE T of(T a, T b) { return b < a ? b : a; }
  static WG_INLINE half of(half a, half b) { return fminf(a, b); }
  static WG_INLINE float of(float a, float b) { return fminf(a, b); }
  static WG_INLINE double of(double a, double b) { return fmin(a, b); }
};
struct Max {
  template <class T> static WG_INLINE T of(T a, T b) { return b > a ? b : a; }
  static WG_INLINE half of(half a, half b) { return fmaxf(a, b); }
  static WG_INLINE float of(float a, float b) { return fmaxf(a, b); }
  static WG_INLINE double of(double a, double b) { return fmax(a, b); }
};

template <class T> WG_INLINE T quotient(T a, T b) {
  return b == 0 ? T(0) : sign(b) == -1 ? T(0 - a) : T(sign(a) / sign(b));
}
template <class T> WG_INLINE T modulo(T a, T b) {
  const T rest = T(a - 1u * quotient(a, b) * b);
  return rest != 0 && sign(T(rest ^ b)) < 0 ? T(rest + b) : rest;
}
template <class T> WG_INLINE bool carries(T a, T b) { return T(a + b) < a; }
template <class T> WG_INLINE u64 upper_product(T a, T b) {
  return u64(a) * u64(b) >> 8 * sizeof(T);
}
WG_INLINE u64 upper_product(u64 a, u64 b) { return __umul64hi(a, b); }
WG_INLINE u64 upper_product(long long a, long long b) { return __mul64hi(a, b); }
template <bool is_signed, class T> WG_INLINE T saturating_sum(T a, T b) {
  const T sum = T(a + b), all = T(~0ull);
  if (!is_signed) return sum < a ? all : sum;
  return sign(T((sum ^ a) & (sum ^ b))) < 0 ? T(all / 2 + (sign(a) < 0)) : sum;
}

template <class T> WG_INLINE int count_ones(T x) {
  return sizeof(T) == 8 ? __popcll(x) : __popc(x);
}
template <class T> WG_INLINE T reverse(T x) {
  return sizeof(T) == 8 ? T(__brevll(x)) : T(__brev(x) >> (64 - 8 * sizeof(T)) % 32);
}
template <class T> WG_INLINE int lowest(T x) {
  return (sizeof(T) == 8 ? __ffsll(x) : __ffs(x)) - 1;
}
template <class T> WG_INLINE int highest(T x) {
  return sizeof(T) == 8 ? 63 - __clzll(x) : 31 - __clz(x);
}
template <class T> WG_INLINE int highest_signed(T x) { return highest(sign(x) < 0 ? T(~x) : x); }
/// The field's top bit is repeated if T is signed.
template <class T> WG_INLINE T extract(T x, unsigned offset, unsigned count) {
  constexpr unsigned size = 8 * sizeof(T);
  if (count == 0) return 0;
  return T(Bits<T>(x) << (size - offset - count) % size) >> (size - count) % size;
}
template <class T> WG_INLINE T insert(T x, T field, unsigned offset, unsigned count) {
  offset %= 8 * sizeof(T);
  return T(x ^ ((x ^ field << offset) & extract(T(~0ull), 0, count) << offset));
}

WG_INLINE float exact_sum(float a, float b) { return __fadd_rn(a, b); }
WG_INLINE double exact_sum(double a, double b) { return __dadd_rn(a, b); }
WG_INLINE float exact_product(float a, float b) { return __fmul_rn(a, b); }
WG_INLINE double exact_product(double a, double b) { return __dmul_rn(a, b); }
template <class T> WG_INLINE T smooth_step(T from, T to, T x) {
  const T t = fmin(fmax((x - from) / (to - from), T(0)), T(1));
  return t * t * (3 - 2 * t);
}
template <class T> WG_INLINE T fraction(T x) { T whole; return modf(x, &whole); }
template <class T> WG_INLINE T mantissa(T x) { int power; return frexp(x, &power); }
template <class T> WG_INLINE int exponent(T x) { int power; frexp(x, &power); return power; }

WG_INLINE float quantize(float x) {
  const float rounded = half(x);
  return fabsf(rounded) < 6.103515625e-5f ? copysignf(0, x) : rounded;
}
template <class T> WG_INLINE T to_unorm(float x) {
  return T(__float2int_rn(__saturatef(x) * T(~0u)));
}
template <class T> WG_INLINE T to_snorm(float x) {
  return T(__float2int_rn(fminf(fmaxf(x, -1), 1) * (T(~0u) / 2)));
}
template <class T> WG_INLINE float from_unorm(T x) { return float(x) / T(~0u); }
template <class T> WG_INLINE float from_snorm(T x) {
  return fmaxf(float(sign(x)) / (T(~0u) / 2), -1);
}

}  // namespace wg
#endif
