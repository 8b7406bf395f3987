#pragma once

#include <memory>

#include <wavegrid/export.hpp>

namespace wavegrid {

namespace detail {
struct Access;
struct StreamState;
}  // namespace detail

/// A line of work that may overlap that of the device's other streams. Results are still those of
/// the order in which work was queued: where two streams meet in a buffer, the later work waits.
/// Copies are the same stream.
class WAVEGRID_API Stream {
 public:
  /// Stands for the stream that work would go to anyway.
  Stream() = default;

  /// Waits until the work that was queued to it is done.
  void wait() const;

  explicit operator bool() const { return state_ != nullptr; }
  bool operator==(const Stream&) const = default;

 private:
  friend struct detail::Access;

  std::shared_ptr<detail::StreamState> state_;
};

/// While it lives, this thread's work on the stream's device goes to the stream: launches,
/// algorithms, transfers, fills, allocations and timers. They nest.
class WAVEGRID_API OnStream {
 public:
  explicit OnStream(Stream stream);
  OnStream(const OnStream&) = delete;
  OnStream& operator=(const OnStream&) = delete;
  ~OnStream();

 private:
  friend struct detail::Access;

  Stream stream_;
  const OnStream* outer_;
};

}  // namespace wavegrid
