// Makes work on several CUDA streams give the results of the order in which it was queued.
#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <vector>

#include "backend/cuda/gpu.hpp"

namespace wavegrid::cuda {

/// A command's number in its device's order, from 1.
using Tick = std::uint64_t;

/// A stream, as the queue knows it. It outlives the stream, and serves another once it is idle.
struct Line {
  std::size_t index = 0;
  CUstream_st* stream = nullptr;
  bool is_open = false;
  bool owns_stream = false;
  std::uint64_t closings = 0;
  CUevent_st* event = nullptr;
  Tick last = 0;              ///< Of its latest command.
  Tick recorded = 0;          ///< The event follows this one.
  Tick done = 0;              ///< The host has seen this one finish.
  std::vector<Tick> awaited;  ///< By another line's index: how far this one has waited for it.
};

struct Stamp {
  Line* line = nullptr;
  Tick tick = 0;

  bool is_pending() const { return line != nullptr && tick > line->done; }
};

/// The last write of an allocation, and each line's last read since.
struct History {
  Stamp write;
  std::vector<Stamp> reads;
};

/// Events are recorded only when another line must wait, so one stream pays for none. The caller
/// holds the device's mutex and has its context current.
class Queue {
 public:
  explicit Queue(const Gpu& gpu);
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue();

  /// The device's own, which is ordered with CUDA's default stream.
  Line& own() { return lines_.front(); }
  /// One that carries nothing but downloads, and waits for no default stream.
  Line& spare() { return lines_[1]; }
  Line& create_line(unsigned flags = 0);
  Line& borrow_line(CUstream_st* stream);
  /// Its work goes on.
  void close(Line& line) noexcept;

  /// Numbers a command. Say what it touches, and hand it to the driver before the mutex is free.
  Stamp begin(Line& line) {
    follow(line, anywhere_);
    line.last = ++clock_;
    return {&line, clock_};
  }
  void read(Stamp command, History& history);
  void write(Stamp command, History& history);
  /// For a command that may reach any memory.
  void write_anywhere(Stamp command);
  Stamp last_write_anywhere() const { return anywhere_; }

  /// Makes what is queued to `line` from now on wait for `earlier`.
  void follow(Line& line, Stamp earlier) {
    if (!follows(line, earlier)) insert_wait(line, earlier);
  }
  /// Whether `line` could write there without a wait.
  static bool follows(const Line& line, const History& history);

  /// These wait on the host. If `lock` is given, it is let go meanwhile.
  void wait(Line& line, std::unique_lock<std::mutex>* lock);
  void wait_for_all(std::unique_lock<std::mutex>* lock);

  std::uint64_t waits() const { return waits_; }

 private:
  static bool follows(const Line& line, Stamp earlier) {
    return earlier.line == &line || !earlier.is_pending() ||
           (earlier.line->index < line.awaited.size() &&
            earlier.tick <= line.awaited[earlier.line->index]);
  }
  void insert_wait(Line& line, Stamp earlier);
  void record(Line& line);
  Line& idle_line();

  const Gpu& gpu_;
  const Api& api_;
  std::deque<Line> lines_;
  Tick clock_ = 0;
  Stamp anywhere_;
  std::uint64_t waits_ = 0;
};

}  // namespace wavegrid::cuda
