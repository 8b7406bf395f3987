#pragma once

#include <cstdint>
#include <vector>

#include "spirv/module.hpp"

namespace wavegrid::spirv {

/// Adds types, constants, variables and whole functions to a module.
class Builder {
 public:
  explicit Builder(Module& module) : module_(module) {}

  /// A type or constant, reusing one that the module has.
  Id shared(spv::Op op, Id type, std::vector<Operand> operands);
  /// A global that is always new.
  Id declare(spv::Op op, Id type, std::vector<Operand> operands);

  Id bool_type(std::uint32_t components = 1);
  Id uint_type(std::uint32_t components = 1);
  Id pointer_type(spv::StorageClass storage, Id pointee);
  Id constant(std::uint32_t value);
  /// A vector of two to four.
  Id constant(const std::vector<std::uint32_t>& values);

  /// Declares a global variable, and lists it in the entry point where the version wants that.
  Id variable(spv::StorageClass storage, Id pointee);

  /// Starts a function and its first block. Returns the function's id, then its parameters'.
  std::vector<Id> begin_function(Id result_type, const std::vector<Id>& parameter_types = {});
  /// Appends to the function. The result is none where the type is.
  Id emit(spv::Op op, Id type, std::vector<Operand> operands);
  void label(Id id);
  void end_function();

 private:
  Module& module_;
  Instructions function_;
};

/// Makes every instruction of the module's functions use `to` where it used `from`.
void replace_uses(Module& module, Id from, Id to);

}  // namespace wavegrid::spirv
