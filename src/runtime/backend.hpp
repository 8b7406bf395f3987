// All that the runtime asks of a device. The runtime has checked every request before it gets here.
// Every function may be called from any thread, and every object keeps alive what it needs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include <wavegrid/device_info.hpp>
#include <wavegrid/format.hpp>
#include <wavegrid/signature.hpp>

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

/// What a launch gives for one Resource: the member that suits its kind.
struct Binding {
  Range range;
  /// If set, `range` stands in for this. It is copied in before the launch, and back afterwards if
  /// the kernel writes it, with no other work between.
  Range original;
  Texels* image = nullptr;
  std::span<const std::byte> bytes;
};

/// A kernel at one group size and width. Bindings are in the order of the signature's resources.
class Program : public Object {
 public:
  virtual bool full_waves() const = 0;
  /// Does now the work that `launch` would do the first time it met this tiling.
  virtual void prepare(const geometry::Tiling& tiling) = 0;
  virtual void launch(const geometry::Tiling& tiling, std::span<const Binding> bindings) = 0;
  virtual void launch_indirect(Range counts, std::span<const Binding> bindings) = 0;
};

struct ProgramDescription {
  const spirv::Module& module;
  const Signature& signature;  ///< It outlives the program.
  Extent group_size;
  std::uint32_t width;
};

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

  /// `bytes` is a multiple of 4, and not 0.
  virtual std::unique_ptr<Memory> allocate(std::uint64_t bytes) = 0;
  virtual std::unique_ptr<Texels> allocate_image(Format format, Extent size,
                                                 std::uint32_t dimensions) = 0;
  virtual std::unique_ptr<Program> build(const ProgramDescription& description) = 0;
  virtual std::unique_ptr<Timer> start_timer() = 0;

  // No range is empty. A fill's offset and size are multiples of 4.
  virtual void upload(Range target, const std::byte* source) = 0;
  virtual void download(Range source, std::byte* target) = 0;
  virtual void fill(Range target, std::uint32_t word) = 0;
  virtual void copy(Range source, Range target) = 0;

  virtual void flush() = 0;
  virtual void wait() = 0;
};

}  // namespace wavegrid::backend
