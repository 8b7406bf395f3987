#pragma once

#include "driver/memory.hpp"
#include "engine/texture.hpp"

namespace wavegrid::driver {

/// With either tiling, its memory is laid out as the engine reads it: one level after the other,
/// each with all its layers, and no padding.
class Image : public Object {
 public:
  /// One level. Its slices are its layers, or if it is 3D its planes.
  struct Level {
    std::uint64_t offset;
    std::uint32_t width;
    std::uint32_t height;
    std::uint32_t slices;
    std::uint64_t row_bytes;
    std::uint64_t slice_bytes;
  };

  Image(Device* device, const VkImageCreateInfo& info);

  void bind(const DeviceMemory& memory, std::uint64_t offset);

  /// Until it is bound, this has only the size.
  const Range& range() const { return range_; }
  /// All of it.
  const engine::Texture& texture() const { return texture_; }
  bool is_3d() const { return texture_.dimensions == 3; }
  std::uint32_t layers() const { return is_3d() ? 1 : texture_.size[texture_.dimensions]; }
  /// Throws if it has no such level.
  Level level(std::uint32_t number) const;

 private:
  engine::Texture texture_;
  Range range_;
};

/// Settles a count that may be VK_REMAINING_MIP_LEVELS or VK_REMAINING_ARRAY_LAYERS. Throws unless
/// it names some of the `total` that the image has of this `unit`, such as "level".
std::uint32_t checked_count(std::uint32_t first, std::uint32_t count, std::uint32_t total,
                            const char* unit);

}  // namespace wavegrid::driver

WAVEGRID_HANDLE(Image);
