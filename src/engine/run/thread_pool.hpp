#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace wavegrid::engine {

/// Host threads that lend a hand with one job at a time. They start when they are first wanted.
class ThreadPool {
 public:
  ThreadPool() = default;
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  /// Calls `job(true)` on this thread, and `job(false)` on as many as `helpers` others, as far as
  /// they wake before that returns. Returns when all have, and until then calls `meanwhile` every
  /// few milliseconds. Neither may throw.
  void share(std::uint32_t helpers, const std::function<void(bool is_caller)>& job,
             const std::function<void()>& meanwhile);

 private:
  void serve();

  std::mutex mutex_;
  std::condition_variable offered_;
  std::condition_variable finished_;
  const std::function<void(bool)>* job_ = nullptr;
  std::uint32_t wanted_ = 0;
  std::uint32_t working_ = 0;
  bool is_closing_ = false;
  std::vector<std::thread> threads_;
  int process_ = 0;  // that started them
};

}  // namespace wavegrid::engine
