// The engine's own instructions. Each works on scalars, for all active lanes at once.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>

namespace wavegrid::engine {

/// What a lane holds. Numbers narrower than a word are zero-extended, halves too.
enum class Kind : std::uint8_t { none, bit, word, wide };

enum class Effect : std::uint8_t {
  pure,    ///< Follows from its operands.
  stable,  ///< Follows from its operands, the thread and the launch.
  reads,   ///< Depends on when it runs, or on which lanes are active.
  tells,   ///< Must run for an observer's sake, and changes no memory.
  writes,  ///< Must run even if its result is not used.
};

// A signature gives the result, then the operands: b, w and d are a bit, a word and a wide; T is a
// word or a wide, the same throughout; ? is any kind; * is any further operands; - is nothing.
// clang-format off
#define WAVEGRID_ENGINE_OPS(X) \
  X(constant, "?", pure) X(phi, "?*", reads) X(copy, "??", reads) X(merge, "??", reads) \
  X(add, "TTT", pure) X(sub, "TTT", pure) X(mul, "TTT", pure) X(mul_add, "TTTT", pure) \
  X(udiv, "TTT", pure) X(urem, "TTT", pure) X(sdiv, "TTT", pure) X(mul_high, "TTT", pure) \
  X(bit_and, "TTT", pure) X(bit_or, "TTT", pure) X(bit_xor, "TTT", pure) \
  X(shl, "TTT", pure) X(shr, "TTT", pure) X(sar, "TTT", pure) \
  X(umin, "TTT", pure) X(umax, "TTT", pure) X(smin, "TTT", pure) X(smax, "TTT", pure) \
  X(count_ones, "TT", pure) X(leading_zeros, "TT", pure) X(reverse_bits, "TT", pure) \
  X(eq, "bTT", pure) X(ne, "bTT", pure) X(ult, "bTT", pure) X(ule, "bTT", pure) \
  X(slt, "bTT", pure) X(sle, "bTT", pure) \
  X(fadd, "TTT", pure) X(fsub, "TTT", pure) X(fmul, "TTT", pure) X(fdiv, "TTT", pure) \
  X(fma, "TTTT", pure) X(fmul_add, "TTTT", pure) X(fmin, "TTT", pure) X(fmax, "TTT", pure) \
  X(sqrt, "TT", pure) X(floor, "TT", pure) X(ceil, "TT", pure) X(trunc, "TT", pure) \
  X(round_even, "TT", pure) X(math, "TTT", pure) \
  X(ldexp, "TTw", pure) X(mantissa, "TT", pure) X(exponent, "wT", pure) \
  X(feq, "bTT", pure) X(flt, "bTT", pure) X(fle, "bTT", pure) \
  X(select, "TbTT", pure) \
  X(both, "bbb", pure) X(either, "bbb", pure) X(differ, "bbb", pure) \
  X(unsigned_to_float, "TT", pure) X(signed_to_float, "TT", pure) \
  X(float_to_unsigned, "TT", pure) X(float_to_signed, "TT", pure) \
  X(wide_to_float, "wd", pure) X(float_to_double, "dw", pure) X(double_to_float, "wd", pure) \
  X(half_to_float, "ww", pure) X(float_to_half, "ww", pure) X(round_to_half, "ww", pure) \
  X(double_to_half, "wd", pure) \
  X(join, "dww", pure) X(low, "wd", pure) X(high, "wd", pure) \
  X(offset, "www", pure) X(descriptor, "www", stable) X(region_size, "ww", stable) \
  X(built_in, "w", stable) X(clock, "d", reads) \
  X(load, "Tww", reads) X(load_constant, "Tww", stable) X(store, "-wwT", writes) \
  X(atomic, "TwwTT", writes) X(fence, "-", writes) \
  X(load_private, "?w", reads) X(store_private, "-w?", writes) \
  X(ballot, "wb", reads) X(any, "bb", reads) X(first, "TT", reads) X(shuffle, "TTw", reads) \
  X(reduce, "TT", reads) X(reduce_parts, "TTwwww", reads) X(match, "wT", reads) \
  X(image_size, "www", stable) X(image_levels, "ww", stable) X(texel_offset, "wwwwww", stable) \
  X(image_read, "wwwwww", reads) X(image_write, "-wwwwwwwww", writes) \
  X(image_sample, "wwwwwwwwww", reads) \
  X(part, "ww", reads) X(print, "-*", writes) \
  /* Only observed code has the rest, and only its graph the first two. */ \
  X(unwritten, "?", stable) X(suspect, "??bw", stable) \
  X(blame, "wbw", reads) X(settle, "www", reads) X(excuse, "ww?w", reads) \
  X(observe, "-www", tells) X(notify, "-", tells) X(fault, "-bwwwww", tells) \
  X(enter_block, "-", tells) X(enter_loop, "-", tells) X(glance, "-?", tells) \
  X(end_turn, "-", tells)
// clang-format on

enum class Op : std::uint8_t {
#define WAVEGRID_NAME(name, signature, effect) name,
  WAVEGRID_ENGINE_OPS(WAVEGRID_NAME)
#undef WAVEGRID_NAME
};

struct OpInfo {
  std::string_view name;
  std::string_view signature;
  Effect effect;
};

inline const OpInfo& info_of(Op op) {
  static constexpr auto table = std::to_array<OpInfo>({
#define WAVEGRID_INFO(name, signature, effect) {#name, signature, Effect::effect},
      WAVEGRID_ENGINE_OPS(WAVEGRID_INFO)
#undef WAVEGRID_INFO
  });
  return table[static_cast<std::size_t>(op)];
}

/// What is known of an instruction before it runs: a number, an enum, or one of the structs below.
class Immediate {
 public:
  Immediate() = default;
  template <class T>
    requires(std::has_unique_object_representations_v<T> && sizeof(T) <= 16)
  explicit Immediate(const T& value) {
    std::memcpy(words_.data(), &value, sizeof value);
  }

  template <class T>
  T as() const {
    T value;
    std::memcpy(static_cast<void*>(&value), words_.data(), sizeof value);
    return value;
  }

  std::uint64_t hash() const { return words_[0] * 0x9e3779b97f4a7c15 + words_[1]; }
  bool operator==(const Immediate&) const = default;

 private:
  std::array<std::uint64_t, 2> words_{};
};

/// Memory is reached by a region's number in its space, and a byte offset into that region.
enum class Space : std::uint8_t {
  bound,    ///< A descriptor, or the push constants.
  address,  ///< An allocation, numbered by the high word of its address.
  shared,   ///< A shared variable.
  table,    ///< A private array that only ever holds constants.
  own,      ///< A private variable. Only a Probe says so.
};

/// How two values become one, in an atomic or across a wave.
// clang-format off
enum class Combine : std::uint8_t {
  add, mul, umin, umax, smin, smax, bit_and, bit_or, bit_xor, fadd, fmul, fmin, fmax,
  load, exchange, compare_exchange,  // for atomics only
};
// clang-format on

/// An offset that no region reaches. Arithmetic on offsets sticks at it.
inline constexpr std::uint32_t out_of_bounds = 0xffffffff;

/// How much something looks like waiting for another wave. Of `fence`, and of a loop's turn.
struct Suspicion {
  static constexpr std::uint32_t faint = 1;
  static constexpr std::uint32_t some = 64;
  static constexpr std::uint32_t idle = 1024;  ///< Nothing has changed since the last look.
};

/// Of `offset`, which gives base + index * stride.
struct Indexing {
  std::uint32_t stride;
  std::uint32_t last;  ///< A larger index is out of bounds.
};

/// Of the instructions that touch memory.
struct Access {
  Space space = Space::bound;
  std::uint8_t bytes = 4;
  std::uint8_t polls = 0;  ///< A loop around it may be waiting for another wave.
  Combine combine = Combine::load;
  std::uint32_t offset = 0;  ///< Added to the operand.
  /// If it is private: its number, and later its first byte. Else its probe or its
  /// request, if it has one.
  std::uint32_t variable = 0;
  std::uint32_t size = 0;  ///< Of that variable. In a request, how far into it this starts.
};

/// Of the wave instructions.
struct Collective {
  enum class Scan : std::uint8_t { total, inclusive, exclusive };

  std::uint8_t width = 0;  ///< Of the wave, or of a cluster in it.
  std::uint8_t word = 0;   ///< Of a ballot.
  Combine combine = Combine::add;
  Scan scan = Scan::total;
  std::uint32_t bits = 0;  ///< Of the type, which decide the identity of an exclusive scan.
};

/// Of `built_in`.
struct Input {
  // clang-format off
  enum class Name : std::uint8_t {
    lane, local_index, local_id, group_id, group_count, wave_count, thread_count, missing_threads,
  };
  // clang-format on

  Name name;  ///< `lane` counts through the whole group.
  std::uint8_t axis = 0;
};

// clang-format off
/// Of `math`, in the order of GLSL.std.450. Functions of one operand ignore the second.
enum class Math : std::uint8_t {
  sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh, atan2, pow, exp, log,
  exp2, log2,
};
// clang-format on

/// Of `double_to_half`, in SPIR-V's order.
enum class Rounding : std::uint8_t { nearest_even, toward_zero, up, down };

/// Of `image_sample`. That, `image_read` and `match` have four results: `part` gives the others.
struct Filtering {
  std::uint8_t gathers = 0;
  std::uint8_t channel = 0;  ///< That it gathers.
  std::uint8_t is_cube = 0;
};

}  // namespace wavegrid::engine
