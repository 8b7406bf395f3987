#include "backend/cuda/cuda_device.hpp"

#include <algorithm>

#include "backend/cuda/arguments.hpp"
#include "backend/cuda/program.hpp"
#include "backend/cuda/timer.hpp"
#include "support/fail.hpp"

namespace wavegrid::cuda {

CudaDevice::CudaDevice(Adapter adapter, Languages languages)
    : context_(std::make_shared<Context>(std::move(adapter), *this)),
      known_memory_(*context_),
      languages_(languages) {}

CudaDevice& CudaDevice::of(backend::Device& device) {
  if (auto* const found = dynamic_cast<CudaDevice*>(&device)) return *found;
  fail("wavegrid/cuda.hpp is for CUDA devices, and this one is {}; use Device::open(\"cuda\")",
       device.info().id);
}

Statistics CudaDevice::statistics() const {
  const std::scoped_lock lock(context_->mutex);
  return {.pipelines_compiled = context_->modules_compiled,
          .pipelines_cached = context_->modules_cached,
          .dispatches = context_->dispatches,
          .barriers = context_->queue.waits(),
          .bytes_allocated = context_->bytes_allocated};
}

void CudaDevice::check_language(Language language) const {
  if (languages_ != Languages::all) port::cuda::check_language(language);
}

void CudaDevice::check_parameters(const Signature& signature) const {
  port::cuda::check_parameters(signature);
  const auto buffers = std::ranges::count_if(signature.resources, [](const Resource& resource) {
    return resource.used && resource.kind == Resource::Kind::buffer;
  });
  if (static_cast<std::size_t>(buffers) <= max_buffer_parameters) return;
  fail("it uses {} buffers, and CUDA's limit is {}; put some in an array, which counts as one",
       buffers, max_buffer_parameters);
}

void CudaDevice::check_has_images() const {
  fail("a CUDA device has no images; keep the data in a buffer, or use the GPU through Vulkan");
}

std::uint32_t CudaDevice::alignment_for(const Resource& buffer) const {
  return port::cuda::alignment_of(buffer);
}

std::unique_ptr<backend::Memory> CudaDevice::allocate(std::uint64_t bytes) {
  return std::make_unique<Memory>(context_, bytes);
}

std::unique_ptr<backend::Texels> CudaDevice::allocate_image(Format /*format*/, Extent /*size*/,
                                                            std::uint32_t /*dimensions*/,
                                                            bool /*layered*/) {
  CudaDevice::check_has_images();
}

std::unique_ptr<backend::Program> CudaDevice::build(
    const backend::ProgramDescription& description) {
  return build_program(context_, description);
}

std::unique_ptr<backend::Timer> CudaDevice::start_timer() {
  return cuda::start_timer(context_);
}

std::unique_ptr<backend::Stream> CudaDevice::create_stream() {
  return std::make_unique<CudaStream>(context_);
}

void CudaDevice::upload(backend::Range target, const std::byte* source) {
  cuda::upload(*context_, target, source);
}

void CudaDevice::download(backend::Range source, std::byte* target) {
  cuda::download(*context_, source, target);
}

void CudaDevice::fill(backend::Range target, std::uint32_t word) {
  const Turn turn(*context_);
  cuda::fill(*context_, context_->current_line(), target, word);
}

void CudaDevice::copy(backend::Range source, backend::Range target) {
  const Turn turn(*context_);
  cuda::copy(*context_, context_->current_line(), source, target);
}

void CudaDevice::wait_for(backend::Stream& stream) {
  Turn turn(*context_);
  context_->queue.wait(static_cast<CudaStream&>(stream).line(), &turn.lock);
}

}  // namespace wavegrid::cuda
