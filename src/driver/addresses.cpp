#include "driver/addresses.hpp"

namespace wavegrid::driver {

std::uint32_t Addresses::add(const Range& range) {
  // A number rests for long, so that a stale address reaches nothing.
  constexpr std::size_t resting = 4096;
  const std::scoped_lock lock(mutex_);
  snapshot_.reset();
  if (free_numbers_.size() < resting) {
    ranges_.push_back(range);
    return static_cast<std::uint32_t>(ranges_.size() - 1);
  }
  const std::uint32_t number = free_numbers_.front();
  free_numbers_.pop_front();
  ranges_[number] = range;
  return number;
}

void Addresses::remove(std::uint32_t number) {
  const std::scoped_lock lock(mutex_);
  snapshot_.reset();
  ranges_[number] = {};
  free_numbers_.push_back(number);
}

std::shared_ptr<const Addresses::Snapshot> Addresses::snapshot() {
  const std::scoped_lock lock(mutex_);
  if (!snapshot_) {
    auto made = std::make_shared<Snapshot>();
    for (const Range& range : ranges_) made->regions.push_back(pin_region(range, made->pins));
    snapshot_ = std::move(made);
  }
  return snapshot_;
}

void Addresses::forget_snapshot() {
  const std::scoped_lock lock(mutex_);
  snapshot_.reset();
}

engine::Region pin_region(const Range& range, std::vector<std::shared_ptr<std::byte>>& pins) {
  std::shared_ptr<std::byte> first = range.try_pin();
  if (!first) return {};
  return {pins.emplace_back(std::move(first)).get(), static_cast<std::uint32_t>(range.size)};
}

}  // namespace wavegrid::driver
