#include "backend/cuda/api.hpp"

#include "support/environment.hpp"
#include "support/fail.hpp"

namespace wavegrid::cuda {
namespace {

/// The first with memory pools.
constexpr int oldest_version = 11020;

Api load() {
  const SharedLibrary library("libcuda.so.1");
  if (!library) {
    fail_device("there is no CUDA driver ({}); for an NVIDIA GPU, install NVIDIA's driver",
                library.error());
  }
  Api api;
  library.function<decltype(api.cuDriverGetVersion)>("cuDriverGetVersion")(&api.version);
  if (api.version != 0 && api.version < oldest_version) {
    fail_device("the driver has CUDA {}, and wavegrid needs 11.2 or later; update the driver",
                api.version_text());
  }
#define WAVEGRID_LOAD(name, suffix, ...) \
  api.name = library.function<decltype(api.name)>(#name #suffix);
  WAVEGRID_CUDA_FUNCTIONS(WAVEGRID_LOAD)
#undef WAVEGRID_LOAD

  int count = 0;
  Status status = api.cuInit(0);
  if (status == Status::success) status = api.cuDeviceGetCount(&count);
  if (status != Status::success && status != Status::no_device) {
    fail_device("the CUDA driver does not start ({}); see whether `nvidia-smi` works",
                api.name_of(status));
  }
  if (count == 0) {
    fail_device("the CUDA driver finds no GPU; see `nvidia-smi` and CUDA_VISIBLE_DEVICES");
  }
  return api;
}

/// After one of these, every call in the context fails.
bool is_kernel_fault(Status status) {
  return status == Status::illegal_address || status == Status::launch_timeout ||
         status == Status::failed_assertion ||
         (status >= Status::stack_error && status <= Status::launch_failed);
}

}  // namespace

std::string Api::name_of(Status status) const {
  const char* name = nullptr;
  if (cuGetErrorName(status, &name) == Status::success && name != nullptr) return name;
  return text("error {}", static_cast<int>(status));
}

std::string Api::version_text() const {
  return text("{}.{}", version / 1000, version % 1000 / 10);
}

void Api::fail_with(Status status, const char* doing) const {
  if (is_kernel_fault(status)) {
    fail_device(
        "a kernel failed on the GPU ({}, noticed while {}), and the CUDA context is lost for the "
        "whole process. Find the fault with `wavegrid check`",
        name_of(status), doing);
  }
  fail_device("CUDA failed with {} while {}", name_of(status), doing);
}

const Api& driver() {
  static const Api api = load();
  return api;
}

}  // namespace wavegrid::cuda
