#pragma once

#include <cstdint>
#include <vector>

#include "backend/cuda/context.hpp"
#include "port/cuda/cuda.hpp"

namespace wavegrid::cuda {

/// One form of a kernel, on the GPU.
class Function {
 public:
  /// From the disk cache, or else translated and compiled. Throws if the GPU cannot run a group.
  /// The context must outlive it.
  Function(Context& context, const port::cuda::Kernel& kernel, const port::cuda::Form& form);

  CUfunc_st* handle = nullptr;
  std::vector<port::cuda::Parameter> parameters;
  backend::Usage usage;
  std::uint32_t resident_blocks = 0;  ///< On the whole GPU. Only Launch::indirect has it.

 private:
  struct Retire {
    Context* context;
    void operator()(CUmod_st* module) const { context->retire(module); }
  };

  Status load(Context& context, const std::string& image, const std::string& entry);

  std::unique_ptr<CUmod_st, Retire> module_;
};

}  // namespace wavegrid::cuda
