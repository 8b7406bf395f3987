#pragma once

#include <cstddef>
#include <cstdint>

#include <wavegrid/buffer.hpp>
#include <wavegrid/export.hpp>
#include <wavegrid/number.hpp>

namespace wavegrid {

/// Keeps the elements for which `element OP value` holds. It is for 32- and 64-bit integers and
/// floats; `value` is first made that type, which it must fit. As in C++, -0 equals +0 and only
/// `not_equal` keeps NaN.
struct Comparison {
  enum class Op { less, less_equal, greater, greater_equal, equal, not_equal };

  Op op = Op::equal;
  Number value;
};

// clang-format off
inline Comparison less(Number value)          { return {Comparison::Op::less, value}; }
inline Comparison less_equal(Number value)    { return {Comparison::Op::less_equal, value}; }
inline Comparison greater(Number value)       { return {Comparison::Op::greater, value}; }
inline Comparison greater_equal(Number value) { return {Comparison::Op::greater_equal, value}; }
inline Comparison equal(Number value)         { return {Comparison::Op::equal, value}; }
inline Comparison not_equal(Number value)     { return {Comparison::Op::not_equal, value}; }
// clang-format on

/// Which elements to keep: by a comparison, or those whose 8- or 32-bit integer flag is not zero.
struct Selector {
  bool by_flags;
  AnyBuffer flags;
  Comparison comparison;

  Selector(const AnyBuffer& buffer) : by_flags(true), flags(buffer) {}
  Selector(Comparison test) : by_flags(false), comparison(test) {}
};

struct CompactOptions {
  bool ordered = true;  ///< Any order is faster.
};

/// Queues a copy of the kept elements of `input` to the front of `output`, and of their number to
/// `count[0]`. Elements that do not fit in `output` are counted but not written. An element's size
/// must be a multiple of 4 bytes, and the outputs may not overlap the inputs.
WAVEGRID_API void compact_into(const AnyBuffer& input, const Selector& keep,
                               const AnyBuffer& output, const Buffer<std::uint32_t>& count,
                               CompactOptions options = {});

/// The same, but writes the kept elements' positions.
WAVEGRID_API void compact_indices_into(const AnyBuffer& input, const Selector& keep,
                                       const Buffer<std::uint32_t>& output,
                                       const Buffer<std::uint32_t>& count,
                                       CompactOptions options = {});

/// The kept elements. It waits for their number.
WAVEGRID_API AnyBuffer compact(const AnyBuffer& input, const Selector& keep,
                               CompactOptions options = {});

template <class T>
Buffer<T> compact(const Buffer<T>& input, const Selector& keep, CompactOptions options = {}) {
  return Buffer<T>(compact(static_cast<const AnyBuffer&>(input), keep, options));
}

/// The kept elements' positions. It waits for their number.
WAVEGRID_API Buffer<std::uint32_t> compact_indices(const AnyBuffer& input, const Selector& keep,
                                                   CompactOptions options = {});

/// The positions of the flags that are not zero.
inline Buffer<std::uint32_t> compact_indices(const AnyBuffer& flags, CompactOptions options = {}) {
  return compact_indices(flags, flags, options);
}

/// Queues a count of each 32-bit integer key from 0 to counts.size() - 1, and ignores other keys.
WAVEGRID_API void histogram_into(const AnyBuffer& keys, const Buffer<std::uint32_t>& counts);

/// The same into a new buffer of `bins` counts. It does not wait.
WAVEGRID_API Buffer<std::uint32_t> histogram(const AnyBuffer& keys, std::size_t bins);

}  // namespace wavegrid
