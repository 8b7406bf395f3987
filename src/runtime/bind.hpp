#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <wavegrid/argument.hpp>
#include <wavegrid/signature.hpp>

#include "runtime/state.hpp"

namespace wavegrid::detail {

void check_same_device(const DeviceState& owner, const Context& context);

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
    const AnyBuffer* buffer = nullptr;
    AnyBuffer stand_in;
    std::vector<std::byte> bytes;
  };

  void bind(const Argument& argument);
  bool bind_struct(const std::string& name, const Argument::Bytes& bytes);
  void bind_resource(const Parameter& parameter, const Argument& argument);
  void bind_field(const Field& field, std::span<std::byte> block, const Argument& argument);
  void mark_given(const Parameter& parameter);
  void check_complete(bool zero_rest) const;
  bool is_misaligned(std::size_t resource) const;
  void check_misaligned_overlaps() const;

  const Context& context_;
  const Signature& signature_;
  std::vector<backend::Binding> bindings_;  // by resource
  std::vector<Slot> slots_;                 // by resource
  std::vector<const AnyBuffer*> pointed_at_;
  std::vector<bool> given_;  // by parameter
};

}  // namespace wavegrid::detail
