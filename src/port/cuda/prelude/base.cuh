#ifndef WG_BASE
#define WG_BASE

// Types and memory. Integers are held unsigned.
namespace wg {

using u8 = unsigned char;
using u16 = unsigned short;
using u64 = unsigned long long;

struct half {
  u16 bits;

  half() = default;
  __device__ half(float value) : bits(to_half_bits(value)) {}
  __device__ operator float() const { return from_half_bits(bits); }
};

/// One of an array of buffers.
struct Buffer {
  void* pointer;
  u64 size;
};

template <int bytes> struct Sized { using Bits = uint4; };
template <> struct Sized<1> { using Bits = u8; using Signed = signed char; };
template <> struct Sized<2> { using Bits = u16; using Signed = short; };
template <> struct Sized<4> { using Bits = unsigned; using Signed = int; };
template <> struct Sized<8> { using Bits = u64; using Signed = long long; };
template <class T> using Bits = typename Sized<sizeof(T)>::Bits;
template <class T> using Signed = typename Sized<sizeof(T)>::Signed;

template <class To, class From> WG_INLINE To as(From value) {
  static_assert(sizeof(To) == sizeof(From), "the sizes differ");
  To result;
  memcpy(&result, &value, sizeof result);
  return result;
}
template <class T> WG_INLINE Bits<T> bits(T value) { return as<Bits<T>>(value); }
WG_INLINE unsigned bits(bool value) { return value; }
template <class T> WG_INLINE Signed<T> sign(T value) { return Signed<T>(value); }
template <class T> WG_INLINE Signed<T>* sign(T* place) { return (Signed<T>*)place; }
template <class T> WG_INLINE T zero() { return as<T>(Bits<T>{}); }

WG_INLINE void* address(u64 value) { return (void*)value; }
/// The sum, for a buffer of under 2^31 elements.
WG_INLINE u64 index(unsigned varying, unsigned constant) {
  return constant < 1 << 20 ? u64(sign(varying)) + constant : varying + constant;
}
WG_INLINE bool fits(u64 offset, u64 bytes, u64 size) {
  return size >= bytes && offset <= size - bytes;
}
template <class T> WG_INLINE T* at(const void* base, u64 offset) {
  return (T*)((const char*)base + offset);
}
template <class T> WG_INLINE T load(const void* base, u64 offset) {
  return as<T>(*at<Bits<T>>(base, offset));
}
template <class T> WG_INLINE void store(const void* base, u64 offset, T value) {
  *at<Bits<T>>(base, offset) = bits(value);
}
template <class T> WG_INLINE T load_fresh(const void* base, u64 offset) {
  return as<T>(Bits<T>(*at<volatile Bits<T>>(base, offset)));
}
template <class T> WG_INLINE void store_fresh(const void* base, u64 offset, T value) {
  *at<volatile Bits<T>>(base, offset) = bits(value);
}

/// With no source, it clears.
template <class T> WG_INLINE void copy(T* target, const T* source, unsigned count) {
  for (unsigned i = 0; i < count; ++i) target[i] = source != nullptr ? source[i] : T(0);
}

// Atomics that CUDA has no function for.

template <class T> WG_INLINE T load_atomic(T* place) { return load_fresh<T>(place, 0); }
template <class T> WG_INLINE void store_atomic(T* place, T value) {
  store_fresh(place, 0, value);
}
template <class T> WG_INLINE T exchange(T* place, T value) {
  return as<T>(atomicExch((Bits<T>*)place, bits(value)));
}
template <class Op, class T> WG_INLINE T update(T* place, T value) {
  for (Bits<T> seen = load_fresh<Bits<T>>(place, 0);;) {
    const Bits<T> old = atomicCAS((Bits<T>*)place, seen, bits(Op::of(as<T>(seen), value)));
    if (old == seen) return as<T>(old);
    seen = old;
  }
}

// The grid.

WG_INLINE unsigned below(unsigned limit, unsigned value) {
  __builtin_assume(value < limit);
  return value;
}
template <class T> WG_INLINE uint3 position(T index, uint3 size) {
  const T row = index / size.x;
  return {unsigned(index % size.x), unsigned(row % size.y), unsigned(row / size.y)};
}

}  // namespace wg
#endif
