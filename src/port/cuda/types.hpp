// SPIR-V's types as lists of scalars. The CUDA that is written has no other types.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "spirv/constants.hpp"

namespace wavegrid::port::cuda {

/// Integers are held unsigned, and pointers as 64-bit integers.
struct Scalar {
  enum class Kind { boolean, integer, real };

  Kind kind = Kind::integer;
  std::uint32_t bits = 32;  ///< In memory, where a bool has 32.

  bool is_bool() const { return kind == Kind::boolean; }
  bool is_real() const { return kind == Kind::real; }
  bool is_half() const { return is_real() && bits == 16; }
  std::uint32_t bytes() const { return bits / 8; }
  Scalar as_integer() const { return {Kind::integer, bits}; }

  const char* name() const;
  /// An expression of this type that has these bits.
  std::string literal(std::uint64_t value) const;

  bool operator==(const Scalar&) const = default;
};

/// How the type at some place is laid out.
struct Arrangement {
  bool is_explicit = false;  ///< By its decorations. Otherwise it is packed.
  bool row_major = false;
  std::uint32_t matrix_stride = 0;
};

struct Leaf {
  Scalar scalar;
  std::uint64_t offset = 0;
};

class Types {
 public:
  Types(const spirv::Index& index, const spirv::Constants& constants);

  /// Of a scalar or a pointer, or of the components of a vector or a matrix.
  Scalar scalar(spirv::Id type) const;
  /// The scalars in it.
  std::uint64_t count(spirv::Id type) const { return measures_.at(type).count; }
  std::uint64_t packed_size(spirv::Id type) const { return measures_.at(type).size; }
  /// The elements of a vector, a matrix or an array. A scalar has 1.
  std::uint64_t length(spirv::Id type) const;

  /// In order, with matrices column by column. Throws if they are too many for one value.
  std::vector<Leaf> leaves(spirv::Id type, const Arrangement& arrangement = {}) const;
  /// The offset of a struct's member. `arrangement` becomes the member's.
  std::uint64_t enter(spirv::Id type, std::uint32_t member, Arrangement& arrangement) const;
  /// From one element to the next.
  std::uint64_t stride(spirv::Id type, const Arrangement& arrangement) const;

 private:
  struct Measure {
    std::uint64_t count = 1;
    std::uint64_t size = 8;
    std::uint64_t alignment = 8;
  };

  Measure measure(const spirv::Instruction& type) const;
  void add_leaves(spirv::Id type, const Arrangement& arrangement, std::uint64_t offset,
                  std::vector<Leaf>& leaves) const;

  const spirv::Index& index_;
  const spirv::Constants& constants_;
  std::unordered_map<spirv::Id, Measure> measures_;
};

}  // namespace wavegrid::port::cuda
