// What a run has downloaded, and whether two runs got the same.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <wavegrid/check.hpp>
#include <wavegrid/format.hpp>
#include <wavegrid/signature.hpp>

#include "check/checker.hpp"

namespace wavegrid::analysis {

/// The name of what no kernel has written under one.
inline constexpr const char* unnamed = "(unnamed)";

struct Download {
  /// Downloads of two runs belong together if they have the same name and came as often before.
  using Key = std::pair<std::string, std::size_t>;

  struct Copy {
    std::uint64_t first;  ///< These are addresses.
    std::uint64_t end;
    std::uint64_t source;
  };

  Key key;
  Layout header;  ///< Mostly empty.
  Layout element;
  std::uint64_t first_element = 0;  ///< Of the buffer as its kernel had it.
  std::optional<Format> format;     ///< Of an image.
  Extent size;
  std::uint64_t address = 0;
  std::vector<Copy> copies;  ///< That made parts of it, the latest first.
  std::vector<std::byte> bytes;

  const std::string& name() const { return key.first; }
  std::uint64_t count() const { return (bytes.size() - header.size) / element.size; }
  /// Where a kernel wrote this byte of it.
  checker::Spot home_of(std::uint64_t offset) const;
};

Layout texel_layout(Format format);

struct Difference {
  std::string place;  ///< Of the first scalar that differs, such as "dst[3].x".
  std::string first_value;
  std::string second_value;
  std::uint64_t offset = 0;
  std::uint64_t elements = 0;  ///< That differ.
};

struct Comparison {
  std::optional<Tolerance> tolerance;  ///< Nothing takes the default of each type.
  /// The second download again, with every rounding in one direction. What that moves, another
  /// order of summation may move too.
  std::vector<const Download*> nudged = {};
  /// Rounding to halves cannot be nudged, so all floats get a wide tolerance.
  bool adds_halves = false;
  bool makes_halves = false;  ///< So a word may hold two.

  std::optional<Difference> difference(const Download& first, const Download& second) const;
  bool same_in_any_order(const Download& first, const Download& second) const;
};

}  // namespace wavegrid::analysis
