#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <wavegrid/buffer.hpp>
#include <wavegrid/device_info.hpp>
#include <wavegrid/engine.hpp>
#include <wavegrid/export.hpp>
#include <wavegrid/image.hpp>
#include <wavegrid/kernel.hpp>
#include <wavegrid/source.hpp>
#include <wavegrid/stream.hpp>
#include <wavegrid/timer.hpp>

namespace wavegrid {

namespace detail {
struct Access;
struct DeviceState;
}  // namespace detail

struct DeviceOptions {
  /// Keeps accesses past the end of a bound buffer inside it. It costs some speed on some GPUs.
  bool robust_buffers = false;
  /// Uses nothing newer than Vulkan 1.N, as an older driver would. 0 sets no cap.
  std::uint32_t max_vulkan_minor = 0;
  /// Vulkan extensions to do without, as another GPU would. "*" means all of them.
  std::vector<std::string> hidden_extensions = {};
  EngineOptions engine = {};
};

struct AllocateOptions {
  bool zeroed = true;  ///< Turn off for a buffer that will be written in full.
};

struct DeviceList {
  std::vector<DeviceInfo> devices;
  std::vector<std::string> problems;  ///< Why a back end or a device is missing.
};

/// A GPU and its queue. Work runs in the order in which it was queued, with the barriers that it
/// needs. Every object may be used from several threads and destroyed in any order.
class WAVEGRID_API Device {
 public:
  /// Opens "vulkan[:N]", "cuda[:N]", "cpu[:WIDTH|:PROFILE[@WIDTH]|:FILE.json]", or "auto", which is
  /// the best GPU of Vulkan, else of CUDA, else the CPU engine. With no name, WAVEGRID_DEVICE
  /// decides, else "auto".
  static Device open(std::string_view name = {}, const DeviceOptions& options = {});
  static DeviceList list();

  const DeviceInfo& info() const;
  Statistics statistics() const;

  Kernel load(const std::filesystem::path& file, const KernelOptions& options = {}) const;
  Kernel load(const Source& source, const KernelOptions& options = {}) const;

  AnyBuffer allocate(ElementType type, std::size_t count, AllocateOptions options = {}) const;

  template <class T>
  Buffer<T> allocate(std::size_t count, AllocateOptions options = {}) const {
    return Buffer<T>(allocate(ElementType::of<T>(), count, options));
  }

  template <std::ranges::contiguous_range Range>
  auto upload(const Range& values) const {
    using T = std::ranges::range_value_t<Range>;
    auto buffer = allocate<T>(std::ranges::size(values), {.zeroed = false});
    buffer.upload(std::span<const T>(values));
    return buffer;
  }

  template <class T>
  Buffer<T> upload(std::initializer_list<T> values) const {
    return upload(std::span<const T>(values));
  }

  /// The image starts as zeros.
  Image allocate_image_1d(Format format, Extent size) const;
  Image allocate_image_2d(Format format, Extent size) const;
  Image allocate_image_3d(Format format, Extent size) const;
  /// For `Texture1DArray` and `image2DArray` and their like. The last axis counts the layers.
  Image allocate_layered_image_1d(Format format, Extent size) const;
  Image allocate_layered_image_2d(Format format, Extent size) const;

  Stream create_stream() const;
  Timer start_timer() const;

  /// Hands queued work to the GPU now. That also happens every few hundred commands, and whenever
  /// something waits.
  void flush() const;
  /// Waits until all queued work is done, on every stream.
  void wait() const;

  bool operator==(const Device&) const = default;

 private:
  friend struct detail::Access;
  Device() = default;

  std::shared_ptr<detail::DeviceState> state_;
};

/// Such as "0.1.0".
WAVEGRID_API std::string_view version();

}  // namespace wavegrid
