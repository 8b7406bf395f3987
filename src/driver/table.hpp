// A dispatch's bindings as the engine's descriptors.
#pragma once

#include <string>
#include <vector>

#include <wavegrid/device_info.hpp>

#include "driver/command_buffer.hpp"
#include "driver/descriptor_set.hpp"

namespace wavegrid::driver {

class Table {
 public:
  /// Only under the device's mutex. What is not bound is empty.
  Table(const engine::Code& code, const Bindings& bound, const Limits& limits);

  std::span<const engine::Descriptor> descriptors() const { return descriptors_; }
  /// What the bindings ask beyond the device, a sentence for each.
  std::vector<std::string> excesses;

 private:
  engine::Descriptor copy_of(std::span<const std::byte> bytes);
  engine::Descriptor describe(const engine::Slot& slot, const BoundSet& set,
                              const SetContents::Binding& binding, std::size_t element);

  const Limits& limits_;
  std::vector<engine::Descriptor> descriptors_;
  std::vector<std::shared_ptr<std::byte>> pins_;
  std::vector<std::vector<std::byte>> copies_;
};

}  // namespace wavegrid::driver
