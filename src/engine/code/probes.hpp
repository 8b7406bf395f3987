// What observed code can tell of, in the source's terms.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "engine/code/op.hpp"

namespace wavegrid::engine {

/// A place in the source. It has no file where the module does not say.
struct Site {
  std::shared_ptr<const std::string> file;
  std::uint32_t line = 0;
  // Only observed code has these, and metered code the first.
  std::uint32_t caller = 0;      ///< The site of the call that led here, if one did.
  std::string instruction = {};  ///< In place of a line.
};

/// How the source spells a place in memory, such as `tiles[i].weight`.
struct Path {
  struct Index {
    std::string before;
    std::uint32_t stride = 0;  ///< 0 if it picks a descriptor, or is an image's coordinate.
    std::uint32_t length = 0;  ///< 0 if only the memory bounds it.
  };

  std::string variable;        ///< Empty where it has no name.
  std::vector<Index> indices;  ///< Those that are not known to be in bounds.
  std::string after;
  std::uint64_t fixed = 0;  ///< The bytes that the rest adds to the offset.
};

/// Which threads something reaches.
enum class Scope : std::uint8_t { thread, wave, group, device };

/// The memory semantics of a fence or an atomic.
struct Ordering {
  Scope scope = Scope::thread;
  bool acquires = false;
  bool releases = false;
  bool covers_shared = false;
  bool covers_buffers = false;  ///< And images.
};

/// One instruction that an observer hears of.
struct Probe {
  enum class Kind : std::uint8_t {
    none,
    // These are told as accesses, and as faults where they are out of bounds.
    load,
    store,
    atomic,
    // These are told when they are reached.
    fence,  ///< With or without a barrier.
    exit,
    // These are faults. The three uses are of an undefined value.
    divergent_lane,  ///< Lanes name different lanes where all must name one.
    stored,
    branched_on,
    made_address,
  };

  Kind kind = Kind::none;
  std::uint32_t site = 0;
  Space space = Space::bound;
  bool is_image = false;
  bool is_coherent = false;
  bool is_answered = false;         ///< Of an atomic: its result is used.
  bool is_peek = false;             ///< Of a load: an atomic follows that puts a stale value right.
  Scope waits_for = Scope::thread;  ///< Of a fence.
  Ordering ordering = {};
  std::uint32_t bytes = 0;  ///< Of the whole value.
  std::shared_ptr<const Path> path = {};
};

/// Where undefined values come from. Observed code carries a mark beside each value that may be
/// one: 0 if it is defined, else its cause's `first_mark` plus a detail.
struct Cause {
  enum class Kind : std::uint8_t {
    unwritten,    ///< In shared memory, the detail plus `number` is the offset.
    outside,      ///< The load's own fault has the details.
    absent_lane,  ///< The detail is the lane up to `last_lane`, plus `past_group`.
    wide_shift,   ///< The detail is the count, and `number` the type's bits.
    zero_divisor,
  };
  static constexpr std::uint32_t last_lane = 255;
  static constexpr std::uint32_t past_group = 256;  ///< The wave is partial, and ends before it.
  static constexpr std::uint32_t last_count = 1023;
  /// Stands in memory, and in a phi, until an instruction reads it and becomes the cause.
  static constexpr std::uint32_t never_written = 0xffffffff;

  Kind kind;
  std::uint32_t probe = 0;  ///< For its site, and its memory if it has any.
  std::uint32_t number = 0;
  std::uint32_t last_detail = 0;  ///< Larger ones are cut to this.
  std::uint32_t first_mark = 0;
};

/// A loop that might go on for ever.
struct Vigil {
  std::uint32_t header = 0;
  std::uint32_t last_block = 0;
  std::uint32_t site = 0;
  std::uint32_t polled = 0;  ///< The probe of a read that others can answer, if it has one.
  bool has_barrier = false;
};

/// Which memory some instruction reaches.
struct Touch {
  static constexpr std::uint32_t anywhere = 0xffffffff;

  Space space;
  std::uint32_t region;  ///< For a bound array of descriptors, its slot.
  std::uint32_t bytes;
  bool writes;
  bool is_atomic;

  auto operator<=>(const Touch&) const = default;
};

/// All that observed code has for its observer.
struct Probes {
  std::vector<Probe> all{1};
  std::vector<Cause> causes;  ///< In the order of their marks.
  std::vector<Vigil> vigils;
  std::vector<Touch> touches;
  std::vector<std::uint32_t> cut_ballots;  ///< The sites of those whose upper words are not used.
  bool order_matters = false;              ///< Its results may depend on the schedule.
  bool adds_floats = false;  ///< Or multiplies them, so another order may round otherwise.
  bool adds_halves = false;
  bool makes_halves = false;

  /// Returns its number.
  std::uint32_t add(Probe probe);
  std::uint32_t add(Cause cause);
  const Cause& cause_of(std::uint32_t mark) const;
};

}  // namespace wavegrid::engine
