#include "backend/cuda/timer.hpp"

namespace wavegrid::cuda {
namespace {

class TimedEvent {
 public:
  explicit TimedEvent(const Gpu& gpu) : gpu_(gpu) {
    const Current current(gpu_);
    gpu_.api.check(gpu_.api.cuEventCreate(&handle, 0), "making a timer");
  }
  TimedEvent(const TimedEvent&) = delete;
  TimedEvent& operator=(const TimedEvent&) = delete;
  ~TimedEvent() {
    const Current current(gpu_);
    gpu_.api.cuEventDestroy(handle);
  }

  CUevent_st* handle = nullptr;

 private:
  const Gpu& gpu_;
};

class Timer final : public backend::Timer {
 public:
  explicit Timer(std::shared_ptr<Context> context)
      : context_(std::move(context)),
        api_(context_->api),
        line_(context_->current_line()),
        start_(context_->gpu),
        stop_(context_->gpu) {
    const Turn turn(*context_);
    closings_ = line_.closings;
    api_.check(api_.cuEventRecord(start_.handle, line_.stream), "starting a timer");
  }

  void stop() override {
    const Turn turn(*context_);
    if (is_stopped_) return;
    Line* line = &line_;
    if (line_.closings != closings_) {  // the stream is gone, and its work may not be
      line = &context_->queue.own();
      context_->queue.follow(*line, {&line_, line_.last});
      api_.check(api_.cuStreamWaitEvent(line->stream, start_.handle, 0), "stopping a timer");
    }
    api_.check(api_.cuEventRecord(stop_.handle, line->stream), "stopping a timer");
    is_stopped_ = true;
  }

  double milliseconds() override {
    const Current current(context_->gpu);
    float elapsed = 0;
    api_.check(api_.cuEventSynchronize(stop_.handle), "waiting for a timer");
    api_.check(api_.cuEventElapsedTime(&elapsed, start_.handle, stop_.handle), "reading a timer");
    return elapsed;
  }

 private:
  std::shared_ptr<Context> context_;
  const Api& api_;
  Line& line_;
  std::uint64_t closings_ = 0;
  TimedEvent start_;
  TimedEvent stop_;
  bool is_stopped_ = false;
};

}  // namespace

std::unique_ptr<backend::Timer> start_timer(std::shared_ptr<Context> context) {
  return std::make_unique<Timer>(std::move(context));
}

}  // namespace wavegrid::cuda
