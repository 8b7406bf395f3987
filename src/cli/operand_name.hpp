// The left side of NAME=VALUE, and the values that say how to see another rather than hold data.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <wavegrid/sampler.hpp>
#include <wavegrid/signature.hpp>

namespace wavegrid::cli {

/// `NAME` or `NAME[INDEX]`, and after either `.format` or `.sampler`.
struct OperandName {
  enum class Part { value, format, sampler };

  const Parameter* parameter = nullptr;  ///< Null if the compiler dropped it.
  std::optional<std::uint64_t> element;
  Part part = Part::value;

  bool operator==(const OperandName&) const = default;
};

/// Throws if the kernel has no such parameter, or the parameter no such element or part.
OperandName parse_name(const Signature& signature, std::string_view name);

/// Words in any order, such as "nearest,repeat".
Sampler parse_sampler(std::string_view words);
Format parse_format(std::string_view name);

/// How to give a parameter that takes more than NAME=VALUE. Empty for the others.
std::string usage_of(const Signature& signature, const Parameter& parameter);

}  // namespace wavegrid::cli
