#include <wavegrid/cuda.hpp>

#include "backend/cuda/cuda_device.hpp"
#include "support/fail.hpp"

namespace wavegrid::cuda {

using detail::Access;

AnyBuffer wrap(const Device& device, ElementType type, void* pointer, std::size_t count) {
  CudaDevice& owner = CudaDevice::of(Access::state(device).backend());
  if (type.size == 0) fail("an element cannot have a size of 0");
  // Empty arrays often have no address.
  if (count == 0) return device.allocate(type, 0, {.zeroed = false});
  if (pointer == nullptr) fail("the pointer to wrap is null; allocate the memory first");
  const AnyBuffer rest = owner.known_memory().wrap(device, reinterpret_cast<Address>(pointer));
  if (count > rest.size_bytes() / type.size) {
    fail(
        "{} elements of {} bytes were asked for, and the allocation ends after {}; count elements, "
        "not bytes",
        count, type.size, rest.size_bytes() / type.size);
  }
  return rest.slice(0, count * type.size).as(type);
}

Stream wrap(const Device& device, CUstream_st* stream) {
  const auto& shared = Access::state(device).context;
  const auto& context = CudaDevice::of(*shared->backend).context();
  if (reinterpret_cast<std::size_t>(stream) == per_thread_stream) {
    fail("cudaStreamPerThread is another stream in each thread; wrap one from cudaStreamCreate");
  }
  const Current current(context->gpu);
  CUctx_st* of_stream = nullptr;
  context->api.check(context->api.cuStreamGetCtx(stream, &of_stream), "asking about a stream");
  if (of_stream != context->gpu.context) {
    fail("the stream is not of the primary context of {}; open its GPU, or make it on this one",
         device.info().id);
  }
  return Access::make<Stream>(std::make_shared<detail::StreamState>(
      detail::StreamState{shared, std::make_unique<CudaStream>(context, stream)}));
}

void* pointer_of(const AnyBuffer& buffer) {
  CudaDevice::of(Access::state(buffer).device->backend()).known_memory().lend(buffer);
  return reinterpret_cast<void*>(buffer.address());  // NOLINT(performance-no-int-to-ptr)
}

CUstream_st* handle_of(const Stream& stream) {
  const detail::StreamState& state = Access::state(stream);
  CudaDevice::of(*state.context->backend);
  return static_cast<const CudaStream&>(*state.stream).line().stream;
}

}  // namespace wavegrid::cuda
