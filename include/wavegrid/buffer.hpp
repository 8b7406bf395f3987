#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <wavegrid/export.hpp>
#include <wavegrid/number.hpp>

namespace wavegrid {

class Device;

namespace detail {
struct Access;
struct Allocation;
}  // namespace detail

/// What a buffer holds, as far as a kernel's declaration can be checked against it.
struct ElementType {
  std::size_t size = 1;
  std::optional<ScalarType> scalar = {};  ///< Nothing for a struct, or for raw bytes.
  bool raw = false;                       ///< std::byte: it binds to any buffer, unchecked.

  template <class T>
  static constexpr ElementType of() {
    static_assert(std::is_trivially_copyable_v<T>, "a GPU can hold only trivially copyable types");
    static_assert(!std::is_same_v<T, bool>, "bool has no layout on a GPU: use std::uint8_t");
    if constexpr (std::is_floating_point_v<T>) {
      static_assert(sizeof(T) <= 8, "GPUs have no long double");
      return {sizeof(T), float_type(sizeof(T))};
    } else if constexpr (std::is_integral_v<T>) {
      return {sizeof(T), integer_type(sizeof(T), std::is_signed_v<T>)};
    } else {
      return {sizeof(T), std::nullopt, std::is_same_v<T, std::byte>};
    }
  }
};

/// A range of device memory whose element type is known only at run time. Copies and slices share
/// the memory, which lives until the last of them is gone and queued work is done with it.
class WAVEGRID_API AnyBuffer {
 public:
  AnyBuffer() = default;

  std::size_t size() const { return bytes_ / type_.size; }
  std::size_t size_bytes() const { return bytes_; }
  bool empty() const { return bytes_ == 0; }
  const ElementType& element_type() const { return type_; }
  Device device() const;

  AnyBuffer slice(std::size_t first, std::size_t count) const;
  /// The same bytes as another element type.
  AnyBuffer as(ElementType type) const;

  /// Queues a write of the whole range. `source` may be reused on return.
  void upload_bytes(std::span<const std::byte> source) const;
  /// Waits for the work that writes the range, and reads all of it.
  void download_bytes(std::span<std::byte> target) const;
  /// Queues a fill with copies of one element.
  void fill_bytes(std::span<const std::byte> element) const;
  /// Queues a copy from a buffer of the same size on the same device.
  void copy_from(const AnyBuffer& source) const;

  /// The address of the first element, for kernels that take pointers. Keep the buffer alive until
  /// the last launch that follows the address has been queued.
  std::uint64_t address() const;

  bool overlaps(const AnyBuffer& other) const;

 protected:
  explicit AnyBuffer(ElementType type) : type_(type) {}

 private:
  friend struct detail::Access;

  std::shared_ptr<detail::Allocation> allocation_;
  std::size_t offset_ = 0;
  std::size_t bytes_ = 0;
  ElementType type_;
};

template <class T>
class Buffer : public AnyBuffer {
 public:
  using value_type = T;

  Buffer() : AnyBuffer(ElementType::of<T>()) {}
  /// Views the bytes of `buffer` as T.
  explicit Buffer(const AnyBuffer& buffer) : AnyBuffer(buffer.as(ElementType::of<T>())) {}

  Buffer slice(std::size_t first, std::size_t count) const {
    return Buffer(AnyBuffer::slice(first, count));
  }

  using AnyBuffer::as;
  template <class U>
  Buffer<U> as() const {
    return Buffer<U>(static_cast<const AnyBuffer&>(*this));
  }

  void upload(std::span<const T> values) const { upload_bytes(std::as_bytes(values)); }
  void upload(std::initializer_list<T> values) const { upload(std::span(values)); }
  void download(std::span<T> values) const { download_bytes(std::as_writable_bytes(values)); }
  std::vector<T> download() const {
    std::vector<T> values(size());
    download(values);
    return values;
  }
  void fill(const T& value) const { fill_bytes(std::as_bytes(std::span(&value, 1))); }
};

}  // namespace wavegrid
