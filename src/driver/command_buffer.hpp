// A command buffer is a list of functions, which a queue calls in order.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "driver/object.hpp"

namespace wavegrid::driver {

struct Device;
struct Program;
struct SetContents;

/// What a queue's commands share as they run.
struct Execution {
  Device& device;
  std::vector<std::string> labels = {};  ///< That are open, the innermost last.
  /// What `await` is waiting for, if anything. The device's Signals guard it.
  const std::function<bool()>* awaited = nullptr;

  /// Waits for the host or another queue. Both functions run under the Signals, in one step.
  void await(const std::function<bool()>& is_met, const std::function<void()>& then = [] {});
};

/// It may outlive the objects that it was recorded from. If it throws, the device is lost.
using Command = std::function<void(Execution&)>;
using Commands = std::vector<Command>;

struct BoundSet {
  std::shared_ptr<SetContents> contents = {};
  std::vector<std::uint32_t> dynamic_offsets = {};
};

/// What the next dispatch will use.
struct Bindings {
  std::shared_ptr<Program> program;
  std::map<std::uint32_t, BoundSet> sets;
  std::vector<std::byte> push_constants;
};

struct CommandBuffer : Object {
  explicit CommandBuffer(Device& owner) : device(owner) {}

  void record(Command command) { commands->push_back(std::move(command)); }
  void reset();

  Device& device;
  std::shared_ptr<Commands> commands = std::make_shared<Commands>();
  Bindings bound;
  VkResult status = VK_SUCCESS;  ///< Of the first command that could not be recorded.
};

/// Stops if the device is lost.
void execute(const Commands& commands, Execution& execution);

}  // namespace wavegrid::driver

WAVEGRID_HANDLE(CommandBuffer);
