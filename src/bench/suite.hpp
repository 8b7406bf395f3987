// The benchmark of the algorithms, for `wavegrid bench` and wavegrid-bench alike.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <wavegrid/device.hpp>

#include "bench/device_sides.hpp"
#include "bench/side.hpp"

namespace wavegrid::bench {

struct Measured {
  std::string side;
  Timing timing;
  std::string problem;  ///< How its output was wrong, or why it could not run.
};

struct Result {
  std::string name;
  std::size_t size = 0;
  std::uint64_t bytes = 0;      ///< The least traffic: each input read, each output written, once.
  double copy_speed = 0;        ///< The bytes a millisecond of a copy at this size.
  std::vector<Measured> sides;  ///< wavegrid, and then a peer if one has the case.
};

/// A size that keeps the device busy, and the whole suite short.
std::size_t suited_size(const DeviceInfo& device);

/// The most elements at which the device can hold every case's buffers.
std::size_t largest_size(const DeviceInfo& device, const std::vector<Case>& cases);

class Suite {
 public:
  /// `peer` may be null. `cases` start with the copy.
  Suite(const Device& device, std::vector<Case> cases, Side* peer = nullptr);
  Suite(DeviceSides own, std::vector<Case> cases, Side* peer);

  /// Times each case, and compares all of each side's output with the host's. A wrong output or a
  /// failed call is a result's `problem`, and does not stop the others.
  void run(std::size_t size, const std::function<void(const Result&)>& report);

 private:
  void make_inputs(const Case& one, std::size_t size);
  Measured measure(Side& side, const Case& one);

  std::vector<Case> cases_;
  DeviceSides own_;
  Side* peer_;
  Data keys_;
  Data values_;
  Inputs inputs_;
  Outputs expected_;
  Outputs found_;
  Outputs spare_;
};

}  // namespace wavegrid::bench
