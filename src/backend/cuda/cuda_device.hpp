#pragma once

#include <memory>

#include "backend/cuda/context.hpp"
#include "backend/cuda/cuda_backend.hpp"
#include "backend/cuda/known_memory.hpp"

namespace wavegrid::cuda {

class CudaDevice final : public backend::Device {
 public:
  CudaDevice(Adapter adapter, Languages languages);

  /// Throws if it is of another back end.
  static CudaDevice& of(backend::Device& device);

  const std::shared_ptr<Context>& context() const { return context_; }
  KnownMemory& known_memory() { return known_memory_; }

  const DeviceInfo& info() const override { return context_->gpu.adapter.info; }
  Statistics statistics() const override;
  void check_language(Language language) const override;
  void check_parameters(const Signature& signature) const override;
  [[noreturn]] void check_has_images() const override;
  std::uint32_t alignment_for(const Resource& buffer) const override;

  std::unique_ptr<backend::Memory> allocate(std::uint64_t bytes) override;
  std::unique_ptr<backend::Texels> allocate_image(Format format, Extent size,
                                                  std::uint32_t dimensions, bool layered) override;
  std::unique_ptr<backend::Program> build(const backend::ProgramDescription& description) override;
  std::unique_ptr<backend::Timer> start_timer() override;
  std::unique_ptr<backend::Stream> create_stream() override;

  void upload(backend::Range target, const std::byte* source) override;
  void download(backend::Range source, std::byte* target) override;
  void fill(backend::Range target, std::uint32_t word) override;
  void copy(backend::Range source, backend::Range target) override;

  /// The driver has each command as soon as it is queued.
  void flush() override {}
  void wait() override { context_->wait(); }
  void wait_for(backend::Stream& stream) override;

 private:
  std::shared_ptr<Context> context_;
  KnownMemory known_memory_;
  Languages languages_;
};

}  // namespace wavegrid::cuda
