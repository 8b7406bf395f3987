// wavegrid beside a program's own CUDA. A `cuda` device works on the GPU's primary context, which
// is the one that the CUDA runtime, PyTorch and CuPy use. This header needs no CUDA toolkit.
#pragma once

#include <cstddef>

#include <wavegrid/buffer.hpp>
#include <wavegrid/device.hpp>
#include <wavegrid/export.hpp>
#include <wavegrid/stream.hpp>

/// What cudaStream_t and CUstream point at.
struct CUstream_st;

namespace wavegrid::cuda {

/// `count` elements of device memory that stays the caller's, and must outlive the work on it.
WAVEGRID_API AnyBuffer wrap(const Device& device, ElementType type, void* pointer,
                            std::size_t count);

template <class T>
Buffer<T> wrap(const Device& device, T* pointer, std::size_t count) {
  return Buffer<T>(wrap(device, ElementType::of<T>(), pointer, count));
}

/// A stream that stays the caller's, and must outlive the result. Null is CUDA's default stream.
WAVEGRID_API Stream wrap(const Device& device, CUstream_st* stream);

/// Where a buffer of a CUDA device lies.
WAVEGRID_API void* pointer_of(const AnyBuffer& buffer);

template <class T>
T* pointer_of(const Buffer<T>& buffer) {
  return static_cast<T*>(pointer_of(static_cast<const AnyBuffer&>(buffer)));
}

WAVEGRID_API CUstream_st* handle_of(const Stream& stream);

}  // namespace wavegrid::cuda
