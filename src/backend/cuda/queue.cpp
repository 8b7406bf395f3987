#include "backend/cuda/queue.hpp"

#include <algorithm>

namespace wavegrid::cuda {
namespace {

template <class Call>
Status unlocked(std::unique_lock<std::mutex>* lock, const Call& call) {
  if (lock != nullptr) lock->unlock();
  const Status status = call();
  if (lock != nullptr) lock->lock();
  return status;
}

}  // namespace

Queue::Queue(const Gpu& gpu) : gpu_(gpu), api_(gpu.api) {
  const Current current(gpu_);
  create_line();
  create_line(stream_non_blocking);
}

Queue::~Queue() {
  const Current current(gpu_);
  for (Line& line : lines_) {
    if (line.is_open) close(line);
    api_.cuEventDestroy(line.event);
  }
}

Line& Queue::idle_line() {
  for (Line& line : lines_) {
    if (line.is_open) continue;
    if (line.done < line.last && api_.cuEventQuery(line.event) != Status::success) continue;
    line.done = line.last;
    line.awaited.clear();
    return line;
  }
  CUevent_st* event = nullptr;
  api_.check(api_.cuEventCreate(&event, event_without_timing), "making a stream");
  return lines_.emplace_back(Line{.index = lines_.size(), .event = event});
}

Line& Queue::create_line(unsigned flags) {
  Line& line = idle_line();
  api_.check(api_.cuStreamCreate(&line.stream, flags), "making a stream");
  line.is_open = true;
  line.owns_stream = true;
  return line;
}

Line& Queue::borrow_line(CUstream_st* stream) {
  Line& line = idle_line();
  line.stream = stream;
  line.is_open = true;
  line.owns_stream = false;
  return line;
}

void Queue::close(Line& line) noexcept {
  if (std::max(line.recorded, line.done) < line.last) api_.cuEventRecord(line.event, line.stream);
  line.recorded = line.last;
  if (line.owns_stream) api_.cuStreamDestroy(line.stream);
  line.is_open = false;
  ++line.closings;
}

void Queue::record(Line& line) {
  api_.check(api_.cuEventRecord(line.event, line.stream), "ordering two streams");
  line.recorded = line.last;
}

void Queue::insert_wait(Line& line, Stamp earlier) {
  Line& other = *earlier.line;
  if (other.recorded < earlier.tick) record(other);
  api_.check(api_.cuStreamWaitEvent(line.stream, other.event, 0), "ordering two streams");
  line.awaited.resize(lines_.size());
  line.awaited[other.index] = other.recorded;
  ++waits_;
}

void Queue::read(Stamp command, History& history) {
  follow(*command.line, history.write);
  for (Stamp& earlier : history.reads) {
    if (earlier.line != command.line) continue;
    earlier = command;
    return;
  }
  history.reads.push_back(command);
}

void Queue::write(Stamp command, History& history) {
  follow(*command.line, history.write);
  for (const Stamp& earlier : history.reads) follow(*command.line, earlier);
  history.reads.clear();
  history.write = command;
}

void Queue::write_anywhere(Stamp command) {
  for (Line& other : lines_) follow(*command.line, {&other, other.last});
  anywhere_ = command;
}

bool Queue::follows(const Line& line, const History& history) {
  return follows(line, history.write) &&
         std::ranges::all_of(history.reads, [&](Stamp earlier) { return follows(line, earlier); });
}

void Queue::wait(Line& line, std::unique_lock<std::mutex>* lock) {
  const Tick last = line.last;
  api_.check(unlocked(lock, [&] { return api_.cuStreamSynchronize(line.stream); }),
             "waiting for the GPU");
  line.done = std::max(line.done, last);
}

void Queue::wait_for_all(std::unique_lock<std::mutex>* lock) {
  // Another thread may destroy a stream meanwhile, but not its line's event.
  std::vector<Stamp> pending;
  for (Line& line : lines_) {
    if (&line == &own() || line.done >= line.last) continue;
    if (line.recorded < line.last) record(line);
    pending.push_back({&line, line.last});
  }
  wait(own(), lock);
  for (const Stamp& last : pending) {
    api_.check(unlocked(lock, [&] { return api_.cuEventSynchronize(last.line->event); }),
               "waiting for the GPU");
    last.line->done = std::max(last.line->done, last.tick);
  }
}

}  // namespace wavegrid::cuda
