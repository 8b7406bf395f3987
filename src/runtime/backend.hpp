// All that the runtime asks of a device. The runtime has checked every request before it gets here.
// Every function may be called from any thread, and every object keeps alive what it needs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include <wavegrid/device_info.hpp>
#include <wavegrid/format.hpp>
#include <wavegrid/sampler.hpp>
#include <wavegrid/signature.hpp>
#include <wavegrid/source.hpp>

#include "geometry/tiling.hpp"
#include "spirv/module.hpp"

namespace wavegrid::backend {

class Object {
 public:
  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;
};

/// Memory and images may be destroyed while queued work still uses them.
class Memory : public Object {
 public:
  virtual std::uint64_t address() const = 0;
};

class Texels : public Object {
 public:
  virtual void upload(std::span<const std::byte> source) = 0;
  virtual void download(std::span<std::byte> target) = 0;
};

struct Range {
  Memory* memory = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

/// What a launch gives for one Resource: the members that suit its kind.
struct Binding {
  Range range;  ///< Of a buffer or a texel buffer. Only a buffer's can be empty.
  /// If set, `range` stands in for this. It is copied in before the launch, and back afterwards if
  /// the kernel writes it, with no other work between.
  Range original;
  Texels* image = nullptr;
  std::span<const std::byte> bytes;
  Sampler sampler;
  Format format = Format::r32f;  ///< Of a texel buffer, whose range is a whole number of texels.
  /// Of an array of descriptors: at least one, each with its own `original`. The rest is unset.
  std::span<const Binding> elements;
};

/// What a device can do with a format. The runtime never asks for integers to be filtered.
struct FormatSupport {
  bool storage_image = true;
  bool sampled_image = true;
  bool linear_filter = true;
  bool uniform_texel_buffer = true;
  bool storage_texel_buffer = true;
};

/// What the driver tells of the code that it made. See PipelineInfo.
struct Usage {
  std::uint32_t registers = 0;
  std::optional<std::uint32_t> spilled_bytes = {};
  std::optional<std::uint32_t> shared_bytes = {};
};

/// A kernel at one group size and width. Bindings are in the order of the signature's resources.
class Program : public Object {
 public:
  virtual bool full_waves() const = 0;
  /// Of the hungriest pipeline that it has built.
  virtual Usage usage() { return {}; }
  /// Does now the work that `launch` would do the first time it met this tiling.
  virtual void prepare(const geometry::Tiling& tiling) = 0;
  virtual void launch(const geometry::Tiling& tiling, std::span<const Binding> bindings) = 0;
  virtual void launch_indirect(Range counts, std::span<const Binding> bindings) = 0;
};

/// What the library may ask of a compiler, where the back end has a say.
struct Wishes {
  std::uint32_t max_registers = 0;  ///< A thread's. 0 for no limit.
  bool robust = false;              ///< As DeviceOptions::robust_buffers, for one kernel.
};

struct ProgramDescription {
  const spirv::Module& module;
  const Signature& signature;  ///< It outlives the program.
  Extent group_size;
  std::uint32_t width;
  std::uint32_t max_group_threads;  ///< The promise, which the group keeps and the device can meet.
  Wishes wishes;
};

/// A back end whose one queue already overlaps independent work needs nothing more than this.
class Stream : public Object {};

class Device;

/// Where this thread's work on `device` is to go, or null for the device's own stream.
Stream* current_stream(const Device& device);

/// It starts when it is made.
class Timer : public Object {
 public:
  virtual void stop() = 0;
  virtual double milliseconds() = 0;
};

class Device : public Object {
 public:
  virtual const DeviceInfo& info() const = 0;
  virtual Statistics statistics() const = 0;
  virtual FormatSupport support_for(Format /*format*/) const { return {}; }
  /// Throws if the device does not take users' kernels in this language.
  virtual void check_language(Language /*language*/) const {}
  /// Throws if it does not take such parameters, whatever its limits and features.
  virtual void check_parameters(const Signature& /*signature*/) const {}
  /// Throws if it has no images at all.
  virtual void check_has_images() const {}
  /// A buffer that does not start on a multiple of this is bound through a copy.
  virtual std::uint32_t alignment_for(const Resource& /*buffer*/) const {
    return info().limits.buffer_alignment;
  }

  /// `bytes` is a multiple of 4, and not 0.
  virtual std::unique_ptr<Memory> allocate(std::uint64_t bytes) = 0;
  /// It starts as zeros. The layers are the axis of `size` after the last dimension.
  virtual std::unique_ptr<Texels> allocate_image(Format format, Extent size,
                                                 std::uint32_t dimensions, bool layered) = 0;
  virtual std::unique_ptr<Program> build(const ProgramDescription& description) = 0;
  virtual std::unique_ptr<Timer> start_timer() = 0;
  virtual std::unique_ptr<Stream> create_stream() { return std::make_unique<Stream>(); }

  // No range is empty. A fill's offset and size are multiples of 4.
  virtual void upload(Range target, const std::byte* source) = 0;
  virtual void download(Range source, std::byte* target) = 0;
  virtual void fill(Range target, std::uint32_t word) = 0;
  virtual void copy(Range source, Range target) = 0;

  virtual void flush() = 0;
  virtual void wait() = 0;
  virtual void wait_for(Stream& /*stream*/) { wait(); }
};

}  // namespace wavegrid::backend
