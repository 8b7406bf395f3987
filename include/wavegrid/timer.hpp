#pragma once

#include <memory>

#include <wavegrid/export.hpp>

namespace wavegrid {

namespace detail {
struct Access;
struct TimerState;
}  // namespace detail

/// Measures, by the device's clock, the work queued between Device::start_timer and `stop`.
class WAVEGRID_API Timer {
 public:
  void stop() const;

  /// Stops the timer if it still runs, and waits for the work.
  double milliseconds() const;

 private:
  friend struct detail::Access;
  Timer() = default;

  std::shared_ptr<detail::TimerState> state_;
};

}  // namespace wavegrid
