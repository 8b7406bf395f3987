// The part of CUDA's driver API that wavegrid uses. The build needs no toolkit, so it is declared
// here, and a test holds it to cuda.h where that is installed.
#pragma once

#include <array>
#include <cstddef>
#include <string>

// NOLINTBEGIN(readability-identifier-naming): they are CUDA's names
struct CUctx_st;
struct CUevent_st;
struct CUfunc_st;
struct CUmemPoolHandle_st;
struct CUmod_st;
struct CUstream_st;
// NOLINTEND(readability-identifier-naming)

namespace wavegrid::cuda {

using Address = unsigned long long;

enum class Status {
  success = 0,
  out_of_memory = 2,
  no_device = 100,
  not_ready = 600,
  illegal_address = 700,
  launch_timeout = 702,
  failed_assertion = 710,
  stack_error = 714,
  launch_failed = 719,
};

enum class DeviceAttribute {
  max_block_threads = 1,
  max_block_x = 2,
  max_block_y = 3,
  max_block_z = 4,
  max_grid_x = 5,
  max_grid_y = 6,
  max_grid_z = 7,
  max_shared_bytes = 8,
  multiprocessors = 16,
  integrated = 18,
  multiprocessor_threads = 39,
  capability_major = 75,
  capability_minor = 76,
  multiprocessor_shared_bytes = 81,
  multiprocessor_registers = 82,
  uses_host_page_tables = 100,
  multiprocessor_blocks = 106,
  reserved_shared_bytes = 111,
  has_pools = 115,
};

enum class FunctionAttribute {
  max_block_threads = 0,
  shared_bytes = 1,
  local_bytes = 3,
  registers = 4,
};

enum class PointerAttribute {
  memory_type = 2,
  is_managed = 8,
  ordinal = 9,
  range_start = 11,
  range_size = 12,
};

enum class PoolAttribute { release_threshold = 4 };
enum class MemoryType : unsigned { unknown = 0, host = 1, device = 2 };

inline constexpr unsigned stream_non_blocking = 1;
inline constexpr unsigned event_without_timing = 2;
inline constexpr std::size_t per_thread_stream = 2;

struct PoolProperties {
  int allocation_type = 1;  // pinned
  int handle_types = 0;
  int location_type = 1;  // a device
  int ordinal = 0;
  std::array<void*, 9> zeros = {};
};

// The name, what the library adds to it, and the parameters.
#define WAVEGRID_CUDA_FUNCTIONS(F)                                                            \
  F(cuInit, , unsigned)                                                                       \
  F(cuDriverGetVersion, , int*)                                                               \
  F(cuGetErrorName, , Status, const char**)                                                   \
  F(cuDeviceGetCount, , int*)                                                                 \
  F(cuDeviceGet, , int*, int)                                                                 \
  F(cuDeviceGetName, , char*, int, int)                                                       \
  F(cuDeviceGetAttribute, , int*, DeviceAttribute, int)                                       \
  F(cuDeviceTotalMem, _v2, std::size_t*, int)                                                 \
  F(cuDevicePrimaryCtxRetain, , CUctx_st**, int)                                              \
  F(cuDevicePrimaryCtxRelease, _v2, int)                                                      \
  F(cuCtxGetCurrent, , CUctx_st**)                                                            \
  F(cuCtxSetCurrent, , CUctx_st*)                                                             \
  F(cuCtxPushCurrent, _v2, CUctx_st*)                                                         \
  F(cuCtxPopCurrent, _v2, CUctx_st**)                                                         \
  F(cuMemGetInfo, _v2, std::size_t*, std::size_t*)                                            \
  F(cuMemAlloc, _v2, Address*, std::size_t)                                                   \
  F(cuMemFree, _v2, Address)                                                                  \
  F(cuMemPoolCreate, , CUmemPoolHandle_st**, const PoolProperties*)                           \
  F(cuMemPoolDestroy, , CUmemPoolHandle_st*)                                                  \
  F(cuMemPoolSetAttribute, , CUmemPoolHandle_st*, PoolAttribute, void*)                       \
  F(cuMemPoolTrimTo, , CUmemPoolHandle_st*, std::size_t)                                      \
  F(cuMemAllocFromPoolAsync, , Address*, std::size_t, CUmemPoolHandle_st*, CUstream_st*)      \
  F(cuMemFreeAsync, , Address, CUstream_st*)                                                  \
  F(cuMemcpyHtoDAsync, _v2, Address, const void*, std::size_t, CUstream_st*)                  \
  F(cuMemcpyDtoHAsync, _v2, void*, Address, std::size_t, CUstream_st*)                        \
  F(cuMemcpyDtoDAsync, _v2, Address, Address, std::size_t, CUstream_st*)                      \
  F(cuMemsetD32Async, , Address, unsigned, std::size_t, CUstream_st*)                         \
  F(cuPointerGetAttributes, , unsigned, PointerAttribute*, void**, Address)                   \
  F(cuStreamCreate, , CUstream_st**, unsigned)                                                \
  F(cuStreamDestroy, _v2, CUstream_st*)                                                       \
  F(cuStreamGetCtx, , CUstream_st*, CUctx_st**)                                               \
  F(cuStreamSynchronize, , CUstream_st*)                                                      \
  F(cuStreamWaitEvent, , CUstream_st*, CUevent_st*, unsigned)                                 \
  F(cuEventCreate, , CUevent_st**, unsigned)                                                  \
  F(cuEventDestroy, _v2, CUevent_st*)                                                         \
  F(cuEventRecord, , CUevent_st*, CUstream_st*)                                               \
  F(cuEventQuery, , CUevent_st*)                                                              \
  F(cuEventSynchronize, , CUevent_st*)                                                        \
  F(cuEventElapsedTime, , float*, CUevent_st*, CUevent_st*)                                   \
  F(cuModuleLoadData, , CUmod_st**, const void*)                                              \
  F(cuModuleUnload, , CUmod_st*)                                                              \
  F(cuModuleGetFunction, , CUfunc_st**, CUmod_st*, const char*)                               \
  F(cuFuncGetAttribute, , int*, FunctionAttribute, CUfunc_st*)                                \
  F(cuOccupancyMaxActiveBlocksPerMultiprocessor, , int*, CUfunc_st*, int, std::size_t)        \
  F(cuLaunchKernel, , CUfunc_st*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
    unsigned, CUstream_st*, void**, void**)

/// It has no destructor, so objects may still use it as the process ends.
struct Api {
#define WAVEGRID_MEMBER(name, suffix, ...) Status (*name)(__VA_ARGS__) = nullptr;
  WAVEGRID_CUDA_FUNCTIONS(WAVEGRID_MEMBER)
#undef WAVEGRID_MEMBER

  int version = 0;  ///< 1000 times the major version of CUDA, and 10 times the minor.

  /// `doing` is such as "launching a kernel".
  void check(Status status, const char* doing) const {
    if (status != Status::success) fail_with(status, doing);
  }
  [[noreturn]] void fail_with(Status status, const char* doing) const;
  std::string name_of(Status status) const;
  /// Such as "12.4".
  std::string version_text() const;
};

/// The driver, started. Throws with what is missing, if there is none or it has no GPU.
const Api& driver();

}  // namespace wavegrid::cuda
