#include <wavegrid/stream.hpp>

#include <utility>

#include "runtime/state.hpp"
#include "support/fail.hpp"

namespace wavegrid {

using detail::Access;

namespace {
thread_local const OnStream* innermost_scope = nullptr;
}  // namespace

detail::StreamState& Access::state(const Stream& stream) {
  if (!stream.state_) fail("this Stream is empty; get one from Device::create_stream");
  return *stream.state_;
}

backend::Stream* Access::stream_for(const OnStream* innermost, const backend::Device& device) {
  for (const OnStream* scope = innermost; scope != nullptr; scope = scope->outer_) {
    const StreamState* const state = scope->stream_.state_.get();
    if (state != nullptr && state->context->backend.get() == &device) return state->stream.get();
  }
  return nullptr;
}

backend::Stream* backend::current_stream(const Device& device) {
  return Access::stream_for(innermost_scope, device);
}

Stream Device::create_stream() const {
  const auto& context = Access::state(*this).context;
  return Access::make<Stream>(std::make_shared<detail::StreamState>(
      detail::StreamState{context, context->backend->create_stream()}));
}

void Stream::wait() const {
  const detail::StreamState& state = Access::state(*this);
  state.context->backend->wait_for(*state.stream);
}

OnStream::OnStream(Stream stream)
    : stream_(std::move(stream)), outer_(std::exchange(innermost_scope, this)) {}

OnStream::~OnStream() {
  innermost_scope = outer_;
}

}  // namespace wavegrid
