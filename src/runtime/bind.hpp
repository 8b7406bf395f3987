#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <wavegrid/argument.hpp>
#include <wavegrid/signature.hpp>

#include "runtime/state.hpp"

namespace wavegrid::detail {

void check_same_device(const DeviceState& owner, const Context& context);

/// Such as "a buffer".
const char* kind_of(const decltype(Argument::value)& value);
const char* kind_of(const Descriptor& value);

/// One launch's arguments, matched to a signature and checked. The arguments must outlive it.
class BoundArguments {
 public:
  /// Throws before anything is queued.
  BoundArguments(const Context& context, const Signature& signature, const Arguments& arguments,
                 bool zero_rest);

  /// A device binds only buffers that start on its alignment, so this gives other slices a
  /// stand-in.
  std::span<const backend::Binding> bindings();

 private:
  struct Slot {
    const Resource* resource = nullptr;
    const AnyBuffer* buffer = nullptr;
    const Image* image = nullptr;
    AnyBuffer stand_in;
    std::vector<std::byte> bytes;
    std::size_t first_element = 0;  // of an array, as a slot
    std::size_t element_count = 0;
  };
  struct SlotRange {
    std::size_t first;
    std::size_t end;
  };
  struct Given;

  void bind(const Argument& argument);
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
  std::vector<backend::Binding> bindings_;  // by slot
  std::vector<Slot> slots_;                 // one for each resource, then the elements of arrays
  std::vector<const AnyBuffer*> pointed_at_;
  std::vector<bool> given_;  // by parameter
};

}  // namespace wavegrid::detail
