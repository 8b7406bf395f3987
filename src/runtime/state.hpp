// What lies behind the public handles.
#pragma once

#include <any>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include <wavegrid/device.hpp>

#include "compile/cached.hpp"
#include "runtime/backend.hpp"

namespace wavegrid::detail {

class Witness;

/// What kernels hold of their device. It is apart from DeviceState, which holds kernels.
struct Context {
  explicit Context(std::unique_ptr<backend::Device> opened)
      : backend(std::move(opened)), front_end(DiskCache::from_environment()) {}

  std::unique_ptr<backend::Device> backend;
  compile::CachedFrontEnd front_end;
  std::shared_ptr<Witness> witness;  ///< Only a checking device has one.
};

struct DeviceState : std::enable_shared_from_this<DeviceState> {
  std::shared_ptr<Context> context;
  std::mutex mutex;
  std::map<std::string, Kernel> library;  ///< The algorithms' kernels, loaded on first use.
  std::any tunings;                       ///< That sweeps and tests put before the table's.

  backend::Device& backend() const { return *context->backend; }
};

struct Allocation {
  std::shared_ptr<DeviceState> device;
  std::unique_ptr<backend::Memory> memory;
};

struct ImageState {
  std::shared_ptr<DeviceState> device;
  std::unique_ptr<backend::Texels> texels;
  Format format;
  Extent size;
  std::uint32_t dimensions;
  bool layered;
};

struct StreamState {
  std::shared_ptr<Context> context;
  std::unique_ptr<backend::Stream> stream;
};

struct TimerState {
  std::unique_ptr<backend::Timer> timer;
};

struct Access {
  template <class Handle, class State>
  static Handle make(std::shared_ptr<State> state) {
    Handle handle;
    handle.state_ = std::move(state);
    return handle;
  }
  static Device make_device(std::unique_ptr<backend::Device> opened);
  static AnyBuffer make_buffer(std::shared_ptr<Allocation> allocation, std::size_t bytes,
                               ElementType type);

  // These throw for a handle that was default-constructed or moved from.
  static DeviceState& state(const Device& device);
  static KernelState& state(const Kernel& kernel);
  static ImageState& state(const Image& image);
  static Allocation& state(const AnyBuffer& buffer);
  static StreamState& state(const Stream& stream);

  static backend::Stream* stream_for(const OnStream* innermost, const backend::Device& device);
  static backend::Range range(const AnyBuffer& buffer);
  static std::weak_ptr<Allocation> watch(const AnyBuffer& buffer) { return buffer.allocation_; }
  static Buffer<std::byte> with_bytes_before(AnyBuffer slice, std::size_t bytes);
};

}  // namespace wavegrid::detail
