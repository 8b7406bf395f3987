#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <wavegrid/argument.hpp>
#include <wavegrid/signature.hpp>

#include "runtime/name_index.hpp"
#include "runtime/state.hpp"
#include "support/arena.hpp"

namespace wavegrid::detail {

void check_same_device(const DeviceState& owner, const Context& context);

/// Such as "a buffer".
const char* kind_of(const decltype(Argument::value)& value);
const char* kind_of(const Descriptor& value);

/// One launch's arguments, matched to a signature and checked. The arguments must outlive it.
class BoundArguments {
 public:
  /// Throws before anything is queued.
  BoundArguments(const Context& context, const NameIndex& names, const Arguments& arguments,
                 bool zero_rest);

  /// A device binds only buffers that start on its alignment, so this gives other slices a
  /// stand-in.
  std::span<const backend::Binding> bindings();

 private:
  struct Slot {
    const Resource* resource = nullptr;
    const AnyBuffer* buffer = nullptr;
    const Image* image = nullptr;
    std::span<std::byte> bytes;
    std::size_t first_element = 0;  // of an array, as a slot
    std::size_t element_count = 0;
  };
  struct SlotRange {
    std::size_t first;
    std::size_t end;
  };
  struct Given;

  void bind(const NameIndex& names, const Argument& argument);
  bool bind_struct(const std::string& name, const Argument::Bytes& bytes);
  void bind_field(const Field& field, std::span<std::byte> block, const Argument& argument);
  void mark_given(const Parameter& parameter);
  void check_complete(bool zero_rest) const;

  void bind_resource(const Parameter& parameter, const Argument& argument);
  void bind_descriptor(const Resource& resource, const Given& given, std::size_t slot);
  void check_array_lengths() const;
  SlotRange slots_of(const Sampling::Part& part) const;
  std::string name_of(const Sampling::Part& part, std::size_t slot) const;
  void check_sampling(const Sampling& sampling) const;
  std::uint32_t required_alignment(std::size_t slot) const;
  bool is_misaligned(std::size_t slot) const;
  void check_misaligned_overlaps() const;

  const Context& context_;
  const Signature& signature_;
  Arena<4096> arena_;
  std::span<backend::Binding> bindings_;  // by slot
  std::span<Slot> slots_;                 // one for each resource, then the elements of arrays
  std::span<bool> given_;                 // by parameter
  std::vector<const AnyBuffer*> pointed_at_;
  std::vector<AnyBuffer> stand_ins_;
};

}  // namespace wavegrid::detail
