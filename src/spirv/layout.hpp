// SPIR-V types as the host must lay them out in memory.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include <wavegrid/signature.hpp>

#include "spirv/constants.hpp"
#include "spirv/index.hpp"

namespace wavegrid::spirv {

/// Of an integer or float type.
ScalarType scalar_type(const Instruction& type);

/// The name that the source gave a struct, without what Slang adds to it.
std::string struct_name(const Index& index, Id type);

class Layouts {
 public:
  /// Throws if a constant has made an array too long for its place.
  Layouts(const Index& index, const Constants& constants);

  /// The fields of one member of a block, at their offsets in the block.
  std::vector<Field> member_fields(const Instruction& block, std::uint32_t member) const;

  /// How the host fills a storage block.
  BufferType buffer_type(const Instruction& block) const { return buffer_type(block, true); }

  /// The bytes that a shared or private variable takes by std430's rules, which are Vulkan's bound.
  std::uint64_t natural_size(Id type) const { return natural_.at(type).size; }

  std::uint32_t length_of(const Instruction& array) const;

 private:
  struct Natural {
    std::uint64_t size;
    std::uint64_t alignment;
  };
  struct Place;

  Natural measure(const Instruction& type) const;
  void check_room_for_arrays(const Instruction& block) const;
  Place enter_member(Place place, const Instruction& parent, std::uint32_t member) const;
  void flatten(const Instruction& type, Place place, std::vector<Field>& fields) const;
  Layout layout_of(const Instruction& type, std::uint64_t size, const Place& place) const;
  BufferType buffer_type(const Instruction& block, bool follow_pointers) const;
  BufferType pointee_type(const Instruction& pointer) const;

  const Index& index_;
  const Constants& constants_;
  std::unordered_map<Id, Natural> natural_;
};

}  // namespace wavegrid::spirv
