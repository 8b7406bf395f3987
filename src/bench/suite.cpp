#include "bench/suite.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "bench/host_sort.hpp"
#include "bench/reference.hpp"
#include "support/fail.hpp"

namespace wavegrid::bench {
namespace {

std::string difference(const Outputs& found, const Outputs& expected) {
  if (found.count != expected.count)
    return text("the count is {} and should be {}", found.count, expected.count);
  for (const auto& [name, column] :
       {std::pair{"first", &Outputs::first}, {"second", &Outputs::second}}) {
    const auto at = (found.*column).first_difference(expected.*column);
    if (!at) continue;
    const auto element = [&](const Column& of) {
      return Number::load(of.type(), &of.bytes()[*at * size_of(of.type())]).to_string(of.type());
    };
    return text("element {} of the {} output is {} and should be {}", *at, name,
                element(found.*column), element(expected.*column));
  }
  return {};
}

std::uint64_t least_traffic(const Case& one, const Inputs& inputs, const Outputs& outputs) {
  const std::size_t read = inputs.keys.bytes().size() + inputs.values.bytes().size();
  if (one.algorithm == Algorithm::scatter_add)
    return read + 4 * std::min<std::size_t>(one.keys.n, inputs.keys.size());
  return read + outputs.first.bytes().size() + outputs.second.bytes().size();
}

}  // namespace

std::size_t suited_size(const DeviceInfo& device) {
  using enum DeviceInfo::Kind;
  const int exponent = device.kind == discrete_gpu                        ? 26
                       : device.kind == software || device.kind == engine ? 16
                                                                          : 22;
  return std::min(std::size_t{1} << exponent, std::bit_floor(largest_size(device, cases())));
}

std::size_t largest_size(const DeviceInfo& device, const std::vector<Case>& cases) {
  std::uint64_t most = 1 << 30;
  for (const Case& one : cases) {
    // Keys and values, each as input, output and scratch, and as much again for the peer.
    const std::size_t key = std::max<std::size_t>(size_of(one.keys.type), 4);
    most = std::min(
        {most, device.limits.max_buffer_bytes / key, device.limits.memory_bytes / (6 * (key + 4))});
  }
  return most;
}

Suite::Suite(const Device& device, std::vector<Case> cases, Side* peer)
    : Suite(open_sides(device), std::move(cases), peer) {}

Suite::Suite(DeviceSides own, std::vector<Case> cases, Side* peer)
    : cases_(std::move(cases)), own_(std::move(own)), peer_(peer) {}

void Suite::run(std::size_t size, const std::function<void(const Result&)>& report) {
  double copy_speed = 0;
  for (const Case& one : cases_) {
    make_inputs(one, size);
    compute_reference(one, inputs_, expected_, spare_);
    if (one.algorithm == Algorithm::compact_any_order) host_sort(expected_, spare_);

    Result result{one.name, size, least_traffic(one, inputs_, expected_)};
    for (Side* const side : {own_.algorithms.get(), own_.plain_atomics.get(), peer_}) {
      if (side != nullptr && side->has(one)) result.sides.push_back(measure(*side, one));
    }
    if (one.algorithm == Algorithm::copy)
      copy_speed = static_cast<double>(result.bytes) / result.sides.front().timing.milliseconds;
    result.copy_speed = copy_speed;
    report(result);
  }
}

void Suite::make_inputs(const Case& one, std::size_t size) {
  const bool resized = size != inputs_.keys.size();
  if (resized || one.keys != keys_) generate(one.keys, size, 0, inputs_.keys);
  if (resized || one.values != values_) generate(one.values, size, 1, inputs_.values);
  keys_ = one.keys;
  values_ = one.values;
}

Measured Suite::measure(Side& side, const Case& one) {
  for (const auto column : {&Outputs::first, &Outputs::second}) {
    (found_.*column).resize((expected_.*column).type(), (expected_.*column).size());
    (found_.*column).fill(std::byte{0xcd});  // or the last side's output could pass for this one's
  }
  found_.count = 0;
  Measured measured{side.name()};
  try {
    measured.timing = side.run(one, inputs_, found_);
  } catch (const Error& error) {
    measured.problem = error.what();
    return measured;
  }
  if (one.algorithm == Algorithm::compact_any_order) host_sort(found_, spare_);
  measured.problem = difference(found_, expected_);
  return measured;
}

}  // namespace wavegrid::bench
