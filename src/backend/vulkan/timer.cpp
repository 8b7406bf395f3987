#include "backend/vulkan/timer.hpp"

#include <array>

#include "support/fail.hpp"

namespace wavegrid::vulkan {
namespace {

class Timer final : public backend::Timer {
 public:
  explicit Timer(std::shared_ptr<Context> context)
      : context_(std::move(context)), gpu_(context_->gpu) {
    if (gpu_.adapter->timestamp_bits == 0) fail_device("{} has no timers", gpu_.adapter->info.name);
    pool_ = gpu_.create(gpu_.vk.vkCreateQueryPool, gpu_.vk.vkDestroyQueryPool,
                        {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                         .queryType = VK_QUERY_TYPE_TIMESTAMP,
                         .queryCount = 2},
                        cleanup_);
    auto recording = context_->queue.record();
    gpu_.vk.vkCmdResetQueryPool(recording.commands(), pool_, 0, 2);
    recording.drain();  // so that the timed work overlaps nothing earlier
    gpu_.vk.vkCmdWriteTimestamp(recording.commands(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_,
                                0);
  }

  ~Timer() override { context_->queue.retire(std::move(cleanup_)); }

  void stop() override {
    std::call_once(stopped_, [this] {
      const auto recording = context_->queue.record();
      gpu_.vk.vkCmdWriteTimestamp(recording.commands(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_,
                                  1);
      last_batch_ = recording.batch().serial;
    });
  }

  double milliseconds() override {
    context_->queue.wait(last_batch_);
    std::array<std::uint64_t, 2> ticks{};
    check(gpu_.vk.vkGetQueryPoolResults(gpu_.device, pool_, 0, 2, sizeof ticks, ticks.data(),
                                        sizeof ticks[0],
                                        VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "reading a timer");
    const std::uint64_t elapsed =
        (ticks[1] - ticks[0]) & max_uint64 >> (64 - gpu_.adapter->timestamp_bits);
    return static_cast<double>(elapsed) * gpu_.adapter->properties.limits.timestampPeriod * 1e-6;
  }

 private:
  std::shared_ptr<Context> context_;
  const Gpu& gpu_;
  Cleanup cleanup_;
  VkQueryPool pool_ = VK_NULL_HANDLE;
  std::once_flag stopped_;
  std::uint64_t last_batch_ = 0;
};

}  // namespace

std::unique_ptr<backend::Timer> start_timer(std::shared_ptr<Context> context) {
  return std::make_unique<Timer>(std::move(context));
}

}  // namespace wavegrid::vulkan
