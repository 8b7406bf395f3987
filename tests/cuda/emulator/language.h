// As much of CUDA C++ as translated kernels use, for the host's compiler.
#pragma once

#include <stdio.h>
#include <string.h>

#include "threads.h"

#define __global__
#define __device__
#define __forceinline__ inline
#define __grid_constant__
#define __shared__ static
#define __launch_bounds__(threads)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_assume(fact) ((fact) ? void() : abort())

#define VECTORS(name, T)                                 \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };     \
  struct alignas(4 * sizeof(T)) name##4 { T x, y, z, w; };
VECTORS(uchar, unsigned char)
VECTORS(ushort, unsigned short)
VECTORS(uint, unsigned)
VECTORS(ulonglong, unsigned long long)

// <cmath> would double the time to compile.
#define OF_ONE(name)                                               \
  inline float name(float x) { return __builtin_##name##f(x); }    \
  inline double name(double x) { return __builtin_##name(x); }
#define OF_TWO(name, Float, Double)                                          \
  inline float name(float x, Float y) { return __builtin_##name##f(x, y); }  \
  inline double name(double x, Double y) { return __builtin_##name(x, y); }
OF_ONE(sin) OF_ONE(cos) OF_ONE(tan) OF_ONE(asin) OF_ONE(acos) OF_ONE(atan) OF_ONE(sinh) OF_ONE(cosh)
OF_ONE(tanh) OF_ONE(asinh) OF_ONE(acosh) OF_ONE(atanh) OF_ONE(exp) OF_ONE(log) OF_ONE(exp2)
OF_ONE(log2) OF_ONE(sqrt) OF_ONE(rint) OF_ONE(trunc) OF_ONE(floor) OF_ONE(ceil) OF_ONE(fabs)
OF_TWO(atan2, float, double) OF_TWO(pow, float, double) OF_TWO(fmin, float, double)
OF_TWO(fmax, float, double) OF_TWO(ldexp, int, int) OF_TWO(frexp, int*, int*)
OF_TWO(modf, float*, double*)
#define fminf __builtin_fminf
#define fmaxf __builtin_fmaxf
#define fabsf __builtin_fabsf
#define copysignf __builtin_copysignf
#define isnan __builtin_isnan
#define isinf __builtin_isinf
inline float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
inline double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
template <class T> T rsqrt(T x) { return 1 / sqrt(x); }
inline unsigned min(unsigned a, unsigned b) { return a < b ? a : b; }
inline float __fadd_rn(float a, float b) { return a + b; }
inline float __fmul_rn(float a, float b) { return a * b; }
inline double __dadd_rn(double a, double b) { return a + b; }
inline double __dmul_rn(double a, double b) { return a * b; }
inline float __saturatef(float x) { return fmin(fmax(x, 0.0F), 1.0F); }

template <class T> T saturated(double x) {
  const T most = T(-1) < 0 ? ~0ULL >> (65 - 8 * sizeof(T)) : ~0ULL;
  return x != x ? 0 : x >= double(most) ? most : x <= double(T(~most)) ? T(~most) : T(x);
}
#define __float2int_rn(x) saturated<int>(rint(x))
#define __float2int_rz saturated<int>
#define __float2uint_rz saturated<unsigned>
#define __float2ll_rz saturated<long long>
#define __float2ull_rz saturated<unsigned long long>
#define __double2int_rz saturated<int>
#define __double2uint_rz saturated<unsigned>
#define __double2ll_rz saturated<long long>
#define __double2ull_rz saturated<unsigned long long>

#define __popc __builtin_popcount
#define __popcll __builtin_popcountll
#define __ffs __builtin_ffs
#define __ffsll __builtin_ffsll
inline int __clzll(unsigned long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
inline int __clz(unsigned x) { return __clzll(x) - 32; }
inline unsigned long long __brevll(unsigned long long x) {
  unsigned long long reversed = 0;
  for (int bit = 0; bit < 64; ++bit) reversed |= (x >> bit & 1) << (63 - bit);
  return reversed;
}
inline unsigned __brev(unsigned x) { return __brevll(x) >> 32; }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return (unsigned __int128)a * b >> 64;
}
inline long long __mul64hi(long long a, long long b) { return __int128(a) * b >> 64; }
inline long long clock64() {
  static long long ticks = 0;
  return ++ticks;
}

// An atomic lets the other threads run first, since it may be how one waits for them.
#define ATOMIC(name, result)                                       \
  template <class T> T name(T* place, T value, T other = {}) {     \
    emulator::wait(emulator::running);                             \
    const T old = *place;                                          \
    *place = result;                                               \
    return old;                                                    \
  }
ATOMIC(atomicAdd, old + value)
ATOMIC(atomicExch, value)
ATOMIC(atomicMin, value < old ? value : old)
ATOMIC(atomicMax, value > old ? value : old)
ATOMIC(atomicAnd, old & value)
ATOMIC(atomicOr, old | value)
ATOMIC(atomicXor, old ^ value)
ATOMIC(atomicCAS, old == value ? other : old)
inline void __threadfence() { emulator::wait(emulator::running); }
inline void __threadfence_block() { __threadfence(); }

inline void __syncthreads() { emulator::wait(emulator::barrier); }
inline unsigned __ballot_sync(unsigned mask, bool vote) {
  return emulator::wait(emulator::ballot, mask, vote);
}
inline void __syncwarp(unsigned mask) { __ballot_sync(mask, true); }
inline bool __any_sync(unsigned mask, bool vote) { return __ballot_sync(mask, vote) != 0; }
inline bool __all_sync(unsigned mask, bool vote) { return !__any_sync(mask, !vote); }
inline unsigned __match_any_sync(unsigned mask, unsigned long long value) {
  return emulator::wait(emulator::match, mask, value);
}
template <class T> T __shfl_sync(unsigned mask, T value, unsigned source) {
  return T(emulator::wait(emulator::shuffle, mask, value, source));
}
template <class T> T __shfl_xor_sync(unsigned mask, T value, unsigned flips) {
  return __shfl_sync(mask, value, emulator::current ^ flips);
}
template <class T> T __shfl_up_sync(unsigned mask, T value, unsigned step) {
  const unsigned lane = emulator::current % 32;
  return __shfl_sync(mask, value, lane < step ? lane : lane - step);
}

// In place of the part of the prelude that is PTX.
#define WG_PTX
#define WG_INLINE inline
namespace wg {

inline float from_half_bits(unsigned short bits) {
  const int power = bits >> 10 & 31, fraction = bits & 1023;
  const float size = power == 31 ? (fraction != 0 ? __builtin_nanf("") : __builtin_inff())
                     : power == 0 ? ldexp(float(fraction), -24)
                                  : ldexp(float(fraction + 1024), power - 25);
  return bits >> 15 ? -size : size;
}
template <int rounding> unsigned short round_to_half_bits(double x) {
  const bool is_negative = __builtin_signbit(x);
  const double size = fabs(x);
  if (x != x) return 0x7fff;
  unsigned bits = 0;  // of the largest half that is not above `size`
  for (unsigned step = 1 << 14; step != 0; step /= 2) {
    if (from_half_bits(bits + step) <= size) bits += step;
  }
  const double below = from_half_bits(bits);
  const double middle = (below + (bits == 0x7bff ? 65536 : from_half_bits(bits + 1))) / 2;
  const bool grows = rounding == 0 ? size > middle || (size == middle && bits % 2 == 1)
                                   : rounding == (is_negative ? 3 : 2) && size > below;
  return bits + grows + (is_negative << 15);
}
inline unsigned short to_half_bits(float x) { return round_to_half_bits<0>(x); }

inline unsigned load_atomic(unsigned* place) { return atomicOr(place, 0U); }
inline void store_atomic(unsigned* place, unsigned value) { atomicExch(place, value); }
inline unsigned lane() { return emulator::current % 32; }
inline unsigned lanes_below() { return (1U << lane()) - 1; }
inline unsigned long long device_clock() { return clock64(); }

}  // namespace wg
