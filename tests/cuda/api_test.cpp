// Holds wavegrid's declarations of the driver API to the toolkit's.
#include <type_traits>

#include <gtest/gtest.h>

#include "backend/cuda/api.hpp"

#ifdef WAVEGRID_CUDA_H
#include WAVEGRID_CUDA_H
// The first version is the one that every driver has.
#undef cuEventElapsedTime
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" CUresult cuEventElapsedTime(float*, CUevent, CUevent);

namespace wavegrid::cuda {
namespace {

/// A type as the calling convention sees it.
template <class T>
struct Plain {
  using Type = std::conditional_t<std::is_enum_v<T>, int, T>;
};
template <>
struct Plain<const CUmemPoolProps> {
  using Type = const PoolProperties;
};
template <class T>
struct Plain<T*> {
  using Type = Plain<T>::Type*;
};
template <class Result, class... Parameters>
struct Plain<Result(Parameters...)> {
  using Type = Plain<Result>::Type(typename Plain<Parameters>::Type...);
};

#define EXPANDED(name) #name
#define EXPECT_DECLARED(name, suffix, ...)                                                       \
  EXPECT_TRUE((std::is_same_v<Plain<decltype(::name)>::Type, Plain<Status(__VA_ARGS__)>::Type>)) \
      << #name;                                                                                  \
  EXPECT_STREQ(EXPANDED(name), #name #suffix);

TEST(CudaApi, FunctionsAreTheToolkits){WAVEGRID_CUDA_FUNCTIONS(EXPECT_DECLARED)}
#define EXPECT_SAME(ours, theirs) EXPECT_EQ(static_cast<int>(ours), static_cast<int>(theirs))

TEST(CudaApi, ConstantsAreTheToolkits) {
  EXPECT_SAME(Status::out_of_memory, CUDA_ERROR_OUT_OF_MEMORY);
  EXPECT_SAME(Status::no_device, CUDA_ERROR_NO_DEVICE);
  EXPECT_SAME(Status::not_ready, CUDA_ERROR_NOT_READY);
  EXPECT_SAME(Status::illegal_address, CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_SAME(Status::launch_timeout, CUDA_ERROR_LAUNCH_TIMEOUT);
  EXPECT_SAME(Status::failed_assertion, CUDA_ERROR_ASSERT);
  EXPECT_SAME(Status::stack_error, CUDA_ERROR_HARDWARE_STACK_ERROR);
  EXPECT_SAME(Status::launch_failed, CUDA_ERROR_LAUNCH_FAILED);
  using enum DeviceAttribute;
  EXPECT_SAME(max_block_threads, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  EXPECT_SAME(max_block_x, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X);
  EXPECT_SAME(max_block_y, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y);
  EXPECT_SAME(max_block_z, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z);
  EXPECT_SAME(max_grid_x, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X);
  EXPECT_SAME(max_grid_y, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y);
  EXPECT_SAME(max_grid_z, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z);
  EXPECT_SAME(max_shared_bytes, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
  EXPECT_SAME(multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  EXPECT_SAME(multiprocessor_threads, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
  EXPECT_SAME(multiprocessor_shared_bytes,
              CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
  EXPECT_SAME(multiprocessor_registers, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR);
  EXPECT_SAME(multiprocessor_blocks, CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR);
  EXPECT_SAME(reserved_shared_bytes, CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK);
  EXPECT_SAME(integrated, CU_DEVICE_ATTRIBUTE_INTEGRATED);
  EXPECT_SAME(capability_major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  EXPECT_SAME(capability_minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  EXPECT_SAME(uses_host_page_tables,
              CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES);
  EXPECT_SAME(has_pools, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED);
  EXPECT_SAME(FunctionAttribute::max_block_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  EXPECT_SAME(FunctionAttribute::shared_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  EXPECT_SAME(FunctionAttribute::local_bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
  EXPECT_SAME(FunctionAttribute::registers, CU_FUNC_ATTRIBUTE_NUM_REGS);
  EXPECT_SAME(PointerAttribute::memory_type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
  EXPECT_SAME(PointerAttribute::is_managed, CU_POINTER_ATTRIBUTE_IS_MANAGED);
  EXPECT_SAME(PointerAttribute::ordinal, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL);
  EXPECT_SAME(PointerAttribute::range_start, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR);
  EXPECT_SAME(PointerAttribute::range_size, CU_POINTER_ATTRIBUTE_RANGE_SIZE);
  EXPECT_SAME(PoolAttribute::release_threshold, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD);
  EXPECT_SAME(MemoryType::host, CU_MEMORYTYPE_HOST);
  EXPECT_SAME(MemoryType::device, CU_MEMORYTYPE_DEVICE);
  EXPECT_SAME(stream_non_blocking, CU_STREAM_NON_BLOCKING);
  EXPECT_SAME(event_without_timing, CU_EVENT_DISABLE_TIMING);
  EXPECT_EQ(per_thread_stream, reinterpret_cast<std::size_t>(CU_STREAM_PER_THREAD));
  EXPECT_SAME(PoolProperties{}.allocation_type, CU_MEM_ALLOCATION_TYPE_PINNED);
  EXPECT_SAME(PoolProperties{}.location_type, CU_MEM_LOCATION_TYPE_DEVICE);
  EXPECT_EQ(offsetof(PoolProperties, ordinal), offsetof(CUmemPoolProps, location.id));
  EXPECT_EQ(sizeof(PoolProperties), sizeof(CUmemPoolProps));
}

}  // namespace
}  // namespace wavegrid::cuda

#else

TEST(CudaApi, IsTheToolkits) {
  GTEST_SKIP() << "it needs cuda.h";
}

#endif
