#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "driver/instance.hpp"
#include "driver/signals.hpp"

namespace wavegrid::driver {

class Addresses;
class Runner;

struct Device : Object {
  Device(PhysicalDevice& physical, const VkDeviceCreateInfo& info);
  ~Device();

  /// Under a check, waits until no queue can go on without the host. So all that a program has set
  /// going is checked, though it ends at once.
  void catch_up();

  PhysicalDevice& gpu;
  const Names extensions;  ///< That the program enabled.
  const Names features;    ///< Likewise.
  Signals signals;
  std::mutex mutex;  ///< Guards descriptors, names and private data. It is never held for long.
  const std::unique_ptr<Addresses> addresses;
  const std::unique_ptr<Runner> runner;
  std::vector<std::unique_ptr<VkQueue_T>> queues;
};

}  // namespace wavegrid::driver

WAVEGRID_HANDLE(Device);
