// The host's side of shaders/algorithm/job.slang and look_back.slang.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <wavegrid/algorithm/common.hpp>

#include "algorithm/library.hpp"
#include "algorithm/tuning.hpp"

namespace wavegrid::algorithm {

/// The words at the start of a scratch: a count that has no binding of its own, the length, a
/// ticket counter, signs of rare paths, and from word 8 on a sort's ticket counters.
inline constexpr std::size_t header_words = 32;
inline constexpr std::size_t length_word = 1;
inline constexpr std::size_t fallback_word = 3;
inline constexpr std::size_t revote_word = 4;

/// Zeros, with the length if there is one. `words` follow the header.
Buffer<std::uint32_t> make_scratch(const Device& device, std::uint64_t words, const Length& length);

/// Whether it starts on a multiple of 16 bytes.
bool is_aligned(const AnyBuffer& slice);

/// Gathers one launch of a library kernel.
class Launch {
 public:
  Launch(Device device, Program program, const Tuning& tuning);

  void set(const char* constant, Number value) { constants_.emplace_back(constant, value); }
  void pass(Argument argument) { arguments_.push_back(std::move(argument)); }
  /// As the low and the high word.
  void pass_wide(const char* name, std::uint64_t bits);
  /// Sets the constants of keys.slang.
  void set_key_type(const ElementType& type);

  /// Binds a slice without a copy, from an earlier start, and passes the units between as
  /// `first_NAME`. An empty one is left out.
  void read(const std::string& name, const AnyBuffer& slice, std::size_t unit = 4);
  /// With `may_take_quads`, `aligned` holds only if this buffer is, as for all that are read.
  void write(const std::string& name, const AnyBuffer& slice, std::size_t unit = 4,
             bool may_take_quads = false);
  /// For a buffer that the caller has allocated.
  void read_whole(const std::string& name, const AnyBuffer& buffer);

  void use_scratch(const Buffer<std::uint32_t>& scratch, bool has_length);
  /// For a kernel that needs a scratch for nothing else.
  void use_length(const Length& length);
  /// Makes the scratch of a look-back over totals of so many bits.
  void use_look_back(std::uint64_t tiles, std::uint32_t bits, const Length& length);
  /// Call it last. The count goes through the scratch if the device has no binding left.
  void write_count(const Count& count);

  void run(Grid grid, std::uint32_t step = 0);
  /// With `repeatable`, in the three steps that look_back.slang describes.
  void run_chain(std::uint64_t tiles, bool repeatable);

 private:
  void bind(const std::string& name, const AnyBuffer& slice, std::size_t unit, bool may_take_quads);
  void dispatch(Grid grid, std::uint32_t step);

  Device device_;
  Program program_;
  Tuning tuning_;
  std::vector<ConstantValue> constants_;
  Arguments arguments_;
  std::vector<std::string> bound_;  // the scratch first, or else one that is written
  bool is_aligned_ = true;
  Buffer<std::uint32_t> scratch_;
  Count count_from_scratch_;
};

/// The bits that a count of up to `size` needs in a look-back.
inline std::uint32_t count_bits(std::uint64_t size) {
  return size < 1 << 30 ? 30 : 32;
}

}  // namespace wavegrid::algorithm
