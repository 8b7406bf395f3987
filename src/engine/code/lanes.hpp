// Sets of lanes, and values across them.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "engine/code/op.hpp"

namespace wavegrid::engine {

inline constexpr std::uint32_t max_lanes = 1024;
/// Instructions skip inactive lanes in chunks of this many.
inline constexpr std::uint32_t chunk_lanes = 16;

/// The bytes of a column over this many lanes, a whole number of cache lines.
constexpr std::size_t column_bytes(Kind kind, std::size_t lanes) {
  const std::size_t bits = kind == Kind::bit ? 1 : kind == Kind::word ? 32 : 64;
  return (lanes * bits + 511) / 512 * 64;
}

struct Lanes {
  std::uint64_t chunks = 0;  ///< A bit for each chunk that has a lane in the set.
  std::array<std::uint64_t, max_lanes / 64> words{};

  static Lanes range(std::uint32_t first, std::uint32_t end) {
    Lanes lanes;
    for (std::uint32_t word = first / 64; word * 64 < end; ++word) {
      const std::uint32_t skipped = word == first / 64 ? first % 64 : 0;
      const std::uint32_t beyond = end < word * 64 + 64 ? word * 64 + 64 - end : 0;
      lanes.set_word(word, ~std::uint64_t{0} << skipped & ~std::uint64_t{0} >> beyond);
    }
    return lanes;
  }

  /// For a word that was empty.
  void set_word(std::size_t index, std::uint64_t word) {
    // The sum carries into the top bit of each chunk that is not empty; the product gathers those.
    constexpr std::uint64_t low_bits = 0x7fff7fff7fff7fff;
    const std::uint64_t tops = (((word & low_bits) + low_bits) | word) & ~low_bits;
    chunks |= ((tops >> 15) * 0x0001000200040008 >> 48 & 0xf) << (4 * index);
    words[index] = word;
  }

  bool empty() const { return chunks == 0; }
  bool has(std::size_t lane) const { return (words[lane / 64] >> (lane % 64) & 1) != 0; }

  /// The bits of the chunk that starts at `lane`.
  std::uint32_t chunk(std::size_t lane) const {
    std::uint16_t bits = 0;
    std::memcpy(&bits, reinterpret_cast<const std::byte*>(words.data()) + lane / 8, sizeof bits);
    return bits;
  }

  /// One past the last word that is not empty.
  std::size_t word_count() const { return (std::bit_width(chunks) + 3) / 4; }

  /// Of a set that is not empty.
  std::size_t first() const {
    const auto word = static_cast<std::size_t>(std::countr_zero(chunks)) / 4;
    return word * 64 + static_cast<std::size_t>(std::countr_zero(words[word]));
  }

  template <class Body>
  void for_each(const Body& body) const {
    for (std::size_t word = 0, end = word_count(); word < end; ++word) {
      for (std::uint64_t rest = words[word]; rest != 0; rest &= rest - 1) {
        body(word * 64 + static_cast<std::size_t>(std::countr_zero(rest)));
      }
    }
  }
};

/// One register: a value for each lane. Lanes that were inactive when it was written hold anything.
///
/// A value that is the same in all lanes is uniform. It fills just the first chunk, or for bits the
/// first 64 lanes, and masking a lane's number with `varying` finds it there.
struct Column {
  std::byte* data = nullptr;
  std::size_t varying = 0;  ///< All ones, or 0.

  static constexpr std::size_t all = ~std::size_t{0};

  template <class T>
  T* at(std::size_t lane) const {
    return reinterpret_cast<T*>(data) + (lane & varying);
  }
  template <class T>
  T get(std::size_t lane) const {
    return *at<T>(lane);
  }

  std::uint64_t& bit_word(std::size_t index) const { return *at<std::uint64_t>(index); }
  std::uint16_t& bit_chunk(std::size_t lane) const {
    return *at<std::uint16_t>(lane / chunk_lanes);
  }

  /// Readies the column for a value in each lane.
  template <class T>
  T* make_varying() {
    varying = all;
    return at<T>(0);
  }
  template <class T>
  void make_uniform(T value) {
    varying = 0;
    for (std::size_t lane = 0; lane < chunk_lanes; ++lane) at<T>(0)[lane] = value;
  }
};

}  // namespace wavegrid::engine
