#include "backend/cpu/cpu_backend.hpp"

#include <chrono>
#include <cstring>
#include <optional>

#include "backend/cpu/memory.hpp"
#include "backend/cpu/program.hpp"
#include "support/fail.hpp"

namespace wavegrid::cpu {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::uint32_t max_host_threads = 1024;

class Timer final : public backend::Timer {
 public:
  void stop() override {
    std::call_once(stopped_, [&] { end_ = Clock::now(); });
  }
  double milliseconds() override {
    return std::chrono::duration<double, std::milli>(end_ - start_).count();
  }

 private:
  Clock::time_point start_ = Clock::now();
  Clock::time_point end_;
  std::once_flag stopped_;
};

class Device final : public backend::Device {
 public:
  explicit Device(std::shared_ptr<Context> context) : context_(std::move(context)) {}

  const DeviceInfo& info() const override { return context_->info; }
  Statistics statistics() const override {
    const std::scoped_lock lock(context_->mutex);
    return context_->statistics;
  }

  std::unique_ptr<backend::Memory> allocate(std::uint64_t bytes) override {
    return std::make_unique<Memory>(context_, bytes);
  }
  std::unique_ptr<backend::Texels> allocate_image(Format format, Extent size,
                                                  std::uint32_t dimensions,
                                                  bool /*layered*/) override {
    return std::make_unique<Texels>(
        context_, engine::Texture{engine::texel_format(format), size, dimensions});
  }
  std::unique_ptr<backend::Program> build(const backend::ProgramDescription& description) override {
    return build_program(context_, description);
  }
  std::unique_ptr<backend::Timer> start_timer() override { return std::make_unique<Timer>(); }

  void upload(backend::Range target, const std::byte* source) override {
    move(source, Memory::region_of(target).data, target.size);
  }
  void download(backend::Range source, std::byte* target) override {
    move(Memory::region_of(source).data, target, source.size);
  }
  void copy(backend::Range source, backend::Range target) override {
    move(Memory::region_of(source).data, Memory::region_of(target).data, source.size);
  }
  void fill(backend::Range target, std::uint32_t word) override {
    const std::scoped_lock lock(context_->mutex);
    auto* const words = reinterpret_cast<std::uint32_t*>(Memory::region_of(target).data);
    if (word == 0) {
      std::memset(words, 0, target.size);
    } else {
      std::fill_n(words, target.size / 4, word);
    }
  }

  void flush() override {}
  void wait() override { const std::scoped_lock other_threads_work(context_->mutex); }

 private:
  void move(const std::byte* source, std::byte* target, std::uint64_t bytes) {
    const std::scoped_lock lock(context_->mutex);
    std::memmove(target, source, bytes);
  }

  std::shared_ptr<Context> context_;
};

}  // namespace

std::unique_ptr<backend::Device> open(DeviceInfo identity, const EngineOptions& options,
                                      Observation observation) {
  if (options.max_steps == 0) fail("a budget of 0 steps would run nothing; give 1 or more");
  if (options.threads > max_host_threads) {
    fail("{} host threads were asked for, and the limit is {}", options.threads, max_host_threads);
  }
  return std::make_unique<Device>(
      std::make_shared<Context>(std::move(identity), options, std::move(observation)));
}

}  // namespace wavegrid::cpu
