// Runs GLSL's wave operations in waves with gaps, and compares each lane with a model on the host.
#pragma once

#include <optional>

#include "device/instructions.hpp"

namespace wavegrid::test::model {

using Result = std::array<std::uint32_t, 4>;

/// The kernel has the same names.
struct Lane {
  std::uint32_t lane;
  std::uint32_t x;    ///< Any word.
  std::uint32_t key;  ///< From 0 to 2.
};

struct Wave {
  std::uint32_t width = 0;
  std::vector<Lane> active;  ///< In order.

  /// The x of that lane, or nothing if it is not active.
  std::optional<Result> x_of(std::uint32_t lane) const;
  Result ballot(const std::function<bool(const Lane&)>& holds) const;
};

struct Operation {
  std::string code;  ///< Gives a bool, or up to four words.
  /// Nothing where the result is undefined.
  std::function<std::optional<Result>(const Wave&, const Lane&)> host;
};
using Operations = std::vector<Operation>;

/// The GLSL extensions for wave operations on 8, 16 and 64 bits.
std::string extended_types();

/// The kernel also has `width`, and `zero`, which is uniform but unknown to the compiler.
Kernel load(const std::string& declarations, const Operations& operations);
void expect(const Kernel& kernel, const Operations& operations);

}  // namespace wavegrid::test::model
