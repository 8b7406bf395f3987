#pragma once

#include <cstddef>
#include <memory>
#include <ranges>
#include <span>
#include <vector>

#include <wavegrid/buffer.hpp>
#include <wavegrid/export.hpp>
#include <wavegrid/format.hpp>
#include <wavegrid/grid.hpp>

namespace wavegrid {

namespace detail {
struct Access;
struct ImageState;
}  // namespace detail

/// A 1D, 2D or 3D image with one mip level, which kernels may store to and sample. Copies share the
/// texels. On the host, texels lie x fastest, with no padding.
class WAVEGRID_API Image {
 public:
  Image() = default;

  Format format() const;
  /// The layers of a layered image are the axis after its last dimension.
  Extent size() const;
  std::uint32_t dimensions() const;
  bool layered() const;
  std::size_t size_bytes() const;

  void upload_bytes(std::span<const std::byte> source) const;
  void download_bytes(std::span<std::byte> target) const;

  /// In both of these, an element is one channel, or one whole texel as a struct or a packed word.
  template <std::ranges::contiguous_range Range>
  void upload(const Range& texels) const {
    check_element(ElementType::of<std::ranges::range_value_t<Range>>());
    upload_bytes(std::as_bytes(std::span(texels)));
  }

  template <class T>
  std::vector<T> download() const {
    check_element(ElementType::of<T>());
    std::vector<T> texels(size_bytes() / sizeof(T));
    download_bytes(std::as_writable_bytes(std::span(texels)));
    return texels;
  }

 private:
  friend struct detail::Access;

  void check_element(ElementType type) const;

  std::shared_ptr<detail::ImageState> state_;
};

}  // namespace wavegrid
