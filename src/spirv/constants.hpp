#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "spirv/index.hpp"

namespace wavegrid::spirv {

/// The values of a module's integer and boolean constants, with every specialization constant at
/// its default.
class Constants {
 public:
  explicit Constants(const Index& index);

  /// Zero-extended. Nothing for what is no constant, or is computed from a float or a vector.
  std::optional<std::uint64_t> find(Id id) const;

  /// The same, but throws an error about `purpose` where there is no value.
  std::uint64_t get(Id id, const char* purpose) const;

  /// The scalar constant that `id` merely copies, if it is a copy, else `id`.
  Id origin(Id id) const;

 private:
  std::optional<std::uint64_t> evaluate(const Instruction& instruction) const;
  std::int64_t sign_extended(Id id) const;

  const Index& index_;
  std::unordered_map<Id, std::uint64_t> values_;
};

}  // namespace wavegrid::spirv
