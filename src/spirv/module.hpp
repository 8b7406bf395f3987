// A SPIR-V module in a form that is easy to read and to edit.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <spirv/unified1/spirv.hpp11>

namespace wavegrid::spirv {

enum class Id : std::uint32_t { none = 0 };

/// One word after an instruction's type and result.
struct Operand {
  std::uint32_t word = 0;
  bool is_id = false;

  Operand(Id id) : word(static_cast<std::uint32_t>(id)), is_id(true) {}
  Operand(std::uint32_t literal) : word(literal) {}
  template <class Enum>
    requires std::is_enum_v<Enum>
  Operand(Enum value) : word(static_cast<std::uint32_t>(value)) {}

  bool operator==(const Operand&) const = default;
};

struct Instruction {
  spv::Op op = spv::Op::OpNop;
  Id type = Id::none;
  Id result = Id::none;
  std::vector<Operand> operands = {};

  std::uint32_t word(std::size_t index) const { return operands.at(index).word; }
  Id id(std::size_t index) const { return Id{word(index)}; }
  template <class Enum>
  Enum as(std::size_t index) const {
    return static_cast<Enum>(word(index));
  }
  /// The string that starts at operand `index`.
  std::string string(std::size_t index) const;

  bool is_access_chain() const {
    return op == spv::Op::OpAccessChain || op == spv::Op::OpInBoundsAccessChain;
  }
};

using Instructions = std::vector<Instruction>;

std::vector<Operand> string_operands(std::string_view text);

struct Module {
  std::uint32_t minor = 0;  ///< It is SPIR-V 1.minor.
  std::uint32_t generator = 0;
  std::uint32_t bound = 1;

  Instructions capabilities;
  Instructions extensions;
  Instructions imports;  ///< With the memory model, which follows them.
  Instructions entry_points;
  Instructions modes;
  Instructions debug;
  Instructions annotations;
  Instructions globals;                 ///< Types, constants and variables.
  std::vector<Instructions> functions;  ///< Each starts with its OpFunction.

  Id new_id() { return Id{bound++}; }

  bool has(spv::Capability capability) const;
  void add(spv::Capability capability);
  void add_extension(std::string_view name);

  /// The entry point of a module that `select_entry` has left with one.
  const Instruction& entry() const { return entry_points.at(0); }
  Instruction& entry() { return entry_points.at(0); }
};

/// Throws on a malformed stream. It does not check what the instructions mean: `validate` does.
Module parse(std::span<const std::uint32_t> words);

std::vector<std::uint32_t> serialize(const Module& module);

/// The words of a file in either byte order. Throws if it is not SPIR-V, or is cut off.
std::vector<std::uint32_t> words_of(std::string_view bytes);

inline std::string_view bytes_of(std::span<const std::uint32_t> words) {
  return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

}  // namespace wavegrid::spirv
