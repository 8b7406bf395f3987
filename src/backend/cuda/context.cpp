#include "backend/cuda/context.hpp"

#include <wavegrid/error.hpp>

namespace wavegrid::cuda {
namespace {

/// A program that never waits must not gather modules without end.
constexpr std::size_t max_retired_modules = 64;

}  // namespace

Context::Context(Adapter adapter, const backend::Device& device)
    : gpu(std::move(adapter)), device_(device) {}

Context::~Context() {
  try {
    wait();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the context is lost, with its modules
  }
}

Line& Context::current_line() {
  const backend::Stream* const stream = backend::current_stream(device_);
  return stream != nullptr ? static_cast<const CudaStream*>(stream)->line() : own_line_;
}

void Context::wait() {
  Turn turn(*this);
  const std::vector<CUmod_st*> modules = std::exchange(retired_, {});
  queue.wait_for_all(&turn.lock);
  turn.lock.unlock();
  for (CUmod_st* const module : modules) api.cuModuleUnload(module);
}

void Context::retire(CUmod_st* module) noexcept {
  try {
    std::unique_lock lock(mutex);
    retired_.push_back(module);
    if (retired_.size() < max_retired_modules) return;
    lock.unlock();
    wait();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next call reports it
  }
}

CudaStream::CudaStream(std::shared_ptr<Context> context) : context_(std::move(context)) {
  const Turn turn(*context_);
  line_ = &context_->queue.create_line();
}

CudaStream::CudaStream(std::shared_ptr<Context> context, CUstream_st* stream)
    : context_(std::move(context)) {
  const Turn turn(*context_);
  line_ = &context_->queue.borrow_line(stream);
}

CudaStream::~CudaStream() {
  const Turn turn(*context_);
  context_->queue.close(*line_);
}

}  // namespace wavegrid::cuda
