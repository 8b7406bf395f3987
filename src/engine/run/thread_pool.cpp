#include "engine/run/thread_pool.hpp"

#include <unistd.h>

#include <chrono>
#include <system_error>

namespace wavegrid::engine {

ThreadPool::~ThreadPool() {
  {
    const std::scoped_lock lock(mutex_);
    is_closing_ = true;
  }
  offered_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::serve() {
  std::unique_lock lock(mutex_);
  for (;;) {
    offered_.wait(lock, [&] { return wanted_ > 0 || is_closing_; });
    if (is_closing_) return;
    --wanted_;
    ++working_;
    lock.unlock();
    (*job_)(false);
    lock.lock();
    if (--working_ == 0) finished_.notify_one();
  }
}

void ThreadPool::share(std::uint32_t helpers, const std::function<void(bool)>& job,
                       const std::function<void()>& meanwhile) {
  if (helpers == 0) return job(true);
  if (threads_.empty()) process_ = getpid();
  if (process_ != getpid()) return job(true);  // a fork has none of its parent's threads
  std::unique_lock lock(mutex_);
  try {
    while (threads_.size() < helpers) threads_.emplace_back([this] { serve(); });
  } catch (const std::system_error&) {
    helpers = static_cast<std::uint32_t>(threads_.size());
  }
  job_ = &job;
  wanted_ = helpers;
  lock.unlock();
  offered_.notify_all();
  job(true);
  lock.lock();
  wanted_ = 0;
  while (!finished_.wait_for(lock, std::chrono::milliseconds(5), [&] { return working_ == 0; })) {
    meanwhile();
  }
}

}  // namespace wavegrid::engine
