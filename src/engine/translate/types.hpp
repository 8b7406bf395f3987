// SPIR-V's types as lists of scalars, and where those lie in memory.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "engine/code/op.hpp"
#include "spirv/index.hpp"

namespace wavegrid::engine {

/// A logical pointer is two words, a region and an offset; a buffer address is one wide. An image
/// or a sampler is the number of its descriptor, and a sampled image is both.
struct Type {
  spv::Op op = spv::Op::OpTypeVoid;
  spirv::Id id = spirv::Id::none;
  std::uint32_t bits = 32;  ///< Of its scalars, if they are all alike. A boolean has 1.
  bool is_float = false;
  bool is_signed = false;
  const Type* element = nullptr;  ///< Of a vector, matrix or array; what a pointer points at.
  std::uint32_t length = 0;       ///< 0 for a run-time array.
  spv::StorageClass storage = spv::StorageClass::Max;

  struct Member {
    const Type* type;
    std::uint64_t first_scalar;
    std::uint64_t first_byte;
    std::uint64_t first_dense_byte;
  };
  std::vector<Member> members = {};
  std::uint64_t scalars = 0;
  std::uint64_t bytes = 0;  ///< Where the module gives no layout: 8 for a wide, else 4.
  std::uint64_t dense_bytes = 0;
  std::uint32_t dense_alignment = 1;
  std::uint32_t depth = 0;

  bool is_address() const { return storage == spv::StorageClass::PhysicalStorageBuffer; }
  bool is_array() const { return op == spv::Op::OpTypeArray || op == spv::Op::OpTypeRuntimeArray; }
  std::uint64_t size(bool is_dense) const { return is_dense ? dense_bytes : bytes; }
  /// Throws if there is none.
  const Type& inner() const;
};

constexpr Kind kind_of(std::uint32_t bits) {
  return bits == 1 ? Kind::bit : bits == 64 ? Kind::wide : Kind::word;
}

/// What decides a layout besides the type itself.
struct Arrangement {
  bool is_explicit = false;
  bool row_major = false;
  std::uint32_t matrix_stride = 0;
  bool is_dense = false;  ///< Unless it is explicit: as in C, and in a GPU's shared memory.
};

/// One scalar of a value in memory.
struct Leaf {
  Kind kind;
  std::uint8_t bytes;
  std::uint32_t offset;    ///< Sticks at `out_of_bounds`.
  std::uint32_t null = 0;  ///< What OpConstantNull makes of it.
};

class Types {
 public:
  /// Each scalar of a value is a register, so no value may have more than this.
  static constexpr std::uint64_t max_scalars = 1 << 17;

  explicit Types(const spirv::Index& index) : index_(index) {}

  /// `length` is that of an array.
  void add(const spirv::Instruction& declaration, std::uint64_t length);
  const Type& operator[](spirv::Id id) const { return types_.at(id); }

  /// From one element of a vector, matrix or array to the next.
  std::uint64_t stride(const Type& type, Arrangement arrangement) const;
  /// Gives the member's offset, and sets the arrangement to the member's.
  std::uint64_t enter(const Type& type, std::uint32_t member, Arrangement& arrangement) const;
  /// Throws if there are too many.
  std::vector<Leaf> leaves(const Type& type, Arrangement arrangement = {}) const;

 private:
  void add_leaves(const Type& type, Arrangement arrangement, std::uint64_t offset,
                  std::vector<Leaf>& leaves) const;

  const spirv::Index& index_;
  std::unordered_map<spirv::Id, Type> types_;
};

}  // namespace wavegrid::engine
