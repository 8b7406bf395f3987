#pragma once

#include "driver/layouts.hpp"

namespace wavegrid::driver {

/// A copy of what it was written from, so it is harmless once that is gone.
struct Descriptor {
  Range memory;              ///< For a buffer, all of it.
  std::uint64_t offset = 0;  ///< Into that, before any dynamic offset.
  std::uint64_t size = VK_WHOLE_SIZE;
  engine::Texture texture;
  SamplerState sampler;
};

/// Those of a set are read as a dispatch starts, under the device's mutex. Pushed ones are copied
/// before they change.
struct SetContents {
  struct Binding {
    const LayoutBinding* layout;
    std::vector<Descriptor> descriptors = {};
    std::vector<std::byte> bytes = {};  ///< Of an inline uniform block, which has no descriptors.

    std::size_t count() const { return descriptors.size() + bytes.size(); }
  };

  SetContents(std::shared_ptr<const SetLayout> set_layout, std::uint32_t variable_count);

  std::shared_ptr<const SetLayout> layout;
  std::map<std::uint32_t, Binding> bindings;
};

struct DescriptorSet : Object {
  std::shared_ptr<SetContents> contents;
};

}  // namespace wavegrid::driver

WAVEGRID_HANDLE(DescriptorSet);
