#ifndef WG_PTX
#define WG_PTX
#define WG_INLINE __device__ __forceinline__

// Instructions that CUDA C++ has no name for without a header.
namespace wg {

WG_INLINE unsigned short to_half_bits(float x) {
  unsigned short bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
  return bits;
}
/// To the nearest, towards zero, up or down.
template <int rounding> WG_INLINE unsigned short round_to_half_bits(double x) {
  unsigned short bits;
  if (rounding == 0) asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(x));
  if (rounding == 1) asm("cvt.rz.f16.f64 %0, %1;" : "=h"(bits) : "d"(x));
  if (rounding == 2) asm("cvt.rp.f16.f64 %0, %1;" : "=h"(bits) : "d"(x));
  if (rounding == 3) asm("cvt.rm.f16.f64 %0, %1;" : "=h"(bits) : "d"(x));
  return bits;
}
WG_INLINE float from_half_bits(unsigned short bits) {
  float x;
  asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
  return x;
}

WG_INLINE unsigned load_atomic(unsigned* place) {
  unsigned value;
  asm volatile("ld.relaxed.gpu.global.b32 %0, [%1];"
               : "=r"(value) : "l"(__cvta_generic_to_global(place)) : "memory");
  return value;
}
WG_INLINE void store_atomic(unsigned* place, unsigned value) {
  asm volatile("st.relaxed.gpu.global.b32 [%0], %1;"
               : : "l"(__cvta_generic_to_global(place)), "r"(value) : "memory");
}

WG_INLINE unsigned lane() {
  unsigned number;
  asm("mov.u32 %0, %%laneid;" : "=r"(number));
  __builtin_assume(number < 32);
  return number;
}
WG_INLINE unsigned lanes_below() {
  unsigned lanes;
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(lanes));
  return lanes;
}
WG_INLINE unsigned long long device_clock() {
  unsigned long long nanoseconds;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
  return nanoseconds;
}

}  // namespace wg
#endif
